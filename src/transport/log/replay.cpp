// `replay:PATH`: a recording, played as if one peer sent it.
#include <algorithm>
#include <optional>
#include <utility>

#include "core/files.hpp"
#include "transport/log/log_reader.hpp"
#include "transport/options.hpp"
#include "transport/transport.hpp"

namespace waybill::transport {
namespace {

template <class Duration>
Duration from_milliseconds(double milliseconds) {
  constexpr double century = 100 * 365.25 * 24 * 3600 * 1000;
  return std::chrono::ceil<Duration>(std::chrono::duration<double, std::milli>(std::min(milliseconds, century)));
}

class ReplayChannel final : public Channel, public std::enable_shared_from_this<ReplayChannel> {
 public:
  ReplayChannel(Host& host, LogReader reader, double speed, bool loops)
      : host_(&host), reader_(std::move(reader)), speed_(speed), loops_(loops) {}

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
  void play_after(Clock::duration delay) {
    const auto play_on = [self = shared_from_this()] {
      self->play();
      if (!self->over_) self->host_->progress(self->reader_.progress());
    };
    delay == Clock::duration() ? host_->loop().post(play_on) : host_->loop().after(delay, play_on);
  }

  void play() {
    constexpr int records_a_turn = 256;
    for (int i = 0; i < records_a_turn; ++i) {
      if (over_ || !read_ahead()) return;
      const double time = lap_start_ + record_->milliseconds;
      if (speed_ > 0) {
        const Clock::duration wait = started_ + from_milliseconds<Clock::duration>(time / speed_) - Clock::now();
        if (wait > Clock::duration()) return play_after(wait);
      }
      latest_ = std::max(latest_, time);
      const Arrival arrival{opened_ + from_milliseconds<std::chrono::system_clock::duration>(time)};
      paused_ = !line_->received(std::exchange(record_, std::nullopt)->packet, arrival);
      if (paused_) return;
    }
    play_after({});
  }

  /// False once the replay is over.
  bool read_ahead() {
    while (!record_) {
      const Result<std::optional<LogReader::Record>> next = reader_.next();
      record_ = next.value_or(std::nullopt);
      if (record_) break;
      if (!next && !std::exchange(reported_, true)) host_->report(next.error());
      if (!start_lap()) {
        over_ = true;
        host_->progress(1);
        host_->exhausted();
        return false;
      }
    }
    lap_has_records_ = true;
    return true;
  }

  bool start_lap() {
    if (!loops_ || !std::exchange(lap_has_records_, false)) return false;
    lap_start_ = latest_;
    const Result<void> rewound = reader_.rewind();
    if (!rewound) host_->report(rewound.error());
    return rewound.has_value();
  }

  Host* host_;
  LogReader reader_;
  double speed_;
  bool loops_;
  std::shared_ptr<Line> line_;
  std::optional<LogReader::Record> record_;
  Clock::time_point started_ = Clock::now();
  std::chrono::system_clock::time_point opened_ = std::chrono::system_clock::now();
  double lap_start_ = 0;
  double latest_ = 0;
  bool lap_has_records_ = false;
  bool reported_ = false;
  bool paused_ = false;
  bool over_ = false;
};

}  // namespace

Result<std::unique_ptr<Transport>> open_replay(const Address& address, Host& host) {
  OptionReader options(address);
  const double speed = options.number("speed", 1);
  const bool loops = options.flag("loop");
  if (const Result<void> valid = options.result(); !valid) return valid.error();
  if (address.target().empty()) return Error(ErrorCode::invalid_argument, "a replay needs a path: replay:run.log");

  LogReader reader(path_from_utf8(address.target()), host.max_packet());
  if (const Result<void> opened = reader.rewind(); !opened) return opened.error();
  std::make_shared<ReplayChannel>(host, std::move(reader), speed, loops)->start(address.target());
  return std::make_unique<Transport>();
}

}  // namespace waybill::transport
