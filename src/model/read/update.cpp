// Reads into values that are there already. What holds a class is merged, and anything else is replaced.
#include "model/copy.hpp"
#include "model/read/forms.hpp"
#include "model/read/graph.hpp"

namespace waybill::model {
namespace {

/// Calls `use` with memory for a value that nothing will keep. It lasts as long as a reference could need it.
Position with_spare(Reading& reading, const Type& type, FunctionRef<Position(Temporary&)> use) {
  std::optional<Temporary> local;
  return use(reading.graph() != nullptr ? reading.graph()->temporary(type) : local.emplace(type));
}

Position update_converted(Reading& reading, Position at, const Type& type, void* value) {
  if (!reading.mode.untouched) return read_converted(reading, at, type, value, nullptr, value);
  const detail::Subject subject = operations_of<detail::ConverterOperations>(type).subject;
  if (subject == detail::Subject::bit_field) {
    // Only the bit-field itself can tell what fits it.
    std::uint64_t before = 0;
    (void)with_converted({&type, value},
                         [&](Reference bits) { return std::memcpy(&before, bits.address, table_of(type).size), true; });
    at = read_converted(reading, at, type, value, nullptr);
    (void)convert({&type, value}, &before);
    return at;
  }
  return with_spare(reading, type, [&](Temporary& spare) {
    if (spare.construct()) return read_converted(reading, at, type, spare.address(), nullptr, value);
    const bool can_make = subject == detail::Subject::value;
    return read_converted(reading, at, type, can_make ? spare.address() : nullptr, can_make ? &spare : nullptr, value);
  });
}

/// Whether a value of this type can be read where there is none yet.
bool can_make_spare(const Type& type) {
  if (form_of(type) == Form::record) return class_operations_of(type).create != nullptr;
  return table_of(type).construct != nullptr || form_of(type) == Form::converted;
}

void reset_classes_in(Reference fixed) {
  each_element(fixed, [](Reference element) {
    const Form form = form_of(*element.type);
    if (form == Form::record) reset(element);
    if (form == Form::fixed_array || form == Form::tuple) reset_classes_in(element);
    return true;
  });
}

}  // namespace

bool merges(const Type& type) noexcept {
  const Type* inner = &type;
  // The count ends the search in a type that converts to itself.
  for (int i = 0; i < 16 && (form_of(*inner) == Form::optional || form_of(*inner) == Form::converted); ++i)
    inner = &element_of(*inner);
  return form_of(*inner) == Form::record || form_of(*inner) == Form::variant;
}

Position replace(Reading& reading, Position at, const Type& type, void* value) {
  if (reading.mode.untouched) value = nullptr;
  const Scoped fresh(reading.mode.updating, false);
  const Scoped changes(reading.mode.untouched, false);
  if (value != nullptr) {
    if (form_of(type) == Form::fixed_array || form_of(type) == Form::tuple) reset_classes_in({&type, value});
    return reading.read(at, type, value);
  }
  if (!can_make_spare(type)) return reading.source->skip(at);
  return with_spare(reading, type, [&](Temporary& spare) { return read_new(reading, at, type, spare); });
}

Position update(Reading& reading, Position at, const Type& type, void* value) {
  const Form form = form_of(type);
  const Shape shape = reading.shape_at(at);
  if (form == Form::record && shape != null_shape) return read_struct(reading, at, type, value);
  if (form == Form::converted && (shape != null_shape || takes_null(type)))
    return update_converted(reading, at, type, value);
  if (form == Form::variant && shape == object_shape) return read_variant(reading, at, type, value);
  if (form == Form::optional && merges(type) && !is_empty_value(reading, at, type)) {
    if (const void* held = operations_of<detail::OptionalOperations>(type).get(type, value)) {
      Position after = nullptr;
      at = update(reading, unwrapped(reading, at, element_of(type), after), element_of(type), const_cast<void*>(held));
      return at != nullptr && after != nullptr ? after : at;
    }
  }
  return replace(reading, at, type, value);
}

}  // namespace waybill::model
