// Allocations, peak memory, and how time grows with size. It counts allocations by standing in for glibc's malloc,
// which is why it is a program of its own.
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <ctime>
#include <filesystem>
#include <limits>

#include <benchmark/benchmark.h>

#include "json/described.hpp"
#include "json/row.hpp"
#include "json/workloads.hpp"

namespace {
std::size_t allocation_count = 0;
}

extern "C" {
// NOLINTBEGIN(readability-identifier-naming)
void* __libc_malloc(std::size_t size);
void* __libc_calloc(std::size_t count, std::size_t size);
void* __libc_realloc(void* block, std::size_t size);
// NOLINTEND(readability-identifier-naming)

void* malloc(std::size_t size) noexcept { return ++allocation_count, __libc_malloc(size); }
void* calloc(std::size_t count, std::size_t size) noexcept { return ++allocation_count, __libc_calloc(count, size); }
void* realloc(void* block, std::size_t size) noexcept { return ++allocation_count, __libc_realloc(block, size); }
}

namespace bench {
namespace {

/// Time in proportion to size gives 1, and time in proportion to its square gives 100. The margin is for page faults
/// and cache misses, which the smaller scene escapes.
constexpr double growth_at_most = 2;

void check(bool condition, const char* claim) {
  if (!condition) throw std::runtime_error(claim);
}

/// For one of `items`, once everything is warm.
template <class Items, class Work>
double allocations(const Items& items, Work work) {
  std::ranges::for_each(items, work);
  benchmark::ClobberMemory();
  const std::size_t before = allocation_count;
  std::ranges::for_each(items, work);
  benchmark::ClobberMemory();
  return static_cast<double>(allocation_count - before) / static_cast<double>(items.size());
}

template <class T>
double write_allocations(const Workload<T>& workload) {
  waybill::Buffer buffer;
  return allocations(workload.objects, [&](const T& object) { waybill::to_json(object, buffer).value(); });
}

template <class T>
void print_read_allocations(const Workload<T>& workload, std::optional<double> at_most) {
  const double copying = allocations(workload.objects, [](const T& object) { benchmark::DoNotOptimize(T(object)); });
  const double reading = allocations(workload.texts, [](const auto& text) { waybill::from_json<T>(text).value(); });
  print({"allocations, read " + workload.name + ", beyond a copy's", "", reading - copying, {}, 0, {}, at_most});
}

void print_allocations() {
  const Workloads& all = workloads();
  check(allocations(all.pose.objects, [](const Pose& pose) { benchmark::DoNotOptimize(Pose(pose)); }) > 0,
        "allocations are not being counted");
  const double most =
      std::max({write_allocations(all.tiny), write_allocations(all.pose), write_allocations(all.scene),
                write_allocations(all.variant), write_allocations(all.strings), write_allocations(all.maps)});
  print({"allocations, write into a warm buffer", "", most, {}, 0, {}, 0});
  print_read_allocations(all.tiny, 0);
  print_read_allocations(all.pose, std::nullopt);
  print_read_allocations(all.variant, std::nullopt);
}

/// Must run first, while this process is small. Another process makes the file.
void print_peak() {
  const auto path = std::filesystem::temp_directory_path() / ("waybill-scene-" + std::to_string(getpid()) + ".json");
  if (fork() == 0) _exit(waybill::save(make_scene(100), path, {.pretty = false}) ? 0 : 1);
  int status = -1;
  check(wait(&status) > 0 && status == 0, "the scene could not be saved");
  const auto file_size = static_cast<double>(std::filesystem::file_size(path));
  const waybill::Result<Scene> scene = waybill::load<Scene>(path);
  std::filesystem::remove(path);
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  check(scene->Nodes.back()->Id == scene->Nodes.size(), "the scene did not come back");
  print({"peak memory, load 100 MB", "B", static_cast<double>(usage.ru_maxrss) * 1024, "the file", file_size, {}, 2.5});
}

template <class Work>
double fastest_nanoseconds(int rounds, Work work) {
  double fastest = std::numeric_limits<double>::infinity();
  for (int round = 0; round < rounds; ++round) {
    const std::clock_t start = std::clock();
    work();
    fastest = std::min(fastest, static_cast<double>(std::clock() - start) * 1e9 / CLOCKS_PER_SEC);
  }
  return fastest;
}

/// The time that reading and writing take for each megabyte.
std::pair<double, double> times_per_megabyte(std::size_t megabytes, int rounds) {
  const Scene scene = make_scene(megabytes);
  const std::string text = waybill::to_json(scene).value();
  waybill::Buffer buffer;
  check(waybill::to_json(waybill::from_json<Scene>(text).value(), buffer).value() == text, "the scene changed");
  const double size = static_cast<double>(text.size()) / 1e6;
  return {fastest_nanoseconds(rounds, [&] { waybill::from_json<Scene>(text).value(); }) / size,
          fastest_nanoseconds(rounds, [&] { waybill::to_json(scene, buffer).value(); }) / size};
}

void print_growth() {
  const auto [small_read, small_write] = times_per_megabyte(1, 50);
  const auto [large_read, large_write] = times_per_megabyte(100, 3);
  print({"read 100 MB, for each MB", "ns", large_read, "at 1 MB", small_read, {}, growth_at_most});
  print({"write 100 MB, for each MB", "ns", large_write, "at 1 MB", small_write, {}, growth_at_most});
}

}  // namespace
}  // namespace bench

int main() {
  bench::print_peak();
  bench::print_allocations();
  bench::print_growth();
}
