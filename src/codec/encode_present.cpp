// Writes the fields of a class that leaves out those with no value.
#include "codec/encoder.hpp"
#include "reflect/instances.hpp"

namespace waybill::codec {
namespace {

using Default = Plan::Default;

WAYBILL_COLD void find_defaults(const Plan& plan) {
  // The constructor may itself write an object.
  thread_local const Plan* under_way = nullptr;
  if (under_way == &plan) return;
  const auto restore = [outer = std::exchange(under_way, &plan)](const Plan* /*this_one*/) { under_way = outer; };
  const std::unique_ptr<const Plan, decltype(restore)> guard(&plan, restore);
  detail::Temporary fresh(*plan.type);
  const bool made = table_of(*plan.type).construct != nullptr && fresh.construct();
  for (std::size_t i = 0; i < plan.defaults.size(); ++i) {
    const FieldInfo& field = plan.info->fields[i];
    const bool empty =
        made && field.is_absent != nullptr && field.is_absent(*field.type, field.reach.from(fresh.address()));
    plan.defaults[i].store(empty ? Default::empty : Default::given, std::memory_order_relaxed);
  }
}

/// A missing key keeps the default, so it can stand for an empty value only if that is empty too.
bool is_left_out(const Plan& plan, const FieldInfo& field, const void* value) {
  if (field.is_absent == nullptr || !field.is_absent(*field.type, value)) return false;
  if (form_of(*field.type) == Form::converted) return true;
  const std::atomic<Default>& known = plan.defaults[static_cast<std::size_t>(&field - plan.info->fields.data())];
  if (known.load(std::memory_order_relaxed) == Default::unknown) find_defaults(plan);
  return known.load(std::memory_order_relaxed) == Default::empty;
}

}  // namespace

// Each field is followed by a comma, as the other parts of a body are.
char* Encoder::write_present_fields(char* at, const Plan& plan, const void* object) {
  if (!enter()) return nullptr;
  const FieldInfo* last = nullptr;
  for (const Step& step : plan.steps) {
    if (step.field == nullptr) break;
    const FieldInfo& field = *step.field;
    const void* value = field.reach.from(object);
    if (is_left_out(plan, field, value)) continue;
    const std::size_t punctuation = std::exchange(last, &field) != &field ? 1 : 0;
    at = write_raw(at, std::string_view(step.text, step.length).substr(punctuation));
    if (step.action == Action::more_text) continue;
    at = write(room(at), *field.type, value);
    if (at == nullptr) return failed_in(field.key);
    *at++ = ',';
  }
  leave();
  return at;
}

}  // namespace waybill::codec
