// The player's thread owns the playhead and `state_`. Other threads meet it only in `commands_` and `published_`.
#include "inspect/player.hpp"

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <filesystem>
#include <mutex>
#include <thread>
#include <utility>

#include <waybill/recording/recording.hpp>

#include "inspect/playhead.hpp"
#include "output/console.hpp"
#include "text/file_names.hpp"
#include "text/quantities.hpp"
#include "text/text.hpp"

namespace waybill::inspect {
namespace {

using Steady = std::chrono::steady_clock;
using Milliseconds = std::chrono::duration<double, std::milli>;

/// How often the position is told, and commands are looked for, while messages are due.
constexpr std::chrono::milliseconds beat(20);
constexpr std::size_t most_waiting_steps = 16;

class Player final : public Feed {
 public:
  Player(Playhead playhead, Capture& capture, double speed, bool loops)
      : playhead_(std::move(playhead)), capture_(capture), loops_(loops) {
    state_.speed = speed;
    state_.playing = true;
    state_.end = milliseconds_of(playhead_.span().last.time_since_epoch());
    state_.start = milliseconds_of(playhead_.span().first.time_since_epoch());
    publish();
    thread_ = std::thread([this] { run(); });
  }
  ~Player() override { stop(); }

  [[nodiscard]] Update status() const override {
    const std::lock_guard lock(mutex_);
    Update update = published_;
    update.timeline->busy = !commands_.empty();
    return update;
  }

  Result<void> control(const Command& command) override {
    const std::lock_guard lock(mutex_);
    // A drag asks for more places than can be read. The first command may be under way.
    const auto is_seek = [](const Command& one) { return one.action == Command::Action::seek; };
    if (commands_.size() > 1 && is_seek(commands_.back()) && is_seek(command)) commands_.pop_back();
    // So does a key that is held.
    const bool is_step = command.action == Command::Action::forward || command.action == Command::Action::back;
    if (!is_step || commands_.size() < most_waiting_steps) commands_.push_back(command);
    woken_.notify_one();
    return {};
  }

  bool finish() override {
    stop();
    cli::note(concat("played ", cli::counted(stats_.messages_received + stats_.messages_sent, "message")));
    return !has_failed_;
  }

 private:
  void stop() {
    std::unique_lock lock(mutex_);
    is_stopping_ = true;
    lock.unlock();
    woken_.notify_one();
    if (thread_.joinable()) thread_.join();
  }

  void run() {
    set_position(playhead_.next_time().value_or(position_));
    const auto is_wanted = [this] { return is_stopping_ || !commands_.empty(); };
    for (std::unique_lock lock(mutex_); !is_stopping_;) {
      const std::optional<Command> command = commands_.empty() ? std::nullopt : std::optional(commands_.front());
      lock.unlock();
      if (command) obey(*command);
      const Milliseconds rest = state_.playing && !command ? play_what_is_due() : Milliseconds();
      state_.ended = !state_.playing && !playhead_.next_time();
      lock.lock();
      if (command) commands_.pop_front();
      publish();
      if (state_.playing) {
        woken_.wait_for(lock, rest, is_wanted);
      } else {
        woken_.wait(lock, is_wanted);
      }
    }
  }

  void publish() {
    state_.position = milliseconds_of(position_.time_since_epoch());
    published_ = {
        .link = {.state = state_.ended ? LinkState::ended : LinkState::connected}, .stats = stats_, .timeline = state_};
  }

  void obey(const Command& command) {
    const TimeSpan span = playhead_.span();
    if (command.action != Command::Action::seek) state_.playing = command.action == Command::Action::play;
    switch (command.action) {
      case Command::Action::pause: break;
      case Command::Action::play:
        state_.speed = command.amount;
        playhead_.next_time() ? set_position(position_) : seek(span.first);
        break;
      case Command::Action::forward: step_forward(command.name); break;
      case Command::Action::back:
        capture_.replace(playhead_.step_back(command.name));
        set_position(playhead_.time());
        break;
      case Command::Action::seek:
        // The page's times are doubles, which cannot name a nanosecond of this century.
        const Milliseconds offset(command.amount + 0.001);
        seek(offset < span.last - span.first ? span.first + std::chrono::ceil<RecordedTime::duration>(offset)
                                             : span.last);
        break;
    }
  }

  /// Whether the user wants something other than a long search for the next message of a class.
  [[nodiscard]] bool is_interrupted() const {
    const std::lock_guard lock(mutex_);
    const auto is_other = [](const Command& one) { return one.action != Command::Action::forward; };
    return is_stopping_ || std::ranges::any_of(commands_, is_other);
  }

