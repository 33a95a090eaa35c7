// Reads variants.
#include "codec/decoder.hpp"
#include "codec/variants.hpp"

namespace waybill::codec {

const char* Decoder::read_alternative(const char* at, const Type& type, void* variant, std::size_t index) {
  const auto& operations = operations_of<detail::VariantOperations>(type);
  return read_added(at, *operations.types[index],
                    [&](void* ready) { return operations.emplace(variant, index, ready); });
}

const char* Decoder::read_variant(const char* at, const Type& type, void* variant) {
  const Setting fresh(updating_, false);
  if (peek(at) == '{') return read_object_alternative(at, type, variant);
  const std::vector<Alternative>& alternatives = variant_plan_of(type).alternatives;
  const Shape shape = shape_of_text({at, end()});
  // First the alternatives that are written in this shape, and then those that can also be read from it.
  unsigned also = 0;
  if (shape == integer_shape) also = real_shape | string_shape;
  if (shape == real_shape) also = integer_shape;
  if (shape == string_shape) also = real_shape | integer_shape | boolean_shape;
  if (shape == array_shape) also = string_shape;
  std::optional<std::size_t> first_tried;
  for (const unsigned shapes : {static_cast<unsigned>(shape), also & real_shape, also}) {
    for (std::size_t index = 0; index < alternatives.size(); ++index) {
      if ((alternatives[index].shapes & shapes) == 0) continue;
      // Trying again is safe and quick only for a value with nothing inside it.
      const char* after = read_alternative(at, type, variant, index);
      if (after != nullptr || (shape == array_shape && shapes == shape)) return after;
      if (shapes == shape && !first_tried) first_tried = index;
    }
  }
  if (first_tried) return read_alternative(at, type, variant, *first_tried);
  return mismatch(at, concat("a ", type.name()));
}

const char* Decoder::read_object_alternative(const char* at, const Type& type, void* variant) {
  if (const char* index_at = first_key_is(at, R"("$index")"))
    return read_indexed_alternative(at, index_at, type, variant);
  const VariantPlan& plan = variant_plan_of(type);
  std::optional<std::size_t> bare;
  for (std::size_t index = plan.alternatives.size(); index-- > 0;) {
    const Alternative& alternative = plan.alternatives[index];
    if ((alternative.shapes & object_shape) != 0 && (plan.object_alternatives == 1 || !alternative.is_class))
      bare = index;
  }
  if (plan.object_alternatives == 0) return mismatch(at, concat("a ", type.name()));
  if (plan.object_alternatives == 1) return read_alternative(at, type, variant, *bare);

  Header header;
  if (read_header(at, nullptr, header) == nullptr) return nullptr;
  const detail::Kin* kin = header.name != nullptr ? class_named(header, *plan.classes) : nullptr;
  if (kin == nullptr && bare) return read_alternative(at, type, variant, *bare);
  if (header.name == nullptr) {
    return fail(
        at, ErrorCode::ambiguous,
        concat("this object could be any class of the ", type.name(), R"(; name it with {"Type":...,"Body":{...}})"));
  }
  if (kin == nullptr) return nullptr;
  const std::size_t index = plan.index_of_class[static_cast<std::size_t>(kin - plan.classes->members.data())];
  if (table_of(*kin->type).construct == nullptr) return read_alternative(at, type, variant, index);
  return read_object(header,
                     {kin->type, operations_of<detail::VariantOperations>(type).emplace(variant, index, nullptr)});
}

const char* Decoder::read_indexed_alternative(const char* at, const char* index_at, const Type& type, void* variant) {
  std::uint32_t index = 0;
  const char* after_index = read_integer(index_at, type_of<std::uint32_t>(), &index);
  if (after_index == nullptr) return nullptr;
  if (index >= variant_plan_of(type).alternatives.size()) {
    return fail(index_at, ErrorCode::out_of_range, concat(type.name(), " has no alternative ", index));
  }
  bool found = false;
  const auto malformed = [&] {
    return fail(at, ErrorCode::type_mismatch, "$index must be followed by one $value alone");
  };
  const char* after = each_member(at, [&](std::string_view key, const char*, const char* value) {
    if (value == index_at) return after_index;
    if (key != "$value" || std::exchange(found, true)) return malformed();
    hide_key_of(value);
    return read_alternative(value, type, variant, index);
  });
  return after == nullptr || found ? after : malformed();
}

}  // namespace waybill::codec
