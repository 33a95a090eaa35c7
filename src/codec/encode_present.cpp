// Writes the fields of a class that leaves out those with no value.
#include "codec/encoder.hpp"

namespace waybill::codec {

// Each field is followed by a comma, as the other parts of a body are.
char* Encoder::write_present_fields(char* at, const Plan& plan, const void* object) {
  if (!enter()) return nullptr;
  const FieldInfo* last = nullptr;
  for (const Step& step : plan.steps) {
    if (step.field == nullptr) break;
    const FieldInfo& field = *step.field;
    const void* value = field.reach.from(object);
    if (field.is_absent != nullptr && field.is_absent(*field.type, value)) continue;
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
