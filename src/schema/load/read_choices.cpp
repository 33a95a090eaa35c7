// Enums, pointers, envelopes and the alternatives of anyOf and oneOf.
#include <algorithm>
#include <bit>

#include "schema/load/reading.hpp"
#include "schema/validate/validator.hpp"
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
  const unsigned types = (shape.json_types & integer_type) != 0
                             ? (shape.json_types | number_type) & ~unsigned{integer_type}
                             : shape.json_types;
  const bool is_single = shape.kind != Kind::variant && shape.of == nullptr && std::has_single_bit(types);
  return is_single && types != null_type ? types : 0;
}

/// The one type among integer, number and string that all of its values have, or 0.
unsigned simple_type_of(const Value& node) {
  const Value& constant = node["const"];
  const unsigned types = node.contains("type") || constant.is_null() ? types_in(node)
                         : constant.is_integer()                     ? unsigned{integer_type}
                                                                     : types_of(constant);
  return types == integer_type || types == number_type || types == string_type ? types : 0;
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
  Shape pointer{.kind = Kind::pointer, .json_types = null_type, .is_opaque = true};
  if (*base == "") return &model_->add(pointer);
  Class* target = nullptr;
  if (const auto named = named_classes_.find(text_of(*base)); named != named_classes_.end()) {
    target = named->second;
  } else if (const auto known = registered_->find(text_of(*base)); known != registered_->end()) {
    target = &class_for({nullptr, known->second}, hint);
  } else {
    return fail(*base, concat("there is no class ", in_quotes(text_of(*base)))), nullptr;
  }
  if (!target->mixed_in || target->existing != nullptr || ownership >= Ownership::weak) {
    pointer.of = target;
    pointer.ownership = ownership;
  }
  return &model_->add(pointer);
}

const Enum& Reading::enum_for(Enum described, std::string_view hint) {
  const Enum*& known = enums_[&likeness_.first_like(*described.node)];
  if (known == nullptr) {
    const std::string_view title = text_of((*described.node)["title"]);
    described.name = names_.contains(described.node) ? std::string(hint) : type_name(title.empty() ? hint : title);
    known = &model_->enums.emplace_back(std::move(described));
  }
  return *known;
}

Shape* Reading::read_enum(const Value& node, std::span<const Value* const> choices, std::string_view hint) {
  const bool is_named = names_.contains(&node);
  if (choices.size() < (is_named ? 1U : 2U) || node.contains("const")) return nullptr;
  const auto has_letter = [](const Value* choice) { return std::ranges::any_of(text_of(*choice), is_letter); };
  const bool are_words = std::ranges::all_of(choices, is_word);
  if (!are_words && !std::ranges::all_of(choices, has_letter)) return nullptr;
  Enum made{.name = {}, .node = &node, .number = &type_of<std::int32_t>()};
  std::unordered_set<std::string_view, InputHash> seen;
  for (const Value* choice : choices) {
    const auto position = static_cast<std::int64_t>(made.entries.size());
    if (seen.insert(text_of(*choice)).second) made.entries.push_back({std::string(text_of(*choice)), position});
  }
  if (are_words) return &add_enum(std::move(made), hint);
  made.exact = true;
  const std::string_view name = node.contains("enum") ? "enum" : node.contains("anyOf") ? "anyOf" : "oneOf";
  return &model_->add({.kind = Kind::checked,
                       .parts = {&compiled(type_of<std::string>())},
                       .enumeration = &enum_for(std::move(made), hint),
                       .rules = {{find_keyword(name), &node, &node[name]}},
                       .needs_value = true});
}

Shape* Reading::read_numbered_enum(const Value& node, std::span<const Value* const> alternatives,
                                   std::string_view hint) {
  Enum made{.name = {}, .node = &node, .number = &type_of<std::int32_t>(), .numbered = true};
  std::unordered_set<std::string_view, InputHash> seen;
  for (const Value* alternative : alternatives) {
    const Value& title = (*alternative)["title"];
    const Result<std::int64_t> value = (*alternative)["const"].get<std::int64_t>();
    if (!value || !(*alternative)["const"].is_number() || !is_word(&title) || !seen.insert(text_of(title)).second) {
      return nullptr;
    }
    if (!std::in_range<std::int32_t>(*value)) made.number = &type_of<std::int64_t>();
    made.entries.push_back({std::string(text_of(title)), *value});
  }
  return &add_enum(std::move(made), hint);
}

