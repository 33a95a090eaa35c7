// CBOR against Waybill's own JSON, and against a plain copy where the data is one long run.
#include <cstring>
#include <numeric>

#include "json/compare.hpp"
#include "json/described.hpp"
#include "json/workloads.hpp"

namespace bench {
namespace {

template <class T>
void compare_with_json(const Workload<T>& workload, std::optional<double> at_most) {
  const T& object = workload.objects[0];
  const std::string& text = workload.texts[0];
  const std::vector<std::byte> bytes = waybill::to_cbor(object).value();
  require(workload.fingerprint(waybill::from_cbor<T>(bytes).value()) == workload.fingerprint(object), workload.name);
  compare(
      "read " + workload.name + " as CBOR", "JSON", at_most, [&] { return waybill::from_cbor<T>(bytes); },
      [&] { return waybill::from_json<T>(text); });
  waybill::Buffer out;
  compare(
      "write " + workload.name + " as CBOR", "JSON", at_most, [&] { return waybill::to_cbor(object, out); },
      [&] { return waybill::to_json(object, out); });
}

template <class Number>
struct Run {
  std::uint32_t Id = 1;
  std::vector<Number> Data;
};

template <class Number>
void compare_with_a_copy(const std::string& name, std::size_t count) {
  Run<Number> samples{.Data = std::vector<Number>(count)};
  std::iota(samples.Data.begin(), samples.Data.end(), Number());
  const std::vector<std::byte> bytes = waybill::to_cbor(samples).value();
  require(waybill::from_cbor<Run<Number>>(bytes).value().Data == samples.Data, name);
  compare(
      "read " + name + " as CBOR", "a copy", 1.3, [&] { return waybill::from_cbor<Run<Number>>(bytes); },
      [&] { return samples.Data; });
  waybill::Buffer out;
  out.reserve(2 * bytes.size());
  compare(
      "write " + name + " as CBOR", "a copy", 1.3, [&] { return waybill::to_cbor(samples, out); },
      [&] { return std::memcpy(out.data(), samples.Data.data(), count * sizeof(Number)); });
}

}  // namespace
}  // namespace bench

int main() {
  const bench::Workloads& all = bench::workloads();
  bench::compare_with_json(all.tiny, 1);
  bench::compare_with_json(all.pose, 0.2);
  bench::compare_with_json(all.scene, 1);
  bench::compare_with_a_copy<float>("300,000 floats", 300'000);
  bench::compare_with_a_copy<std::uint8_t>("a 720p frame", std::size_t{1280} * 720 * 3);
}
