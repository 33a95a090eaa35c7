// Waybill again, with no compiled class: each workload's schema is loaded into a registry of its own.
#include "codec/message.hpp"
#include "json/contest.hpp"
#include "json/described.hpp"

namespace bench {
namespace {

template <class T, Style style>
void enter_workload(const Workload<T, style>& workload) {
  static waybill::Registry registry;
  static waybill::Buffer buffer;
  static std::vector<waybill::Object> objects;
  waybill::classes_from_value(waybill::schema_of<T>(), {.registry = &registry, .strict = true}).value();
  const waybill::Type* type = registry.find(waybill::type_of<T>().name()).value();

  // As `from_json<T>` does for a compiled class, this makes a fresh object of a known class and reads into it.
  const auto read = [type](const std::string& text) {
    return waybill::codec::read_message(text, *type, {.registry = &registry});
  };
  const auto write = [](const waybill::Object& object) { return waybill::to_json(object, buffer).value(); };
  enter_read(run_time_name, workload, read, [&workload, write](const waybill::Result<waybill::Object>& object) {
    return workload.fingerprint(read_back<T>(write(object.value())));
  });
  if constexpr (style == Style::declared) {
    for (const std::string& text : workload.texts) objects.push_back(read(text).value());
    enter_write(run_time_name, workload, objects, write);
  }
}

const Entrant run_time_entrant([] {
  const auto enter_each = [](const auto&... chosen) { (enter_workload(chosen), ...); };
  const Workloads& all = workloads();
  enter_each(all.tiny, all.pose, all.scene, all.variant, all.unreal, all.strings, all.wide, all.integers, all.maps,
             all.optionals);
});

}  // namespace
}  // namespace bench
