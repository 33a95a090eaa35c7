// Reads `null`, which empties what can be empty and otherwise keeps a default.
#include <algorithm>

#include "codec/decoder.hpp"
#include "codec/variants.hpp"
#include "reflect/runtime.hpp"

namespace waybill::codec {

bool takes_null(const Type& type) {
  const Form form = form_of(type);
  if (form == Form::converted) return takes_null(*table_of(type).element);
  if (form != Form::variant) return can_be_empty(form) || form == Form::value;
  return std::ranges::any_of(variant_plan_of(type).alternatives,
                             [](const Alternative& one) { return (one.shapes & null_shape) != 0; });
}

const char* Decoder::read_null(const char* at, const char* after, const Type& type, void* value) {
  switch (form_of(type)) {
    case Form::optional: operations_of<detail::OptionalOperations>(type).reset(type, value); return after;
    case Form::pointer: operations_of<detail::PointerOperations>(type).set(value, nullptr, {}); return after;
    case Form::object: *static_cast<Object*>(value) = Object(); return after;
    case Form::nothing: return after;
    default: break;
  }
  if (takes_null(type)) return read_present(at, type, value);
  if (strict()) return mismatch(at, type.name());
  return updating_ || accept_default(at, {&type, value}) ? after : nullptr;
}

// A member that keeps its default does not come here. An element has none that a class chose, so it must be valid.
bool Decoder::accept_default(const char* at, Reference kept) {
  const Type& type = *kept.type;
  switch (form_of(type)) {
    case Form::record: {
      const Plan& plan = plan_of(type);
      if (!plan.required.empty()) return missing_key(at, plan, plan.required.front()) != nullptr;
      return end_object(at, at, plan, kept.address) != nullptr;
    }
    case Form::variant: {
      const auto& variant = operations_of<detail::VariantOperations>(type);
      std::size_t index = 0;
      const void* held = variant.get(kept.address, index);
      return held == nullptr || accept_default(at, {variant.types[index], const_cast<void*>(held)});
    }
    case Form::tuple: {
      const auto& tuple = operations_of<detail::TupleOperations>(type);
      for (std::size_t index = 0; index < tuple.count; ++index) {
        if (!accept_default(at, {tuple.types[index], tuple.get(kept.address, index)})) return false;
      }
      return true;
    }
    case Form::fixed_array: {
      const Type& element = *table_of(type).element;
      for (std::size_t offset = 0; offset < table_of(type).size; offset += table_of(element).size) {
        if (!accept_default(at, {&element, static_cast<char*>(kept.address) + offset})) return false;
      }
      return true;
    }
    default: return !detail::is_checked(type) || mismatch(at, type.name()) != nullptr;
  }
}

}  // namespace waybill::codec
