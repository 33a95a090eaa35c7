// The main thread reads and sends. A second one takes the link's events, so that replies never wait for input.
#include <algorithm>
#include <atomic>
#include <thread>

#include "commands/commands.hpp"
#include "input/feed.hpp"
#include "output/outlet.hpp"
#include "recordings.hpp"
#include "system.hpp"
#include "text/quantities.hpp"
#include "text/text.hpp"

namespace waybill::cli {
namespace {

using namespace std::chrono_literals;

constexpr double default_timeout = 10;
constexpr double default_wait = 1;

bool wants_replies(const Arguments& arguments) { return arguments.replies || arguments.wait || arguments.count; }

/// Runs the link's handlers on a thread of its own until `stop`.
class Listener {
 public:
  Listener(const Arguments& arguments, const LinkAddress& address, Link& link)
      : link_(&link),
        documents_({.use = DocumentRules::Use::incoming}),
        watch_(link, address),
        printer_(arguments, documents_, watch_, address) {
    link.on_message([this, printing = wants_replies(arguments)](const Delivery& delivery) {
      if (printing && !printer_.take(delivery)) link_->stop_acknowledging();
      done_ = printer_.done();
      ++heard_;
    });
    thread_ = std::thread([this] {
      while (!stopping_) {
        link_->run_for(100ms);
        watch_.tick(false);
      }
    });
  }
  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;
  ~Listener() { stop(); }

  void stop() {
    stopping_ = true;
    link_->stop();
    if (thread_.joinable()) thread_.join();
  }

  [[nodiscard]] std::uint64_t heard() const noexcept { return heard_; }
  [[nodiscard]] bool done() const noexcept { return done_; }
  [[nodiscard]] bool file_failed() const noexcept { return watch_.file_failed(); }
  // These are for after `stop`.
  [[nodiscard]] Watch& watch() noexcept { return watch_; }
  [[nodiscard]] const Printer& printer() const noexcept { return printer_; }

 private:
  Link* link_;
  Documents documents_;
  Watch watch_;
  Printer printer_;
  std::atomic<std::uint64_t> heard_ = 0;
  std::atomic<bool> done_ = false;
  std::atomic<bool> stopping_ = false;
  std::thread thread_;
};

class Sender {
 public:
  Sender(const Arguments& arguments, const LinkAddress& address, Feed& feed, Link& link)
      : arguments_(&arguments),
        feed_(&feed),
        link_(&link),
        sends_bytes_(arguments.hex || (address.is_cbor() && !arguments.text)),
        listens_(address.listens()),
        chose_overflow_(address.parts().option("overflow").has_value()),
        records_(address.is("record")),
        minds_gaps_(address.family() != "udp" && !(address.is("nats") && address.parts().option("stream"))),
        overwrites_(address.is("shm-slot") && !arguments.rate && !address.parts().option("hold")),
        timeout_(arguments.timeout.value_or(default_timeout)),
        listener_(arguments, address, link) {
    feed.while_waiting([this] { return keep_waiting(); });
  }

  Exit run() {
    Result<void> outcome = send_all();
    // Ctrl-C is how a loop is meant to end, and how many people end their typing.
    if (!outcome && interrupted() && (arguments_->loop || feed_->is_typed())) outcome = {};
    if (outcome && accepted_ == 0 && feed_->errors() == 0 && !interrupted()) warn("the input holds no message");
    const bool gave_up =
        !outcome && (outcome.error().code() == ErrorCode::timeout || outcome.error().code() == ErrorCode::queue_full);
    const Result<void> departed = gave_up ? Result<void>() : unless_peer_went(await_departure(*link_, timeout_));
    if (outcome && departed && wants_replies(*arguments_) && !feed_->stopped()) await_replies();
    listener_.stop();
    if (outcome) outcome = departed;
    if (!outcome || listener_.printer().printed() < arguments_->count.value_or(1)) {
      listener_.watch().explain(outcome && wants_replies(*arguments_));
    }
    if (outcome) outcome = check_losses();
    const Result<void> closed = gave_up || !departed ? listener_.watch().close(0s) : listener_.watch().close();
    if (outcome) outcome = unless_peer_went(closed);
    if (outcome && minds_gaps_ && !arguments_->loop && link_->status().gap) outcome = check_losses();
    return conclude(outcome ? check_replies() : outcome);
  }

