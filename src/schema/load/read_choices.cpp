// Enums, pointers, envelopes and the alternatives of anyOf and oneOf.
#include <algorithm>

#include "schema/load/reading.hpp"
#include "text/text.hpp"

namespace waybill::schema {
namespace {

using detail::Ownership;
using Kind = Shape::Kind;

/// The reader sees through the case and decorations of an enumerator, which would confuse `-1` with `1` or `a.b` with
/// `b`. So only words make an enum, and other strings are compared exactly.
bool is_word(const Value* choice) {
  const std::string_view text = text_of(*choice);
  return !text.empty() && is_identifier_byte(text[0]) && !is_digit(text[0]) &&
         std::ranges::all_of(text, [](char c) { return is_identifier_byte(c) || c == ' ' || c == '-'; });
}

bool is_null_schema(const Value& node) {
  return types_in(node) == null_type || (node.contains("const") && node["const"].is_null()) ||
         node["enum"] == Value::array({nullptr});
}

/// The JSON type that a variant knows it by, or 0 if there is none.
unsigned json_type_of(const Shape& shape) {
  switch (shape.kind) {
    case Kind::checked: return json_type_of(*shape.parts[0]);
    case Kind::enumeration: return string_type;
    case Kind::map: return object_type;
    case Kind::list: return shape.parts[0]->type == &type_of<std::byte>() ? string_type : array_type;
    case Kind::fixed_array:
    case Kind::tuple: return array_type;
    case Kind::compiled: break;
    default: return 0;
  }
  switch (shape.type->kind()) {
    case Type::Kind::boolean: return boolean_type;
    case Type::Kind::integer:
    case Type::Kind::real: return number_type;
    case Type::Kind::string: return string_type;
    default: return 0;
  }
}

}  // namespace

const Value& Reading::meaning_of(const Value& node) {
  const Value* target = document_->target_of(node).node;
  return target != nullptr && rules_of(node).size() == 1 && !node.contains("x-pointer") ? meaning_of(*target) : node;
}

std::string_view Reading::enveloped_name(const Value& node) {
  const Value& properties = node["properties"];
  if (properties.size() != (properties.contains("$id") ? 3U : 2U) || !properties["Body"].is_object()) return {};
  const Value& name = properties["Type"];
  return text_of(name["enum"].size() == 1 ? name["enum"][0] : name["const"]);
}

Class* Reading::enveloped_class(const Value& node) {
  const std::string_view name = enveloped_name(node);
  if (name.empty()) return nullptr;
  const Value* body = &node["properties"]["Body"];
  const Document::Target referred = document_->target_of(*body);
  if (referred.type != nullptr) return referred.type->name() == name ? &class_for(referred, name) : nullptr;
  if (referred.node != nullptr) body = referred.node;
  const auto found = names_.find(body);
  const bool is_named_so = found != names_.end() && found->second == name;
  return is_named_so && is_class(*body) ? &class_for({body}, name) : nullptr;
}

Shape* Reading::read_pointer(const Value& node, std::string_view hint) {
  const Value* marker = node.find("x-pointer");
  if (marker == nullptr) return nullptr;
  const auto* found = std::ranges::find(ownership_names, text_of(*marker));
  if (found == std::end(ownership_names))
    return fail(*marker, concat("x-pointer must be ", listed(ownership_names, "or"))), nullptr;
  const auto ownership = static_cast<Ownership>(found - ownership_names);
  const Value* base = node.find("x-class");
  if (base == nullptr) {
    if (ownership != Ownership::unique) {
      document_->warn(*marker, "only classes can be shared at run time, so a reference here will be refused");
    }
    return &optional(shape_of(node["anyOf"][0], hint));
  }
  if (*base == "") return &model_->add({.kind = Kind::pointer});
  Class* target = nullptr;
  if (const auto named = named_classes_.find(text_of(*base)); named != named_classes_.end()) {
    target = named->second;
  } else if (const auto known = registered_->find(text_of(*base)); known != registered_->end()) {
    target = &class_for({nullptr, known->second}, hint);
  } else {
    return fail(*base, concat("there is no class ", in_quotes(text_of(*base)))), nullptr;
  }
  if (target->mixed_in && target->existing == nullptr && ownership < Ownership::weak)
    return &model_->add({.kind = Kind::pointer});
  return &model_->add({.kind = Kind::pointer, .of = target, .ownership = ownership});
}

Shape* Reading::read_enum(const Value& node, std::span<const Value* const> choices, std::string_view hint) {
  const bool is_named = names_.contains(&node);
  if (choices.size() < (is_named ? 1U : 2U) || node.contains("const") || !std::ranges::all_of(choices, is_word))
    return nullptr;
  Enum& made = model_->enums.emplace_back(Enum{is_named ? std::string(hint) : type_name(hint), &node});
  made.number = &type_of<std::int32_t>();
  std::unordered_set<std::string_view, InputHash> seen;
  for (const Value* choice : choices) {
    const auto position = static_cast<std::int64_t>(made.entries.size());
    if (seen.insert(text_of(*choice)).second) made.entries.push_back({std::string(text_of(*choice)), position});
  }
  return &model_->add({.kind = Kind::enumeration, .enumeration = &made});
}

// A C++ enum: its names, or any number of its underlying type.
Shape* Reading::read_open_enum(const Value& node, std::string_view hint) {
  const Value& values = node["x-values"];
  if (!values.is_object() || node["anyOf"].size() < 2) return nullptr;
  Enum& made = model_->enums.emplace_back(Enum{names_.contains(&node) ? std::string(hint) : type_name(hint), &node});
  Consumed unused;
  made.number = &integer_type_for(node["anyOf"][1], unused);
  made.closed = false;
  made.flags = node["x-flags"] == true;
  for (const auto [name, value] : values.members()) {
    if (!value.is_integer()) return fail(value, "the value of an enumerator must be an integer"), nullptr;
    const auto large = static_cast<std::int64_t>(value.get<std::uint64_t>().value_or(0));
    made.entries.push_back({std::string(name), value.get<std::int64_t>().value_or(large)});
  }
  return &model_->add({.kind = Kind::enumeration, .enumeration = &made});
}

Shape* Reading::read_union(const Value& node, const Value& alternatives, std::string_view hint, bool& nullable) {
  // An optional pointer, as `schema_of` writes it. As a Value, it could not follow a reference.
  if (alternatives.size() == 3 && is_null_schema(alternatives[1]) &&
      alternatives[2]["required"] == Value::array({"$value"}) && meaning_of(alternatives[0]).contains("x-class")) {
    return &model_->add({.kind = Kind::optional, .parts = {&shape_of(alternatives[0], hint)}});
  }
  const std::size_t exact = std::min(count_of(node["x-variant"]), alternatives.size());
  std::vector<const Value*> others;
  std::vector<const Value*> constants;
  bool has_null = false;
  for (const Value& alternative : alternatives.elements().first(exact != 0 ? exact : alternatives.size())) {
    const Value& meant = meaning_of(alternative);
    if (exact == 0 && is_null_schema(meant)) {
      has_null = true;
      continue;
    }
    others.push_back(&alternative);
    if (meant["const"].is_string()) constants.push_back(&meant["const"]);
  }
  Shape* shape = exact == 0 && constants.size() == others.size() ? read_enum(node, constants, hint) : nullptr;
  if (shape == nullptr && others.size() == 1 && exact == 0) shape = &shape_of(*others[0], hint);
  if (shape == nullptr && !others.empty()) shape = read_variant(others, hint, exact != 0);
  nullable = nullable || has_null;
  return shape;
}

// A variant tells classes apart by their envelopes, and anything else by its JSON type.
Shape* Reading::read_variant(std::span<const Value* const> alternatives, std::string_view hint, bool exact) {
  const auto is_bare_class = [&](const Value* alternative) {
    const Document::Target behind = class_behind(*alternative);
    return behind.node != nullptr || behind.type != nullptr;
  };
  if (!exact && std::ranges::any_of(alternatives, is_bare_class)) return nullptr;
  std::vector<Shape*> parts;
  unsigned types = 0;
  bool has_classes = false;
  for (const Value* alternative : alternatives) {
    if (Class* target = enveloped_class(meaning_of(*alternative))) {
      parts.push_back(&model_->add({.kind = Kind::record, .of = target}));
      has_classes = true;
      continue;
    }
    const unsigned type = json_type_of(*parts.emplace_back(&shape_of(*alternative, hint)));
    if (!exact && (type == 0 || (types & type) != 0)) return nullptr;
    types |= type;
  }
  if (!exact && has_classes && (types & object_type) != 0) return nullptr;
  return &model_->add({.kind = Kind::variant, .parts = std::move(parts), .needs_value = true});
}

}  // namespace waybill::schema
