#include <algorithm>

#include "commands/commands.hpp"
#include "output/printer.hpp"
#include "recordings.hpp"
#include "system.hpp"
#include "text/text.hpp"

namespace waybill::cli {
namespace {

using namespace std::chrono_literals;

enum class Ending : std::uint8_t { printed_all, timed_out, replay_over, refused, interrupted, unread };

class Receiver {
 public:
  Receiver(const Arguments& arguments, const LinkAddress& address, Documents& documents, Link& link)
      : arguments_(&arguments),
        link_(&link),
        is_replay_(address.is("replay")),
        watch_(link, address),
        printer_(arguments, documents, watch_, address) {
    link.on_message([this](const Delivery& delivery) {
      const std::uint64_t before = printer_.printed();
      if (!printer_.take(delivery)) link_->stop_acknowledging();
      if (printer_.printed() != before) last_printed_ = Clock::now();
      if (printer_.done()) link_->stop();
    });
  }

  Exit run() {
    const Ending ending = receive();
    if (ending == Ending::interrupted) drain();
    if (ending == Ending::timed_out || ending == Ending::interrupted) watch_.explain(printer_.printed() == 0);
    // What is still waiting after the last message that was asked for is no loss.
    const std::uint64_t dropped = link_->stats().dropped;
    const Result<void> closed = watch_.close(250ms);

    const std::optional<Error>& unwritten = printer_.output_error();
    if (ending == Ending::unread || (unwritten && unwritten->code() == ErrorCode::closed)) {
      return watch_.file_failed() ? Exit::failed : Exit::done;
    }
    const std::optional<Error> fault = unwritten ? unwritten : (closed ? shortfall(ending) : closed.error());
    if (fault) report(*fault);
    if (!fault && ending == Ending::timed_out) note(concat("no message for ", seconds_text(*arguments_->timeout)));
    note(tally() + (dropped == 0 ? "" : concat(", ", dropped, " dropped")));
    // On a live link a bad message costs only itself. A file is either good or bad.
    const bool bad_data = watch_.errors() != 0 && (is_replay_ || arguments_->strict || ending == Ending::refused);
    return fault || bad_data || watch_.file_failed() ? Exit::failed : Exit::done;
  }

 private:
  Ending receive() {
    const Clock::duration patience = duration_of(arguments_->timeout.value_or(1e12));
    for (;;) {
      if (!printer_.done()) link_->run_for(std::min<Clock::duration>(100ms, last_printed_ + patience - Clock::now()));
      if (printer_.done()) return Ending::printed_all;
      if (interrupted()) return Ending::interrupted;
      if (output_abandoned()) return Ending::unread;
      const LinkStatus status = link_->status();
      if (status.state == LinkState::ended) return is_replay_ ? Ending::replay_over : Ending::refused;
      if (is_replay_) {
        if (progress_is_due()) show_progress(counted(printer_.printed(), "message"), status.progress);
      } else if (printer_.printed() != 0 && progress_is_due() && !is_terminal(standard_output)) {
        show_progress(tally());
      }
      if (is_overdue(patience)) return Ending::timed_out;
      watch_.tick(printer_.printed() == 0);
    }
  }

  /// A program that was suspended wakes long after its time is up, and has yet to see what came meanwhile.
  bool is_overdue(Clock::duration patience) {
    const Clock::time_point since = last_printed_;
    const Clock::duration late = Clock::now() - since - patience;
    if (late > 10ms) link_->run_for(100ms);
    return late >= 0ms && last_printed_ == since && !printer_.done();
  }

  /// Prints what had arrived when Ctrl-C was pressed. The first poll may only finish a batch that was under way.
  void drain() {
    if (!is_replay_ && link_->poll() != 0) link_->poll();
  }

  [[nodiscard]] std::optional<Error> shortfall(Ending ending) const {
    if (!arguments_->count || printer_.done() || ending == Ending::refused) return std::nullopt;
    std::string cause = ending == Ending::replay_over ? "the replay ended" : "interrupted";
    if (ending == Ending::timed_out)
      cause = concat("timed out: no message for ", seconds_text(*arguments_->timeout), ",");
    return Error(ErrorCode::timeout,
                 concat(cause, " after ", printer_.printed(), " of ", counted(*arguments_->count, "message")));
  }

  [[nodiscard]] std::string tally() const {
    return concat("received ", counted(printer_.printed(), "message"), ", ", rough_size(printer_.bytes()), ", ",
                  counted(watch_.errors(), "error"),
                  printer_.passed_over() == 0 ? "" : concat(", ", printer_.passed_over(), " of other classes"));
  }

  const Arguments* arguments_;
  Link* link_;
  bool is_replay_;
  Watch watch_;
  Printer printer_;
  Clock::time_point last_printed_ = Clock::now();
};

Result<void> check_usage(const Arguments& arguments, const LinkAddress& address) {
  if (address.is("record")) {
    return Error(ErrorCode::invalid_argument,
                 "record: only takes messages. To read a recording use replay:PATH, and to "
                 "make one add --option record=PATH to a live address");
  }
  if (!arguments.type.empty() && arguments.schema.empty()) {
    return Error(ErrorCode::invalid_argument,
                 concat("--type needs --schema FILE; to print only one class, use --class ", arguments.type));
  }
  if ((!arguments.classes.empty() || !arguments.subscriptions.empty()) && address.joins_group()) {
    return Error(ErrorCode::invalid_argument,
                 concat(arguments.classes.empty() ? "--subscribe" : "--class",
                        " with queue= would take the messages of other classes from the group, and discard them. Leave "
                        "out queue=, or give each class a subject of its own"));
  }
  return check_recordings({&address, 1}, {&arguments.schema, 1});
}

}  // namespace

Exit run_recv(const Arguments& arguments) {
  Result<LinkAddress> address = LinkAddress::from(arguments);
  if (!address) return fail(address.error());
  if (const Result<void> usable = check_usage(arguments, *address); !usable) return fail(usable.error());
  const Result<DocumentRules> rules = address->rules(arguments, DocumentRules::Use::incoming);
  if (!rules) return fail(rules.error());
  Documents documents(*rules);
  if (const Exit prepared = documents.prepare(); prepared != Exit::done) return prepared;
  for (const std::vector<std::string>* names : {&arguments.classes, &arguments.subscriptions}) {
    for (const std::string& name : *names) {
      if (const Result<void> known = documents.check_class(name); !known) return fail(known.error());
    }
  }

  if (!arguments.text && !arguments.hex) address->prefer_recognition();
  address->prefer_small_queue();
  catch_interrupts();
  Result<Link> link = address->open();
  if (!link) return fail(link.error());
  if (!arguments.subscriptions.empty()) {
    if (const Result<void> asked = link->subscribe(arguments.subscriptions); !asked) return fail(asked.error());
  }
  return Receiver(arguments, *address, documents, *link).run();
}

}  // namespace waybill::cli
