// What `./dev recordings` runs. The stream is a simulator's: 1,000 poses and 30 frames of 720p RGB a second.
#include <algorithm>
#include <cstdio>
#include <fstream>
#include <random>
#include <thread>

#include <waybill/waybill.hpp>

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

struct Pose {
  std::int64_t SentAt = 0;
  double X = 1.25;
  double Y = -7.5;
  double Yaw = 0.785;
};

struct Frame {
  std::vector<std::byte> Pixels;
};

namespace {

/// Noise, which is the slowest to pack and the largest on the disk.
Frame noisy_frame() {
  std::mt19937 random(1);
  Frame frame{std::vector<std::byte>(std::size_t{1280} * 720 * 3)};
  for (std::byte& pixel : frame.Pixels) pixel = static_cast<std::byte>(random());
  return frame;
}

bool has_frame(int millisecond) { return millisecond * 30 / 1000 != (millisecond + 1) * 30 / 1000; }

/// By this process, as the kernel counts them.
double bytes_read() {
  std::string name;
  double count = 0;
  std::ifstream("/proc/self/io") >> name >> count;
  return count;
}

/// False if it read 1% or more.
bool measure_seek(const std::string& path) {
  const waybill::WriteOptions enveloped{.envelope = waybill::Envelope::always};
  const std::string frame = waybill::to_json(noisy_frame(), enveloped).value();
  const std::string pose = waybill::to_json(Pose(), enveloped).value();
  waybill::RecordingWriter writer = waybill::RecordingWriter::create(path, {.overwrite = true}).value();
  // Frames come three times a second here, so that the file lasts four minutes and one second is a small part of it.
  int millisecond = 0;
  for (; millisecond % 1000 != 0 || std::filesystem::file_size(path) < 2'000'000'000; ++millisecond) {
    const waybill::RecordedTime time(millisecond * 1ms);
    writer.add(time, pose).value();
    if (millisecond % 10 == 0 && has_frame(millisecond / 10)) writer.add(time, frame).value();
  }
  writer.close().value();

  const auto size = static_cast<double>(std::filesystem::file_size(path));
  const double before = bytes_read();
  const Clock::time_point started = Clock::now();
  waybill::Link replay = waybill::open("replay:" + path + "?from=-1s&speed=0").value();
  int count = 0;
  replay.on_message([&](const waybill::Delivery& /*delivery*/) { ++count; });
  replay.run();
  const double share = (bytes_read() - before) / size;
  std::printf("The last second of %d s and %.2f GB: %d messages in %.0f ms, reading %.2f%% of the file\n",
              millisecond / 1000, size / 1e9, count,
              std::chrono::duration<double, std::milli>(Clock::now() - started).count(), 100 * share);
  return count > 1000 && share < 0.01;
}

void measure_delay(const char* label, const std::string& options, bool with_frames) {
  constexpr int poses = 5000;
  waybill::Link robot = waybill::open("tcp-listen://127.0.0.1:0" + options).value();
  std::vector<double> delays;
  robot.on<Frame>([](const Frame& /*frame*/) {});
  robot.on<Pose>([&](const Pose& pose) {
    delays.push_back(
        std::chrono::duration<double, std::micro>(Clock::now().time_since_epoch() - Clock::duration(pose.SentAt))
            .count());
    if (delays.size() == poses) robot.stop();
  });
  std::thread simulator([&, port = robot.port()] {
    waybill::Link link = waybill::open("tcp://127.0.0.1:" + std::to_string(port)).value();
    const Frame frame = noisy_frame();
    const Clock::time_point started = Clock::now() + 100ms;
    for (int millisecond = 0; millisecond < poses; ++millisecond) {
      std::this_thread::sleep_until(started + millisecond * 1ms);
      link.send(Pose{Clock::now().time_since_epoch().count()}).value();
      if (with_frames && has_frame(millisecond)) link.send(frame).value();
    }
  });
  robot.run();
  simulator.join();
  robot.close().value();
  std::ranges::sort(delays);
  std::printf("%-36s from send to handler: median %5.0f us, 99th percentile %5.0f us\n", label, delays[poses / 2],
              delays[poses * 99 / 100]);
}

}  // namespace

int main(int count, char** words) try {
  if (count != 2) return std::puts("usage: measure_recordings SCRATCH.mcap"), 2;
  const std::string recorded = std::string("?overwrite=1&record=") + words[1];
  measure_delay("Poses", "", false);
  measure_delay("Poses, recorded", recorded, false);
  measure_delay("Poses among frames", "", true);
  measure_delay("Poses among frames, recorded", recorded, true);
  const bool seeks = measure_seek(words[1]);
  std::filesystem::remove(words[1]);
  return seeks ? 0 : 1;
} catch (const std::exception& failure) {
  std::puts(failure.what());
  return 1;
}