 private:
  /// A listener waits for ever for its first peer, and for another while it loops.
  [[nodiscard]] std::optional<double> peer_timeout() const {
    return listens_ && (accepted_ == 0 || arguments_->loop || feed_->is_typed()) ? arguments_->timeout : timeout_;
  }

  Result<void> keep_waiting() {
    if (interrupted() || is_unread()) return interruption();
    if (accepted_ != 0 || link_->connected()) return {};
    const std::optional<double> seconds = peer_timeout();
    return seconds && Clock::now() - began_ >= duration_of(*seconds) ? no_peer(*link_, *seconds) : Result<void>();
  }

  /// Whether replies are wanted, and there is no longer anywhere to print them.
  [[nodiscard]] bool is_unread() const { return wants_replies(*arguments_) && arguments_->loop && output_abandoned(); }

  Result<void> send_all() {
    for (;;) {
      const Result<std::optional<std::string_view>> message = feed_->next();
      if (!message) return message.error();
      if (!*message || (arguments_->loop && listener_.done())) return {};
      if (records_ && listener_.file_failed()) return {};  // The flush that follows fails.
      if (interrupted()) return interruption();
      if (Result<void> waited = await_turn(); !waited) return waited;
      if (Result<void> sent = send(**message); !sent) return sent;
      if (!feed_->is_typed() && progress_is_due())
        show_progress(concat("sent ", counted(accepted_, "message")), feed_->fraction());
    }
  }

  Result<void> await_turn() {
    for (Clock::time_point now; arguments_->rate && (now = Clock::now()) < due_;) {
      if (interrupted()) return interruption();
      std::this_thread::sleep_for(std::min<Clock::duration>(due_ - now, 100ms));
    }
    if (Result<void> met = await_peer(*link_, peer_timeout()); !met) return met;
    // A late wake-up is made up for. A pause in the input, or a wait for a peer, is not followed by a burst.
    const Clock::time_point now = Clock::now();
    if (arguments_->rate) due_ = (now - due_ > 20ms ? now : due_) + duration_of(1 / *arguments_->rate);
    return {};
  }

  Result<void> send(std::string_view message) {
    Result<void> sent = sends_bytes_       ? link_->send_bytes(std::as_bytes(std::span(message)))
                        : arguments_->text ? link_->send_text(message)
                                           : link_->send_json(message);
    if (sent) {
      ++accepted_;
      bytes_ += message.size();
      return {};
    }
    const ErrorCode code = sent.error().code();
    if (code == ErrorCode::queue_full && !chose_overflow_) {
      return Error(code, concat("gave up: the peer has taken nothing for ", seconds_text(timeout_)),
                   {link_->address()});
    }
    if (code != ErrorCode::frame && code != ErrorCode::limit) return sent;
    feed_->refuse({code, sent.error().reason()});
    return {};
  }

  void await_replies() {
    const Clock::duration patience =
        duration_of(arguments_->count ? timeout_ : arguments_->wait.value_or(default_wait));
    Clock::time_point heard_at = Clock::now();
    for (std::uint64_t heard = 0; !listener_.done() && !interrupted() && Clock::now() - heard_at < patience;) {
      std::this_thread::sleep_for(5ms);
      if (const std::uint64_t now_heard = listener_.heard(); std::exchange(heard, now_heard) != now_heard)
        heard_at = Clock::now();
    }
  }

  /// A listener that loops outlasts its peers. `check_losses` warns of what was queued for them.
  Result<void> unless_peer_went(const Result<void>& result) const {
    const bool expected = !result && result.error().code() == ErrorCode::connection && arguments_->loop && listens_;
    return expected ? Result<void>() : result;
  }

  Result<void> check_losses() {
    if (overwrites_ && accepted_ > 1 && !feed_->is_typed()) {
      warn("each message overwrote the one before, perhaps unread; to give the reader time, add --rate HZ");
    }
    const std::uint64_t dropped = link_->stats().unsent;
    if (dropped == 0 && !(minds_gaps_ && link_->status().gap)) return {};
    const Error loss(ErrorCode::connection,
                     dropped != 0 ? concat(counted(dropped, "message"), " did not leave")
                                  : "the connection broke on the way, so messages may be missing",
                     {link_->address()});
    if (!arguments_->loop || (dropped != 0 && !listens_)) return loss;
    // A loop is meant to outlast its peers, and each may go with messages on their way to it.
    warn(loss.message());
    return {};
  }

