#include "schema/load/model.hpp"

#include <algorithm>

#include "text/text.hpp"

namespace waybill::schema {
namespace {

using Kind = Shape::Kind;

constexpr unsigned any_number = integer_type | number_type;
constexpr unsigned any_type = (2 * object_type) - 1;

unsigned json_types_of(const Type& type) {
  switch (type.kind()) {
    case Type::Kind::null: return null_type;
    case Type::Kind::boolean: return boolean_type;
    case Type::Kind::integer: return integer_type;
    case Type::Kind::real: return any_number;
    case Type::Kind::string: return string_type;
    case Type::Kind::record: return object_type;
    default: return any_type;
  }
}

unsigned json_types_of(const Shape& shape) {
  unsigned of_parts = 0;
  for (const Shape* part : shape.parts) of_parts |= part->json_types;
  switch (shape.kind) {
    case Kind::compiled: return json_types_of(*shape.type);
    case Kind::enumeration: return shape.enumeration->numbered ? integer_type : string_type;
    case Kind::pointer: return shape.json_types | object_type;
    case Kind::record:
    case Kind::map: return object_type;
    case Kind::optional: return of_parts | null_type;
    case Kind::list: return shape.parts[0]->type == &type_of<std::byte>() ? string_type : array_type;
    case Kind::fixed_array:
    case Kind::tuple: return array_type;
    case Kind::variant:
    case Kind::checked: break;
  }
  return of_parts;
}

}  // namespace

Shape& Model::add(Shape shape) {
  std::string summary =
      concat(static_cast<int>(shape.kind), " ", shape.count, " ", static_cast<int>(shape.ownership), " ");
  if (shape.type != nullptr) summary += shape.type->name();
  if (shape.of != nullptr) summary += shape.of->name;
  if (shape.of != nullptr && !shape.of->named && shape.of->node != nullptr) {
    summary += concat(hash_of_value(*shape.of->node));
  }
  if (shape.enumeration != nullptr) {
    for (const auto& entry : shape.enumeration->entries) summary += concat(entry.name, " ", entry.value, " ");
  }
  for (const Rule& rule : shape.rules) summary += concat(rule.keyword->name, hash_of_value(*rule.argument));
  const bool is_compiled_class =
      shape.type != nullptr && detail::form_of(*shape.type) > detail::Form::nothing && shape.type != &type_of<Value>();
  shape.has_class = shape.kind == Kind::record || shape.kind == Kind::pointer || is_compiled_class;
  shape.is_opaque = shape.is_opaque || is_compiled_class || (shape.of != nullptr && shape.of->is_compiled());
  shape.json_types = json_types_of(shape);
  for (const Shape* part : shape.parts) {
    shape.has_class = shape.has_class || part->has_class;
    shape.is_opaque = shape.is_opaque || part->is_opaque;
    shape.depth = std::max(shape.depth, part->depth + 1);
    summary += concat(" ", part->fingerprint);
  }
  shape.fingerprint = hash_of_input(summary);
  return shapes.emplace_back(std::move(shape));
}

bool Interest::examines(std::string_view key) const {
  return all_values || values.contains(key) ||
         std::ranges::any_of(patterns, [&](const Pattern* pattern) { return pattern->is_found_in(key); }) ||
         std::ranges::any_of(all_values_but, [&](const Keys& declared) { return !declared.contains(key); });
}

// Saved objects have null for an empty pointer to a class with envelopes, whatever the schema says.
bool takes_null(const Shape& shape) {
  return (shape.json_types & null_type) != 0 || (shape.kind == Kind::pointer && shape.of->tag.empty());
}

Member* original_of(const Class& owner, const Member& member) {
  for (Class* above = owner.base; above != nullptr; above = above->base) {
    for (const std::string_view name : {member.key, member.name()}) {
      const auto found = above->by_name.find(name);
      if (found != above->by_name.end() && !above->members[found->second].inherited) {
        return &above->members[found->second];
      }
    }
  }
  return nullptr;
}

}  // namespace waybill::schema
