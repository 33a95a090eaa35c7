#include "schema/keywords.hpp"

#include <cmath>

#include "text/name_index.hpp"
#include "text/text.hpp"

namespace waybill::schema {
namespace {

constexpr Keyword keywords[] = {
    {"type", Word::type, Takes::types},
    {"const", Word::constant, Takes::anything},
    {"enum", Word::enumeration, Takes::array},
    {"minimum", Word::minimum, Takes::number},
    {"maximum", Word::maximum, Takes::number},
    {"exclusiveMinimum", Word::exclusive_minimum, Takes::bound},
    {"exclusiveMaximum", Word::exclusive_maximum, Takes::bound},
    {"multipleOf", Word::multiple_of, Takes::positive},
    {"minLength", Word::min_length, Takes::count},
    {"maxLength", Word::max_length, Takes::count},
    {"pattern", Word::pattern, Takes::text},
    {"minItems", Word::min_items, Takes::count},
    {"maxItems", Word::max_items, Takes::count},
    {"uniqueItems", Word::unique_items, Takes::boolean},
    {"minProperties", Word::min_properties, Takes::count},
    {"maxProperties", Word::max_properties, Takes::count},
    {"propertyNames", Word::property_names, Takes::schema},
    {"required", Word::required, Takes::texts},
    {"dependentRequired", Word::dependent, Takes::dependencies},
    {"dependentSchemas", Word::dependent, Takes::dependencies},
    {"dependencies", Word::dependent, Takes::dependencies},
    {"items", Word::items, Takes::schema_or_schemas},
    {"prefixItems", Word::prefix_items, Takes::schemas},
    {"additionalItems", Word::additional_items, Takes::schema},
    {"unevaluatedItems", Word::unevaluated_items, Takes::schema},
    {"contains", Word::contains, Takes::schema},
    {"properties", Word::properties, Takes::named_schemas},
    {"patternProperties", Word::pattern_properties, Takes::named_schemas},
    {"additionalProperties", Word::additional_properties, Takes::schema},
    {"unevaluatedProperties", Word::unevaluated_properties, Takes::schema},
    {"$ref", Word::reference, Takes::text},
    {"allOf", Word::all_of, Takes::schemas},
    {"anyOf", Word::any_of, Takes::schemas},
    {"oneOf", Word::one_of, Takes::schemas},
    {"not", Word::negation, Takes::schema},
    {"if", Word::condition, Takes::schema},

    {"$dynamicRef", Word::unenforced, Takes::text},
    {"$recursiveRef", Word::unenforced, Takes::text},

    // These act only through another keyword.
    {"then", Word::annotation, Takes::schema},
    {"else", Word::annotation, Takes::schema},
    {"minContains", Word::annotation, Takes::count},
    {"maxContains", Word::annotation, Takes::count},
    {"nullable", Word::annotation, Takes::boolean},

    {"$defs", Word::annotation, Takes::named_schemas},
    {"definitions", Word::annotation, Takes::named_schemas},
    {"title", Word::annotation, Takes::text},
    {"description", Word::annotation, Takes::anything},
    {"default", Word::annotation, Takes::anything},
    {"format", Word::annotation, Takes::text},
    {"$schema", Word::annotation, Takes::anything},
    {"$id", Word::annotation, Takes::text},
    {"id", Word::annotation, Takes::text},
    {"$anchor", Word::annotation, Takes::text},
    {"$dynamicAnchor", Word::annotation, Takes::text},
    {"$recursiveAnchor", Word::annotation, Takes::anything},
    {"$vocabulary", Word::annotation, Takes::anything},
    {"$comment", Word::annotation, Takes::anything},
    {"examples", Word::annotation, Takes::anything},
    {"example", Word::annotation, Takes::anything},
    {"deprecated", Word::annotation, Takes::anything},
    {"readOnly", Word::annotation, Takes::anything},
    {"writeOnly", Word::annotation, Takes::anything},
    {"contentEncoding", Word::annotation, Takes::anything},
    {"contentMediaType", Word::annotation, Takes::anything},
    {"contentSchema", Word::annotation, Takes::anything},
    {"markdownDescription", Word::annotation, Takes::anything},
    {"discriminator", Word::annotation, Takes::anything},
    {"externalDocs", Word::annotation, Takes::anything},
    {"xml", Word::annotation, Takes::anything},
};

constexpr Keyword extension{"x-", Word::annotation, Takes::anything};
constexpr Keyword false_schema{"false", Word::nothing, Takes::anything};

}  // namespace

const Keyword* find_keyword(std::string_view name) {
  static const NameIndex index = [] {
    NameIndex names;
    for (std::uint32_t i = 0; i < std::size(keywords); ++i) names.add(keywords[i].name, i);
    return names;
  }();
  if (name.starts_with(extension.name)) return &extension;
  const std::uint32_t found = index.exact(name);
  return found != NameIndex::none ? &keywords[found] : nullptr;
}

std::vector<std::string_view> keyword_names() {
  std::vector<std::string_view> names;
  for (const Keyword& keyword : keywords) names.push_back(keyword.name);
  return names;
}

std::vector<Rule> rules_of(const Value& node) {
  if (node == false) return {{&false_schema, &node, &node}};
  std::vector<Rule> rules;
  for (const auto [name, argument] : node.members()) {
    const Keyword* keyword = find_keyword(name);
    if (keyword != nullptr && keyword->word != Word::annotation) rules.push_back({keyword, &node, &argument});
  }
  return rules;
}

std::string_view discriminator_of(const Value& node) {
  const Value& stated = node["discriminator"];
  return text_of(stated.is_object() ? stated["propertyName"] : stated);
}

Value of_type(std::string_view name) { return Value::object({{"type", name}}); }

Value with_keys(std::initializer_list<Value> keys) {
  return Value::object({{"type", "object"}, {"required", Value::array(keys)}});
}

Value envelope_schema(std::string_view name, Value body) {
  Value schema = with_keys({"Type", "Body"});
  schema["properties"]["Type"]["const"] = name;
  schema["properties"]["Body"] = std::move(body);
  return schema;
}

Value reference_to_definition(std::string_view name) {
  constexpr std::string_view digits = "0123456789ABCDEF";
  std::string pointer = "#/$defs/";
  for (const char c : name) {
    const auto byte = static_cast<unsigned char>(c);
    if (c == '~' || c == '/') {
      pointer += c == '~' ? "~0" : "~1";
    } else if (is_letter(c) || is_digit(c) || c == '_' || c == '-' || c == '.') {
      pointer += c;
    } else {
      pointer += concat('%', digits[byte / 16], digits[byte % 16]);
    }
  }
  return Value::object({{"$ref", pointer}});
}

unsigned type_named(std::string_view name) noexcept {
  for (unsigned i = 0; i < std::size(type_names); ++i) {
    if (type_names[i] == name) return 1U << i;
  }
  return 0;
}

unsigned types_in(const Value& node) {
  const Value& type = node["type"];
  unsigned types = type_named(text_of(type));
  for (const Value& name : type.elements()) types |= type_named(text_of(name));
  return types != 0 && node["nullable"] == true ? types | null_type : types;
}

unsigned types_of(const Value& value) {
  switch (value.kind()) {
    case Value::Kind::null: return null_type;
    case Value::Kind::boolean: return boolean_type;
    case Value::Kind::string:
    case Value::Kind::bytes: return string_type;
    case Value::Kind::array: return array_type;
    case Value::Kind::object: return object_type;
    case Value::Kind::number: break;
  }
  const double real = value.is_integer() ? 0 : value.get<double>().value_or(0);
  return std::isfinite(real) && std::trunc(real) == real ? integer_type | number_type : number_type;
}

}  // namespace waybill::schema
