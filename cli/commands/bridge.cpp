// One thread for each direction. It sends outside the handlers, where a full queue makes it wait instead of fail.
// Only a message of a JetStream group is sent inside its handler, whose return acknowledges it.
#include <algorithm>
#include <array>
#include <atomic>
#include <filesystem>
#include <thread>

#include <waybill/codec/cbor.hpp>
#include <waybill/codec/json_text.hpp>

#include <waybill/recording/recording.hpp>

#include "commands/commands.hpp"
#include "input/input.hpp"
#include "output/outlet.hpp"
#include "output/watch.hpp"
#include "recordings.hpp"
#include "system.hpp"
#include "text/bytes.hpp"
#include "text/file_names.hpp"
#include "text/json/lexical.hpp"
#include "text/quantities.hpp"
#include "text/text.hpp"
#include "text/utf8.hpp"

namespace waybill::cli {
namespace {

using namespace std::chrono_literals;

constexpr double stall_seconds = 10;
/// A peer that has just connected may not have been accepted yet.
constexpr double accept_seconds = 0.25;
/// For a message of a group. One loss may be a peer's going, but several in a row will not pass.
constexpr int most_attempts = 3;

bool is_json(std::string_view text) {
  const std::string_view bare = trimmed(text);
  if (bare.size() < 2 || !json::opens_container(bare.front()) || text.find('\0') != std::string_view::npos)
    return false;
  return check_json(bare) && is_utf8(text);
}

std::string_view bytes_in(const Delivery& delivery) {
  return {reinterpret_cast<const char*>(delivery.bytes().data()), delivery.bytes().size()};
}

struct Side {
  LinkAddress address;
  Link link;
  /// In place of the link, for a recording of a replay: a link would give each message the time of its copying.
  std::optional<RecordingWriter> copy;
};

class Direction {
 public:
  Direction(Side& from, Side& to, std::atomic<bool>& over)
      : from_(&from),
        to_(&to),
        over_(&over),
        from_group_(from.address.joins_durable_group()),
        adds_nul_(parse_flag(to.address.option("nul")).value_or(false)),
        wants_json_(to.address.option("format") == "json" || to.address.option("dialect") == "unreal"),
        watch_(from.link, from.address, concat(from.link.address(), ": ")) {
    if (from_group_) return;
    from.link.on_message([this](const Delivery& delivery) {
      waiting_.emplace_back(delivery.time(), bytes_in(delivery));
      if (std::exchange(idle_, false)) from_->link.stop();
    });
  }

  /// Forwards until Ctrl-C, until `over` is set, or until a replay ends or a recording fails, which sets it.
  void run() {
    if (from_->copy) return;
    while (!is_over()) {
      from_group_ ? step_in_group() : step();
      if (from_->address.is("replay")) {
        const LinkStatus status = from_->link.status();
        if (status.state == LinkState::ended) *over_ = true;
        if (progress_is_due()) show_progress(counted(forwarded_, "message"), status.progress);
      } else if (from_->address.is("nats") && from_->link.status().state == LinkState::ended) {
        *over_ = failed_ = true;  // It may not read that stream, and has said why.
      }
      if (from_->address.is("record") && watch_.file_failed()) *over_ = true;
    }
    if (from_->address.is("replay") || from_group_) return;
    if (from_->link.poll() != 0) from_->link.poll();
    forward_waiting();
  }

  /// Closes the link that it takes from, once all that the other direction gave that link has left.
  void close() {
    const Result<void> departed = from_->copy ? from_->copy->close() : await_departure(from_->link, stall_seconds);
    const Result<void> closed = watch_.close(departed ? 1s : 0s);
    if (departed && closed) return;
    report(departed ? closed.error() : departed.error());
    failed_ = true;
  }

  [[nodiscard]] bool failed() const {
    return failed_ || watch_.file_failed() || (from_->address.is("replay") && (watch_.errors() != 0 || dropped_ != 0));
  }

  void print_tally() const {
    if (from_->address.is("record") || (to_->address.is("replay") && watch_.errors() == 0)) return;
    const std::string to = to_->copy ? to_->address.parts().text() : to_->link.address();
    note(concat(from_->link.address(), " to ", to, ": forwarded ", counted(forwarded_, "message"), ", ",
                rough_size(bytes_), ", ", counted(watch_.errors(), "error"),
                dropped_ == 0 ? "" : concat(", ", dropped_, " dropped")));
  }

 private:
  [[nodiscard]] bool is_over() const { return *over_ || interrupted(); }

