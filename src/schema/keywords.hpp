// The keywords of JSON Schema, from draft 4 to 2020-12, and those that OpenAPI adds.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include <waybill/value/value.hpp>

namespace waybill::schema {

enum class Word : std::uint8_t {
  /// It says nothing about which values are valid.
  annotation,
  /// No value is tested against it.
  unenforced,
  /// The schema `false`.
  nothing,
  // These look at a value itself, or at its keys.
  type,
  constant,
  enumeration,
  minimum,
  maximum,
  exclusive_minimum,
  exclusive_maximum,
  multiple_of,
  min_length,
  max_length,
  pattern,
  min_items,
  max_items,
  unique_items,
  min_properties,
  max_properties,
  property_names,
  required,
  dependent,
  // These apply other schemas to it, or to its parts.
  items,
  prefix_items,
  additional_items,
  unevaluated_items,
  contains,
  properties,
  pattern_properties,
  additional_properties,
  unevaluated_properties,
  reference,
  all_of,
  any_of,
  one_of,
  negation,
  condition,
};

/// What a keyword's value must be.
enum class Takes : std::uint8_t {
  anything,
  boolean,
  number,
  positive,
  bound,
  count,
  text,
  texts,
  array,
  types,
  schema,
  schemas,
  schema_or_schemas,
  named_schemas,
  dependencies,
};

struct Keyword {
  std::string_view name;
  Word word;
  Takes takes;
};

/// Null for one that is not known.
const Keyword* find_keyword(std::string_view name);
std::vector<std::string_view> keyword_names();

/// One keyword of one schema.
struct Rule {
  const Keyword* keyword;
  const Value* node;
  const Value* argument;
};

/// Those that can make a value invalid, whether or not they are enforced.
std::vector<Rule> rules_of(const Value& node);

/// The JSON types, as bits. A whole number is both an integer and a number.
enum Types : std::uint8_t {
  null_type = 1,
  boolean_type = 2,
  integer_type = 4,
  number_type = 8,
  string_type = 16,
  array_type = 32,
  object_type = 64,
};
inline constexpr std::string_view type_names[] = {"null", "boolean", "integer", "number", "string", "array", "object"};

/// 0 for a name that is not a type's.
unsigned type_named(std::string_view name) noexcept;
/// What the schema's `type` and `nullable` allow, or 0 if it has no `type`.
unsigned types_in(const Value& node);
unsigned types_of(const Value& value);

/// The key that a `discriminator` names, in OpenAPI's form or Swagger's. Empty if there is none.
std::string_view discriminator_of(const Value& node);

/// The patterns that `schema_of` writes.
inline constexpr std::string_view non_finite_pattern = "^(NaN|-?Infinity)$";
inline constexpr std::string_view integer_pattern = "^-?[0-9]+$";

/// What `x-pointer` takes, in the order of `Ownership`.
inline constexpr std::string_view ownership_names[] = {"unique", "shared", "weak", "raw"};

/// `{"type":NAME}`
Value of_type(std::string_view name);
/// `{"$ref":"#/$defs/NAME"}`
Value reference_to_definition(std::string_view name);
/// An object that has these keys.
Value with_keys(std::initializer_list<Value> keys);
Value envelope_schema(std::string_view name, Value body);

/// Empty unless it is a string.
inline std::string_view text_of(const Value& value) {
  return value.is_string() ? *value.get<std::string_view>() : std::string_view();
}
/// 0 unless it is a number that can count something.
inline std::size_t count_of(const Value& value) { return value.is_number() ? value.get<std::size_t>().value_or(0) : 0; }

}  // namespace waybill::schema