  Result<void> check_replies() const {
    const Printer& printer = listener_.printer();
    if (const std::optional<Error>& unwritten = printer.output_error()) {
      return unwritten->code() == ErrorCode::closed ? Result<void>() : *unwritten;
    }
    if (!arguments_->count || printer.done() || feed_->stopped()) return {};
    return Error(ErrorCode::timeout, concat("only ", printer.printed(), " of ", *arguments_->count, " replies came"));
  }

  Exit conclude(const Result<void>& outcome) {
    if (!outcome) report(outcome.error());
    if (feed_->stopped() && accepted_ != 0) note("Nothing after that was sent; --keep-going would skip it and go on.");
    const std::uint64_t errors = feed_->errors() + listener_.watch().errors() + (outcome ? 0 : 1);
    const LinkStats stats = link_->stats();
    // A listener counts a loss for each of its peers, so only a client's can be taken off.
    const std::uint64_t lost = listens_ ? 0 : std::min(accepted_, stats.unsent);
    const std::uint64_t left = std::min(accepted_ - lost, stats.messages_sent);
    std::string tally = left == accepted_ ? concat("sent ", counted(left, "message"), ", ", rough_size(bytes_))
                                          : concat("sent ", left, " of ", counted(accepted_, "message"));
    tally += concat(", ", counted(errors, "error"));
    if (listener_.heard() != 0) {
      tally += concat("; ", listener_.heard(), " came back",
                      wants_replies(*arguments_) ? "" : ", which --replies would print");
    }
    if (outcome && link_->status().unconfirmed) tally += "; unconfirmed, since the peer did not close its end";
    note(tally);
    return outcome && feed_->errors() == 0 && !listener_.watch().file_failed() ? Exit::done : Exit::failed;
  }

  const Arguments* arguments_;
  Feed* feed_;
  Link* link_;
  bool sends_bytes_;
  bool listens_;
  bool chose_overflow_;
  bool records_;
  bool minds_gaps_;  ///< UDP has no connection to break, and a stream gets again what it has not confirmed.
  bool overwrites_;
  double timeout_;
  Listener listener_;
  Clock::time_point began_ = Clock::now();
  Clock::time_point due_{};
  std::uint64_t accepted_ = 0;
  std::uint64_t bytes_ = 0;
};

}  // namespace

Exit run_send(const Arguments& arguments) {
  Result<LinkAddress> address = LinkAddress::from(arguments);
  if (!address) return fail(address.error());
  if (address->is("replay")) {
    return fail(
        {ErrorCode::invalid_argument,
         "replay: only gives messages. To send a recording somewhere, use: waybill bridge replay:PATH ADDRESS"});
  }
  const Result<DocumentRules> rules = address->rules(arguments, DocumentRules::Use::outgoing);
  if (!rules) return fail(rules.error());
  Documents documents(*rules);
  if (const Exit prepared = documents.prepare(); prepared != Exit::done) return prepared;
  Feed feed(arguments, documents, *rules, parse_size(address->option("max_message")).value_or(limits::max_message));
  if (const Result<void> found = feed.check_files(); !found) return fail(found.error());
  std::vector<std::string> inputs = feed.names();
  inputs.push_back(arguments.schema);
  if (const Result<void> apart = check_recordings({&*address, 1}, inputs); !apart) return fail(apart.error());

  if (!wants_replies(arguments)) address->only_send();
  address->prefer_small_queue();
  const double stall = std::clamp(arguments.timeout.value_or(default_timeout), 0.1, 1e6);
  address->prefer("send_timeout", concat(static_cast<std::uint64_t>(stall * 1000), "ms"));
  catch_interrupts();
  Result<Link> link = address->open();
  if (!link) return fail(link.error());
  return Sender(arguments, *address, feed, *link).run();
}

}  // namespace waybill::cli