  void step() {
    idle_ = true;
    from_->link.run_for(100ms);
    idle_ = false;
    from_->link.poll(256);
    forward_waiting();
    watch_.tick(false);
  }

  void forward_waiting() {
    for (const auto& [time, message] : waiting_) {
      if (to_->copy) {
        copy(time, message);
      } else if (has_taker()) {
        forward(message);
      }
    }
    waiting_.clear();
    if (to_->copy && !to_->copy->flush()) *over_ = true;  // Closing it tells why.
  }

  void copy(RecordedTime time, std::string_view message) {
    const std::string_view text = without_trailing_nuls(message);
    const bool sets_nul = (adds_nul_ || text.size() != message.size()) && is_json(text);
    const Result<void> added =
        to_->copy->add(time, sets_nul ? concat(text, std::string(adds_nul_ ? 1 : 0, '\0')) : message);
    if (added) return count_forwarded(message);
    if (added.error().code() != ErrorCode::io) watch_.add_error(added.error());
  }

  bool has_taker() {
    if (to_->address.is("replay")) return false;
    if (!to_->address.listens() || to_->link.connected() || (!dropping_ && await_peer(to_->link, accept_seconds))) {
      dropping_ = false;
      return true;
    }
    if (!std::exchange(dropping_, true)) note(concat(to_->link.address(), ": dropping messages until there is a peer"));
    ++dropped_;
    return false;
  }

  // Only JSON gains or loses a NUL. A message changes its format only where the address asks for the other.
  Result<void> send(std::string_view message) {
    const std::string_view text = without_trailing_nuls(message);
    if (to_->address.is_cbor() && is_json(text)) {
      const auto cbor = json_to_cbor(text, converted_);
      return cbor ? to_->link.send_bytes(*cbor) : cbor.error();
    }
    if (wants_json_ && is_cbor_file(as_byte_span(message))) {
      const auto json = cbor_to_json(as_byte_span(message), converted_);
      return json ? to_->link.send_json(*json) : json.error();
    }
    if ((adds_nul_ || text.size() != message.size()) && is_json(text)) return to_->link.send_text(text);
    return to_->link.forward(message);
  }

  void forward(std::string_view message) {
    // A client has one peer, so trying again cannot give anyone the message twice.
    const bool may_retry = !to_->address.listens() && !to_->address.parts().option("overflow");
    Result<void> sent;
    do {
      if (interrupted() && std::exchange(stalled_, false)) given_up_ = true;
      if (given_up_) return void(++dropped_);
      sent = send(message);
      stalled_ = !sent && sent.error().code() == ErrorCode::queue_full;
    } while (stalled_ && may_retry);
    if (!sent) return watch_.add_error(sent.error());
    count_forwarded(message);
  }

  void count_forwarded(std::string_view message) {
    ++forwarded_;
    bytes_ += message.size();
  }

  void step_in_group() {
    // A link takes nothing from its group until it has a handler.
    if (!joined_ && to_->link.connected()) {
      joined_ = true;
      from_->link.on_message([this](const Delivery& delivery) {
        if (settle(bytes_in(delivery))) return;
        from_->link.stop_acknowledging();
        *over_ = true;
        from_->link.stop();
      });
    }
    from_->link.run_for(joined_ ? 100ms : 10ms);
    watch_.tick(false);
  }

  /// True once the message has left, or has been reported as one that never can. Otherwise the group must keep it.
  bool settle(std::string_view message) {
    for (int attempt = 1;; ++attempt) {
      while (!is_over() && !to_->link.connected()) (void)await_peer(to_->link, accept_seconds);
      if (is_over()) return false;
      const std::uint64_t sent_before = to_->link.stats().messages_sent;
      // A full queue is a listener's stalled peer, and the others have the message.
      if (const Result<void> sent = send(message); !sent && sent.error().code() != ErrorCode::queue_full) {
        watch_.add_error(sent.error());
        return true;
      }
      const Result<void> left = await_leaving(sent_before);
      if (left) count_forwarded(message);
      if (left || left.error().code() == ErrorCode::closed) return left.has_value();
      if (attempt == most_attempts || to_->address.is("record")) {
        watch_.add_error(left.error());
        failed_ = true;
        return false;
      }
    }
  }

  /// For a listener, one peer that has taken the message is enough.
  Result<void> await_leaving(std::uint64_t sent_before) {
    const bool listens = to_->address.listens();
    for (;;) {
      Result<void> flushed = to_->link.flush(listens ? 1ms : 100ms);
      if (to_->link.stats().messages_sent != sent_before && (flushed || listens)) return {};
      if (flushed)
        return Error(ErrorCode::connection, "a message was dropped: there was no peer with room",
                     {to_->link.address()});
      if (flushed.error().code() != ErrorCode::timeout) return flushed;
      if (is_over()) return interruption();
    }
  }