Shape* Reading::read_constants(const Value& node, std::span<const Value* const> alternatives, std::string_view hint) {
  const unsigned type = simple_type_of(*alternatives.front());
  std::vector<const Value*> constants;
  std::unordered_set<std::size_t> hashes;
  bool takes_any = false;
  for (const Value* alternative : alternatives) {
    if (type == 0 || simple_type_of(*alternative) != type) return nullptr;
    const Value* constant = alternative->find("const");
    if (constant != nullptr && hashes.insert(hash_of_value(*constant)).second &&
        validate(*document_, *alternative, *constant)) {
      constants.push_back(constant);
    }
    takes_any = takes_any || (alternative->contains("type") && rules_of(*alternative).size() == 1);
  }
  if (constants.size() == alternatives.size()) {
    Shape* shape =
        type == string_type ? read_enum(node, constants, hint) : read_numbered_enum(node, alternatives, hint);
    if (shape != nullptr) return shape;
  }
  if (alternatives.size() == 1) return nullptr;
  Consumed unused;
  Shape& simple = read_one_type(Value(), type, hint, unused);
  const std::string_view name = node.contains("anyOf") ? "anyOf" : "oneOf";
  return takes_any && name == "anyOf" ? &simple : with_rules(simple, {{find_keyword(name), &node, &node[name]}});
}

// A C++ enum: its names, or any number of its underlying type.
Shape* Reading::read_open_enum(const Value& node, std::string_view hint) {
  const Value& values = node["x-values"];
  if (!values.is_object() || node["anyOf"].size() < 2) return nullptr;
  Enum made{.name = {}, .node = &node};
  Consumed unused;
  made.number = &integer_type_for(node["anyOf"][1], unused);
  made.closed = false;
  made.flags = node["x-flags"] == true;
  for (const auto [name, value] : values.members()) {
    if (!value.is_number() || (!value.get<std::int64_t>() && !value.get<std::uint64_t>()))
      return fail(value, "the value of an enumerator must be an integer"), nullptr;
    const auto large = static_cast<std::int64_t>(value.get<std::uint64_t>().value_or(0));
    made.entries.push_back({std::string(name), value.get<std::int64_t>().value_or(large)});
  }
  return &add_enum(std::move(made), hint);
}

Shape* Reading::read_union(const Value& node, const Value& alternatives, std::string_view hint, bool& nullable) {
  // An optional pointer, as `schema_of` writes it. As a Value, it could not follow a reference.
  if (alternatives.size() == 3 && is_null_schema(alternatives[1]) &&
      alternatives[2]["required"] == Value::array({"$value"}) && meaning_of(alternatives[0]).contains("x-class")) {
    return &model_->add({.kind = Kind::optional, .parts = {&shape_of(alternatives[0], hint)}});
  }
  const std::size_t exact = std::min(count_of(node["x-variant"]), alternatives.size());
  const auto tagged = tagged_unions_.find(&alternatives);
  const bool is_tagged = tagged != tagged_unions_.end();
  std::vector<const Value*> others = is_tagged ? tagged->second : std::vector<const Value*>();
  for (std::size_t i = 0; !is_tagged && i < (exact != 0 ? exact : alternatives.size()); ++i) {
    others.push_back(&alternatives[i]);
  }
  if (exact != 0) return read_variant(others, hint, true, false);
  const bool has_null = std::erase_if(others, [&](const Value* one) { return is_null_schema(meaning_of(*one)); }) != 0;
  if (others.empty()) return nullptr;
  nullable = nullable || has_null;
  std::vector<const Value*> meanings;
  for (const Value* one : others) meanings.push_back(&meaning_of(*one));
  if (Shape* shape = read_constants(node, meanings, hint)) return shape;
  if (others.size() > 1) return read_variant(others, hint, false, is_tagged);
  Shape& only = shape_of(*others[0], hint);
  const bool null_fits_twice = has_null && !node.contains("anyOf") && (only.json_types & null_type) != 0;
  return null_fits_twice ? nullptr : &only;
}

// A variant tells classes apart by their envelopes or tags, and anything else by its JSON type.
Shape* Reading::read_variant(std::span<const Value* const> alternatives, std::string_view hint, bool exact,
                             bool tagged) {
  const auto is_bare_class = [&](const Value* alternative) { return static_cast<bool>(class_behind(*alternative)); };
  if (!exact && !tagged && std::ranges::any_of(alternatives, is_bare_class)) return nullptr;
  std::vector<Shape*> parts;
  unsigned types = 0;
  bool has_classes = false;
  for (const Value* alternative : alternatives) {
    const bool by_tag = tagged && is_bare_class(alternative);
    if (Class* target =
            by_tag ? &class_for(class_behind(*alternative), hint) : enveloped_class(meaning_of(*alternative))) {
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
