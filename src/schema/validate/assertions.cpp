#include "schema/validate/assertions.hpp"

#include <algorithm>
#include <cmath>

#include "schema/validate/validator.hpp"
#include "value/describe.hpp"

namespace waybill::schema {
namespace {

double real_of(const Value& number) { return number.get<double>().value_or(NAN); }

bool is_multiple(const Value& value, const Value& step) {
  if (value.is_integer() && step.is_integer()) {
    const std::uint64_t size =
        real_of(value) < 0 ? 0 - static_cast<std::uint64_t>(*value.get<std::int64_t>()) : *value.get<std::uint64_t>();
    return size % *step.get<std::uint64_t>() == 0;
  }
  // 0.3 is a multiple of 0.1, though neither is exact as a double.
  const double ratio = real_of(value) / real_of(step);
  return std::abs(ratio - std::round(ratio)) <= 1e-15 * std::abs(ratio);
}

Verdict test_number(const Rule& rule, const Value& value) {
  const Word word = rule.keyword->word;
  if (!value.is_number() || rule.argument->is_bool()) return {};
  const bool lower = word == Word::minimum || word == Word::exclusive_minimum;
  std::string_view complaint = "is not a multiple of ";
  if (word == Word::multiple_of) {
    if (is_multiple(value, *rule.argument)) return {};
  } else {
    const int margin = compare_numbers(value, *rule.argument) * (lower ? 1 : -1);
    const bool exclusive = word == Word::exclusive_minimum || word == Word::exclusive_maximum ||
                           (margin == 0 && (*rule.node)[lower ? "exclusiveMinimum" : "exclusiveMaximum"] == true);
    if (!std::isnan(real_of(value)) && margin >= (exclusive ? 1 : 0)) return {};
    complaint = exclusive ? "is not below " : "is above ";
    if (lower) complaint = exclusive ? "is not above " : "is below ";
  }
  return no(ErrorCode::out_of_range, describe(value), " ", complaint, describe(*rule.argument), ", the schema's ",
            rule.keyword->name);
}

Verdict test_size(const Rule& rule, const Value& value) {
  const Word word = rule.keyword->word;
  const bool of_text = word == Word::min_length || word == Word::max_length;
  const bool of_array = word == Word::min_items || word == Word::max_items;
  if (of_text ? !value.is_string() : value.kind() != (of_array ? Value::Kind::array : Value::Kind::object)) return {};
  const auto starts_character = [](char c) { return (static_cast<unsigned char>(c) & 0xC0U) != 0x80U; };
  const std::size_t size =
      of_text ? static_cast<std::size_t>(std::ranges::count_if(text_of(value), starts_character)) : value.size();
  const int order = compare_numbers(size, *rule.argument);
  if (rule.keyword->name.starts_with("min") ? order >= 0 : order <= 0) return {};
  const std::string_view unit = of_array ? " element" : " key";
  return no(ErrorCode::out_of_range, of_text ? describe(value) : "it", " has ", size, of_text ? " character" : unit,
            size == 1 ? "" : "s", ", and the schema's ", rule.keyword->name, " is ", describe(*rule.argument));
}

Verdict test_unique(const Value& array) {
  std::unordered_multimap<std::size_t, std::size_t> seen;
  for (std::size_t i = 0; i < array.elements().size(); ++i) {
    const std::size_t hash = hash_of_value(array[i]);
    for (auto [other, last] = seen.equal_range(hash); other != last; ++other) {
      if (array[other->second] != array[i]) continue;
      return no(ErrorCode::repeated_key, "elements ", other->second, " and ", i,
                " are equal, and the schema has uniqueItems");
    }
    seen.emplace(hash, i);
  }
  return {};
}

Verdict test_type(const Value& node, const Value& value) {
  const unsigned types = types_in(node);
  if ((types & types_of(value)) != 0) return {};
  std::vector<std::string_view> names;
  for (const std::string_view name : type_names) {
    if ((types & type_named(name)) != 0) names.push_back(name);
  }
  return no(ErrorCode::type_mismatch, "expected the type ", listed(names, "or"), ", found ", describe(value));
}

Verdict not_among(std::span<const Value> choices, const Value& value) {
  constexpr std::size_t most_shown = 12;
  std::string shown;
  for (const Value& choice : choices.first(std::min(choices.size(), most_shown))) {
    shown += concat(shown.empty() ? "" : ", ", describe(choice));
  }
  Verdict verdict = no(ErrorCode::unknown_enumerator, describe(value),
                       " is not what the schema allows: ", shown.empty() ? "nothing" : shown,
                       choices.size() > most_shown ? " and more" : "");
  verdict.stranger = choices.size() == 1;
  return verdict;
}

Verdict test_pattern(const Pattern* pattern, const Value& argument, const Value& value) {
  if (!value.is_string()) return {};
  if (pattern == nullptr) return {.unsure = true};
  if (pattern->is_found_in(text_of(value))) return {};
  return no(ErrorCode::type_mismatch, describe(value), " does not match the pattern ",
            printable(shortened(text_of(argument), 120)));
}

}  // namespace

Verdict test_required(const Value& keys, const Value& value) {
  for (const Value& key : keys.elements()) {
    if (value.is_object() && !value.contains(text_of(key))) {
      return no(ErrorCode::missing_key, "the schema requires the key ", describe(key));
    }
  }
  return {};
}

Verdict test_assertion(const Document& document, const Rule& rule, const Value& value) {
  const Value& argument = *rule.argument;
  const Word word = rule.keyword->word;
  switch (word) {
    case Word::unenforced: return {.unsure = true};
    case Word::nothing: return no(ErrorCode::type_mismatch, "the schema allows no value here");
    case Word::type: return test_type(*rule.node, value);
    case Word::constant: return argument == value ? Verdict() : not_among({&argument, 1}, value);
    case Word::enumeration: return document.lists(argument, value) ? Verdict() : not_among(argument.elements(), value);
    case Word::pattern: return test_pattern(document.pattern(text_of(argument)), argument, value);
    case Word::unique_items: return argument == true ? test_unique(value) : Verdict();
    case Word::required: return test_required(argument, value);
    default: return word <= Word::multiple_of ? test_number(rule, value) : test_size(rule, value);
  }
}

int compare_numbers(const Value& a, const Value& b) {
  const auto order = [](auto x, auto y) { return static_cast<int>(x > y) - static_cast<int>(x < y); };
  const double real = real_of(a);
  if (real != real_of(b) || !a.is_integer() || !b.is_integer()) return order(real, real_of(b));
  return real < 0 ? order(*a.get<std::int64_t>(), *b.get<std::int64_t>())
                  : order(*a.get<std::uint64_t>(), *b.get<std::uint64_t>());
}

}  // namespace waybill::schema