  Side* from_;
  Side* to_;
  std::atomic<bool>* over_;
  bool from_group_;
  bool adds_nul_;
  bool wants_json_;
  Buffer converted_;
  Watch watch_;
  std::vector<std::pair<RecordedTime, std::string>> waiting_;
  bool joined_ = false;
  bool failed_ = false;
  bool idle_ = false;
  bool dropping_ = false;
  bool stalled_ = false;
  bool given_up_ = false;
  std::uint64_t forwarded_ = 0;
  std::uint64_t bytes_ = 0;
  std::uint64_t dropped_ = 0;
};

Result<void> open_side(Side& side) {
  Result<Link> link = side.address.open();
  if (!link) return link.error();
  side.link = std::move(*link);
  return {};
}

Result<void> open_copy(Side& side) {
  const Address& address = side.address.parts();
  const std::optional<bool> overwrite = parse_flag(address.option("overwrite").value_or("0"));
  if (!overwrite) return Error(ErrorCode::invalid_argument, "overwrite= takes 1 or 0", {address.text()});
  Result<RecordingWriter> writer = RecordingWriter::create(
      path_from_utf8(address.target()), {.frame = std::string(address.option("frame").value_or("size4")),
                                         .type = std::string(side.address.option("type")),
                                         .overwrite = *overwrite});
  if (!writer) return writer.error();
  side.copy = std::move(*writer);
  note(concat("recording to ", address.target()));
  return {};
}

/// A replay's clock starts when it is opened, so that waits for someone to play it to.
Result<void> open_for_replay(Side& replay, Side& other) {
  std::error_code ignored;
  if (!std::filesystem::is_other(path_from_utf8(replay.address.parts().target()), ignored)) {
    if (const Result<Link> trial = open(replay.address.text_without_recording()); !trial) return trial.error();
  }
  if (other.address.is("record")) {
    const Result<void> opened = open_copy(other);
    return opened ? open_side(replay) : opened;
  }
  other.address.only_send();
  if (Result<void> opened = open_side(other); !opened) return opened;
  if (other.address.listens()) note("The replay starts when a peer connects.");
  Watch watch(other.link, other.address, concat(other.link.address(), ": "));
  other.link.on_message([](const Delivery& /*delivery*/) {});
  const Clock::time_point deadline = Clock::now() + duration_of(stall_seconds);
  while (!other.link.connected()) {
    if (interrupted()) return interruption();
    if (!other.address.listens() && Clock::now() >= deadline) return no_peer(other.link, stall_seconds);
    other.link.run_for(10ms);
    watch.tick(false);
  }
  return open_side(replay);
}

Result<void> open_both(Side& first, Side& second) {
  if (first.address.is("replay") && second.address.is("replay")) {
    return Error(ErrorCode::invalid_argument, "a replay takes no messages, so two cannot be bridged");
  }
  for (const Side* side : {&first, &second}) {
    if (Result<void> valid = side->address.check_options(); !valid) return valid;
  }
  if (Result<void> apart = check_recordings(std::array{first.address, second.address}, {}); !apart) return apart;
  if (first.address.is("replay")) return open_for_replay(first, second);
  if (second.address.is("replay")) return open_for_replay(second, first);
  // A recording comes last, so that its file is untouched if the other side fails to open.
  const bool swapped = records(first.address) && !records(second.address);
  const Result<void> opened = open_side(swapped ? second : first);
  return opened ? open_side(swapped ? first : second) : opened;
}

}  // namespace

Exit run_bridge(const Arguments& arguments) {
  std::array<Side, 2> sides;
  for (std::size_t i = 0; i < sides.size(); ++i) {
    const Result<LinkAddress> address = LinkAddress::from(arguments, i, sides.size());
    if (!address) return fail(address.error());
    sides[i].address = *address;
  }
  catch_interrupts();
  if (const Result<void> opened = open_both(sides[0], sides[1]); !opened)
    return interrupted() ? Exit::done : fail(opened.error());

  std::atomic<bool> over = false;
  Direction there(sides[0], sides[1], over);
  Direction back(sides[1], sides[0], over);
  std::thread thread([&] { back.run(); });
  there.run();
  thread.join();

  there.close();
  back.close();
  there.print_tally();
  back.print_tally();
  return there.failed() || back.failed() ? Exit::failed : Exit::done;
}

}  // namespace waybill::cli