  void step_forward(const std::string& name) {
    for (bool is_found = false; !is_found && playhead_.next_time();) {
      Entry entry = playhead_.take();
      is_found = name.empty() || entry.name == name || is_interrupted();
      add(std::move(entry));
      set_position(playhead_.time());
    }
  }

  void seek(RecordedTime time) {
    capture_.replace(playhead_.seek(time));
    set_position(time);
  }

  /// Starts the clock again from there.
  void set_position(RecordedTime time) {
    origin_ = position_ = std::clamp(time, playhead_.span().first, playhead_.span().last);
    started_ = Steady::now();
  }

  /// Returns how long to rest.
  Milliseconds play_what_is_due() {
    const Steady::time_point now = Steady::now();
    const Milliseconds played = Milliseconds(now - started_) * state_.speed;
    while (const std::optional<RecordedTime> next = playhead_.next_time()) {
      if (const Milliseconds early = *next - origin_ - played; state_.speed != 0 && early > Milliseconds()) {
        position_ = origin_ + std::chrono::floor<RecordedTime::duration>(played);
        return std::min<Milliseconds>(early / state_.speed, beat);
      }
      add(playhead_.take());
      position_ = std::max(position_, *next);
      if (Steady::now() - now > beat) return {};
    }
    position_ = playhead_.span().last;
    state_.playing = loops_;
    if (loops_) seek(playhead_.span().first);
    return beat;
  }

  void add(Entry entry) {
    if (entry.kind == EntryKind::error) {
      // A damaged recording must be heard of even if nobody has the page open.
      if (!std::exchange(has_failed_, true)) cli::report(Error(ErrorCode::io, entry.bytes));
    } else if (entry.kind == EntryKind::sent) {
      ++stats_.messages_sent;
    } else {
      ++stats_.messages_received;
      stats_.bytes_received += entry.bytes.size();
    }
    capture_.add(std::move(entry));
  }

  Playhead playhead_;
  Capture& capture_;
  const bool loops_;
  TimelineReport state_;
  LinkStats stats_;
  bool has_failed_ = false;
  RecordedTime position_ = playhead_.span().first;
  RecordedTime origin_{};  // The position at `started_`.
  Steady::time_point started_{};

  mutable std::mutex mutex_;
  std::condition_variable woken_;
  std::deque<Command> commands_;  // One stays here until it is done.
  Update published_;
  bool is_stopping_ = false;
  std::thread thread_;
};

/// The part of the recording that the selection leaves.
Result<TimeSpan> span_of(RecordingReader& reader, const Selection& selection) {
  Result<TimeSpan> span = reader.span();
  if (!span) return span;
  const Result<RecordedTime> from = selection.from ? reader.time_of(*selection.from) : span->first;
  const Result<RecordedTime> to = selection.to ? reader.time_of(*selection.to) : span->last;
  if (!from || !to) return (from ? to : from).error();
  const RecordedTime first = std::max(*from, span->first);
  return TimeSpan{first, std::max(first, std::min(*to, span->last))};
}

}  // namespace

bool has_timeline(const Address& address) {
  std::error_code unknown;
  return address.scheme() == "replay" && !address.option("record") &&
         std::filesystem::is_regular_file(path_from_utf8(address.target()), unknown);
}

Result<std::unique_ptr<Feed>> open_player(const Address& address, Capture& capture, const Conventions& conventions) {
  const auto option = [&](std::string_view name) { return address.option(name).value_or(""); };
  RecordingOptions options{.frame = std::string(address.option("frame").value_or("size4")), .type = conventions.type};
  options.reading.tag = conventions.tag;
  options.max_message = parse_size(option("max_message")).value_or(options.max_message);
  options.reading.max_file = parse_size(option("max_file")).value_or(options.reading.max_file);
  const Result<Selection> selection =
      parse_selection(option("from"), option("to"), option("class"), address.option("direction").value_or("both"));
  if (!selection) return selection.error();

  Result<RecordingReader> reader = RecordingReader::open(path_from_utf8(address.target()), options);
  if (!reader) return reader.error();
  const Result<TimeSpan> span = span_of(*reader, *selection);
  if (!span) return span.error();
  if (const Result<void> selected = reader->select(*selection); !selected) return selected.error();
  return std::unique_ptr<Feed>(std::make_unique<Player>(Playhead(std::move(*reader), *selection, *span, conventions),
                                                        capture, parse_number(option("speed")).value_or(1),
                                                        parse_flag(option("loop")).value_or(false)));
}

}  // namespace waybill::inspect
