// `replay:PATH`: a recording, played as if one peer sent it.
#include <algorithm>
#include <optional>
#include <utility>

#include "recording/reader.hpp"
#include "text/file_names.hpp"
#include "transport/options.hpp"
#include "transport/transport.hpp"

namespace waybill::transport {
namespace {

class ReplayChannel final : public Channel, public std::enable_shared_from_this<ReplayChannel> {
 public:
  ReplayChannel(Host& host, std::unique_ptr<recording::Reader> reader, double speed, bool loops)
      : host_(&host), reader_(std::move(reader)), speed_(speed), loops_(loops) {
    if (reader_->facts().format == RecordingFormat::log) origin_ = reader_->from();
  }

  void start(std::string name) {
    line_ = host_->attach(shared_from_this(), std::move(name), Writes::direct);
    if (!line_) return;
    line_->open();
    host_->progress(0);
    play_after({});
  }

  // Nobody hears an answer, but a program that answers must be able to run on a recording.
  std::size_t write(Batch batch) override {
    host_->dropped(batch.count());
    return batch.count();
  }

  void resume() override {
    if (std::exchange(paused_, false)) play_after({});
  }

  void finish() override {
    over_ = true;
    line_->ended({});
  }

  void abort() override { over_ = true; }

 private:
  static constexpr std::chrono::nanoseconds century = std::chrono::hours(24 * 36525);

  void play_after(Clock::duration delay) {
    const auto play_on = [self = shared_from_this()] {
      self->play();
      if (!self->over_) self->host_->progress(self->reader_->progress());
    };
    delay == Clock::duration() ? host_->loop().post(play_on) : host_->loop().after(delay, play_on);
  }

  void play() {
    const std::uint64_t most_read = reader_->bytes_read() + (std::uint64_t{1} << 20);
    for (int steps = 512; steps > 0 && reader_->bytes_read() < most_read; --steps) {
      if (!over_ && !has_message_) read_on();
      if (over_) return;
      if (!has_message_) continue;
      const std::chrono::nanoseconds played = lap_start_ + std::clamp(message_.time - *origin_, {}, century);
      if (const Clock::duration wait = wait_for(played); wait > Clock::duration()) return play_after(wait);
      latest_ = std::max(latest_, played);
      has_message_ = false;
      const RecordedTime time = message_.time + std::min(lap_start_, RecordedTime::max() - message_.time);
      paused_ = !line_->received(message_.bytes, {std::chrono::floor<std::chrono::system_clock::duration>(time)});
      if (paused_) return;
    }
    play_after({});
  }

  [[nodiscard]] Clock::duration wait_for(std::chrono::duration<double> played) const {
    if (speed_ == 0) return {};
    const std::chrono::duration<double> due = std::min<std::chrono::duration<double>>(played / speed_, century);
    return started_ + std::chrono::ceil<Clock::duration>(due) - Clock::now();
  }

  void read_on() {
    const Result<recording::Step> step = reader_->step(message_);
    if (!step) {
      if (is_first_lap_) host_->report(step.error());
    } else if (*step == recording::Step::message) {
      has_message_ = lap_has_messages_ = true;
      // The clock starts once the first message has been found.
      if (!std::exchange(has_started_, true)) started_ = Clock::now();
      if (!origin_) origin_ = message_.time;
    } else if (*step == recording::Step::end && !start_lap()) {
      over_ = true;
      host_->progress(1);
      host_->exhausted();
    }
  }

  bool start_lap() {
    if (!loops_ || !std::exchange(lap_has_messages_, false)) return false;
    is_first_lap_ = false;
    lap_start_ = std::min(latest_, century);
    const Result<void> rewound = reader_->restart();
    if (!rewound) host_->report(rewound.error());
    return rewound.has_value();
  }

  Host* host_;
  std::unique_ptr<recording::Reader> reader_;
  double speed_;
  bool loops_;
  std::shared_ptr<Line> line_;
  RecordedMessage message_;
  std::optional<RecordedTime> origin_;  ///< The recorded time at which each lap starts.
  Clock::time_point started_;
  std::chrono::nanoseconds lap_start_{};
  std::chrono::nanoseconds latest_{};
  bool has_message_ = false;
  bool has_started_ = false;
  bool lap_has_messages_ = false;
  bool is_first_lap_ = true;
  bool paused_ = false;
  bool over_ = false;
};

}  // namespace

Result<std::unique_ptr<Transport>> open_replay(const Address& address, Host& host) {
  const auto text = [&](std::string_view name, std::string_view fallback = "") {
    return std::string(address.option(name).value_or(fallback));
  };
  OptionReader options(address);
  const double speed = options.number("speed", 1);
  const bool loops = options.flag("loop");
  RecordingOptions reading{.frame = text("frame", "size4"), .type = text("type"), .reading = host.read_options()};
  reading.max_message = options.size("max_message", limits::max_message);
  reading.reading.max_file = options.size("max_file", limits::max_file);
  if (const Result<void> valid = options.result(); !valid) return valid.error();
  const Result<Selection> selection =
      parse_selection(text("from"), text("to"), text("class"), text("direction", "received"));
  if (!selection) return selection.error();
  if (address.target().empty()) return Error(ErrorCode::invalid_argument, "a replay needs a path: replay:run.mcap");

  Result<std::unique_ptr<recording::Reader>> reader =
      recording::Reader::open(path_from_utf8(address.target()), reading);
  if (!reader) return reader.error();
  if (const Result<void> selected = (*reader)->select(*selection); !selected) return selected.error();
  host.replies_by(Replies::none);
  std::make_shared<ReplayChannel>(host, std::move(*reader), speed, loops)->start(address.target());
  return std::make_unique<Transport>();
}

}  // namespace waybill::transport
