// Defaults as Unreal's C++. The shapes are those that `unreal_type_of` has taken.
#include <algorithm>

#include <waybill/codec/convert.hpp>

#include "schema/generate/for_unreal/spelling.hpp"
#include "text/text.hpp"
#include "text/utf8.hpp"

namespace waybill::schema {
namespace {

Error unspellable(std::string_view what) {
  return {ErrorCode::schema, concat("a header cannot give ", what, " as a default")};
}

Result<std::string> text_literal(std::string_view text) {
  const Result<std::string> literal = wide_literal(text);
  return literal ? Result<std::string>(concat("TEXT(", *literal, ")")) : literal;
}

std::string whole_literal(std::int64_t number) { return number == INT64_MIN ? "MIN_int64" : concat(number); }

/// `Read|Write`, as the flags are written.
std::int64_t bits_named(const Enum& described, std::string_view names) {
  std::int64_t bits = 0;
  while (!names.empty()) {
    const std::size_t end = std::min(names.find('|'), names.size());
    const std::string_view name = trimmed(names.substr(0, end));
    const auto found = std::ranges::find(described.entries, name, &detail::EnumInfo::Entry::name);
    bits |= found != described.entries.end() ? found->value : from_json<std::int64_t>(name).value_or(0);
    names.remove_prefix(std::min(end + 1, names.size()));
  }
  return bits;
}

Result<std::string> enumerator_literal(const Enum& described, const Value* value, const UnrealPlan& plan) {
  using Entry = detail::EnumInfo::Entry;
  const UnrealEnum& planned = plan.enums.at(&described);
  std::int64_t number = value != nullptr && value->is_number() ? value->get<std::int64_t>().value_or(0) : 0;
  const auto& entries = described.entries;
  auto entry = std::ranges::find(entries, number, &Entry::value);
  if (value != nullptr && value->is_string()) {
    entry = std::ranges::find(entries, text_of(*value), &Entry::name);
    number = entry != entries.end() ? entry->value : bits_named(described, text_of(*value));
  }
  if (planned.form == UnrealEnum::Form::integer || planned.form == UnrealEnum::Form::bit_mask)
    return whole_literal(number);
  if (entry == entries.end() && number != 0) return unspellable("a number that has no enumerator");
  if (planned.form == UnrealEnum::Form::string) return text_literal(entry != entries.end() ? entry->name : "");
  return concat(planned.name, "::", entry != entries.end() ? entry->name : planned.entries[0].name);
}

Result<std::string> compiled_literal(const Type& type, const Value* value) {
  if (const unreal::EngineType* engine = unreal::engine_type_of(type)) return engine_expression(*engine, value);
  if (type.kind() == Type::Kind::boolean) return std::string(value != nullptr && *value == true ? "true" : "false");
  if (type.kind() == Type::Kind::string) return text_literal(value != nullptr ? text_of(*value) : "");
  const Value number = value != nullptr ? *value : 0;
  if (type.kind() == Type::Kind::real) return real_literal(number, type == type_of<float>());
  return whole_literal(number.get<std::int64_t>().value_or(0));
}

Result<std::string> expression_for(const Shape& shape, const Value* value, const UnrealPlan& plan);

/// Bytes are given in base64.
Value elements_in(const Value& list) {
  if (!list.is_string()) return list;
  Value numbers;
  for (const std::byte one : from_value<std::vector<std::byte>>(list).value_or(std::vector<std::byte>())) {
    numbers.push_back(std::to_integer<int>(one));
  }
  return numbers;
}

Result<std::string> list_expression(const Shape& list, const Value* value, const UnrealPlan& plan) {
  const Value elements = value != nullptr ? elements_in(*value) : Value();
  const bool is_tuple = list.kind == Shape::Kind::tuple;
  const std::size_t length = is_tuple ? list.parts.size() : std::max(list.count, elements.size());
  std::string text;
  for (std::size_t i = 0; i < length; ++i) {
    const Result<std::string> one =
        expression_for(*list.parts[is_tuple ? i : 0], i < elements.size() ? &elements[i] : nullptr, plan);
    if (!one) return one;
    text += concat(i == 0 ? "" : ", ", *one);
  }
  return concat("{", text, "}");
}

Result<std::string> map_expression(const Shape& map, const Value& value, bool has_numbers, const UnrealPlan& plan) {
  std::string text;
  for (const auto [key, element] : value.members()) {
    const Result<std::string> name =
        has_numbers ? whole_literal(from_json<std::int64_t>(key).value_or(0)) : text_literal(key);
    const Result<std::string> one = name ? expression_for(*map.parts[0], &element, plan) : name;
    if (!one) return one;
    text += concat(text.empty() ? "{" : ", {", *name, ", ", *one, "}");
  }
  return concat("{", text, "}");
}

bool has_number_keys(const Shape& shape) {
  return shape.kind == Shape::Kind::checked && std::ranges::any_of(shape.rules, [](const Rule& rule) {
           return rule.keyword->word == Word::property_names && (*rule.argument)["pattern"] == integer_pattern;
         });
}

Result<std::string> expression_for(const Shape& shape, const Value* value, const UnrealPlan& plan) {
  const Shape& bare = unchecked(shape);
  switch (bare.kind) {
    case Shape::Kind::compiled: return compiled_literal(*bare.type, value);
    case Shape::Kind::enumeration: return enumerator_literal(*bare.enumeration, value, plan);
    case Shape::Kind::map:
      return map_expression(bare, value != nullptr ? *value : Value(), has_number_keys(shape), plan);
    case Shape::Kind::list:
    case Shape::Kind::fixed_array:
    case Shape::Kind::tuple: return list_expression(bare, value, plan);
    case Shape::Kind::record:
      if (value == nullptr || value->empty()) return plan.struct_names.at(bare.of) + "()";
      return unspellable("a map of structs");
    default: return value == nullptr || value->is_null() ? Result<std::string>("nullptr") : unspellable("an object");
  }
}

/// A USTRUCT is no aggregate, so its members are set one by one.
bool needs_statements(const Shape& shape, const Value& value) {
  const Shape& bare = unchecked(shape);
  if (bare.kind == Shape::Kind::record) return !value.empty();
  return value.is_array() && !value.empty() && unchecked(*bare.parts[0]).kind == Shape::Kind::record;
}

}  // namespace

Result<std::string> wide_literal(std::string_view text) {
  std::string literal = "\"";
  while (!text.empty()) {
    const char32_t c = take_code_point(text);
    if (c == 0 || c == invalid_code_point) return unspellable("a text that holds a NUL");
    // Two question marks could start a trigraph.
    if (c == '"' || c == '\\' || (c == '?' && literal.back() == '?')) literal += '\\';
    if (c >= ' ' && c <= '~') {
      literal += static_cast<char>(c);
    } else if (c == '\n' || c == '\t') {
      literal += c == '\n' ? "\\n" : "\\t";
    } else if (c < 0x80) {
      literal += concat('\\', unsigned{c} / 64, unsigned{c} / 8 % 8, unsigned{c} % 8);
    } else {
      literal += c > 0xFFFF ? "\\U" : "\\u";
      for (int shift = c > 0xFFFF ? 28 : 12; shift >= 0; shift -= 4) literal += "0123456789ABCDEF"[(c >> shift) & 15];
    }
  }
  return literal + '"';
}

Result<std::string> real_literal(const Value& number, bool is_single) {
  const Result<Value> real =
      is_single ? to_value(from_value<float>(number).value_or(0)) : to_value(from_value<double>(number).value_or(0));
  const std::string text = to_json(*real).value_or("\"");
  if (text.starts_with('"')) return unspellable("a number that Unreal's JSON cannot hold");
  return concat(text, text.find_first_of(".eE") == std::string::npos ? ".0" : "", is_single ? "f" : "");
}

Result<void> add_assignments(const std::string& target, const Shape& shape, const Value& value, const UnrealPlan& plan,
                             std::vector<std::string>& statements) {
  const Shape& bare = unchecked(shape);
  if (bare.kind == Shape::Kind::record) {
    for (const auto [key, part] : value.members()) {
      const Member* member = declared_member(*bare.of, key);
      const std::optional<std::string> name = member != nullptr ? property_name_of(*member, plan) : std::nullopt;
      if (!name || !unreal_type_of(value_shape_of(*member), *member->node, plan))
        return unspellable(concat("the key ", in_quotes(key)));
      const Result<void> added =
          add_assignments(concat(target, ".", *name), value_shape_of(*member), part, plan, statements);
      if (!added) return added;
    }
    return {};
  }
  const bool has_structs = needs_statements(shape, value);
  const Result<std::string> whole = has_structs ? "{}" : expression_for(shape, &value, plan);
  if (!whole) return whole.error();
  statements.push_back(concat(target, " = ", *whole, ";"));
  if (!has_structs) return {};
  statements.push_back(concat(target, ".SetNum(", value.size(), ");"));
  for (std::size_t i = 0; i < value.size(); ++i) {
    const Result<void> added = add_assignments(concat(target, "[", i, "]"), *bare.parts[0], value[i], plan, statements);
    if (!added) return added;
  }
  return {};
}

Result<UnrealDefault> unreal_default_of(const std::string& name, const Shape& shape, const Value* value,
                                        const UnrealPlan& plan) {
  UnrealDefault made;
  if (value != nullptr && needs_statements(shape, *value)) {
    const Result<void> added = add_assignments(name, shape, *value, plan, made.statements);
    return added ? Result<UnrealDefault>(std::move(made)) : added.error();
  }
  const Result<std::string> text = expression_for(shape, value, plan);
  if (!text) return text.error();
  const bool is_needless = *text == "{}" || *text == "TEXT(\"\")" ||
                           (text->ends_with("()") && text->find_first_of(":(") == text->size() - 2);
  if (!is_needless) made.initialiser = *text;
  return made;
}

}  // namespace waybill::schema
