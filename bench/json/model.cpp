// Copies, Values and tags, each against what it should be no slower than.
#include "json/compare.hpp"
#include "json/described.hpp"
#include "json/workloads.hpp"

namespace bench {
namespace {

/// The scene's classes again, as one hierarchy with envelopes and another with a tag.
template <bool Tagged>
struct Part {
  Part() = default;
  Part(const Part&) = delete;
  Part& operator=(const Part&) = delete;
  virtual ~Part() = default;
  WAYBILL_CLASS(Part, ());
  static void waybill_options(waybill::ClassOptions<Part>& options) {
    if (Tagged) options.tag("Kind");
  }
};

template <bool Tagged, class Fields>
struct PartWith : Part<Tagged> {
  Fields fields;
  WAYBILL_CLASS(PartWith<Tagged, Fields>, (Part<Tagged>), fields);
  static void waybill_options(waybill::ClassOptions<PartWith>& options) {
    options.name(std::string(waybill::type_of<Fields>().name()) + (Tagged ? "T" : "E"));
    options.member(&PartWith::fields).flatten();
  }
};

template <bool Tagged>
using Parts = std::vector<std::unique_ptr<Part<Tagged>>>;

template <bool Tagged>
Parts<Tagged> parts_of(const VariantScene& scene) {
  Parts<Tagged> parts;
  const auto add = [&]<class Fields>(const Fields& fields) {
    waybill::register_classes<PartWith<Tagged, Fields>>();
    auto part = std::make_unique<PartWith<Tagged, Fields>>();
    part->fields = fields;
    parts.push_back(std::move(part));
  };
  for (const AnyNode& node : scene.Nodes) std::visit(add, node);
  return parts;
}

template <class T>
void compare_copies(const Workload<T>& workload) {
  waybill::register_classes<T>();
  const waybill::Object object = waybill::from_json<waybill::Object>(
                                     *waybill::to_json(workload.objects[0], {.envelope = waybill::Envelope::always}))
                                     .value();
  require(*waybill::to_json(waybill::Object(object)) == *waybill::to_json(workload.objects[0]),
          "copy " + workload.name);
  compare(
      "copy an Object, " + workload.name, "C++", 3, [&] { return waybill::Object(object); },
      [&] { return std::make_unique<T>(workload.objects[0]); });
}

template <class T>
void compare_values(const Workload<T>& workload) {
  const T& object = workload.objects[0];
  waybill::Buffer text;
  const auto by_text = [&] { return waybill::from_json<waybill::Value>(*waybill::to_json(object, text)); };
  require(*waybill::to_value(object) == *by_text(), "to_value " + workload.name);
  compare("to_value, " + workload.name, "to_json and parsing", 1, [&] { return waybill::to_value(object); }, by_text);
}

void compare_tags(const VariantScene& scene) {
  const Parts<true> tagged = parts_of<true>(scene);
  const Parts<false> enveloped = parts_of<false>(scene);
  const std::string with_tags = waybill::to_json(tagged).value();
  const std::string with_envelopes = waybill::to_json(enveloped).value();
  const auto read_tagged = [&] { return waybill::from_json<Parts<true>>(with_tags); };
  const auto read_enveloped = [&] { return waybill::from_json<Parts<false>>(with_envelopes); };
  require(*waybill::to_json(read_tagged().value()) == with_tags &&
              *waybill::to_json(read_enveloped().value()) == with_envelopes,
          "tags");
  compare("read scene with tags", "envelopes", 1.1, read_tagged, read_enveloped);
  waybill::Buffer text;
  compare(
      "write scene with tags", "envelopes", 1.1, [&] { return waybill::to_json(tagged, text); },
      [&] { return waybill::to_json(enveloped, text); });
}

}  // namespace
}  // namespace bench

int main() {
  const bench::Workloads& all = bench::workloads();
  bench::compare_copies(all.tiny);
  bench::compare_copies(all.pose);
  bench::compare_copies(all.variant);
  bench::compare_copies(all.maps);
  bench::compare_values(all.tiny);
  bench::compare_values(all.pose);
  bench::compare_values(all.scene);
  bench::compare_tags(all.variant.objects[0]);
}
