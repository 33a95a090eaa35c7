#include "schema/validate/validator.hpp"

#include <algorithm>
#include <cmath>
#include <list>
#include <optional>

#include "core/path.hpp"
#include "text/text.hpp"
#include "value/describe.hpp"

namespace waybill::schema {
namespace {

/// Schemas that apply to one value, one inside another, take stack as well as the value's own levels do.
constexpr std::size_t schemas_a_level = 4;

struct Verdict {
  std::optional<Error> fault{};
  /// With no fault: whether a keyword that is not enforced might have found one.
  bool unsure = false;
  /// With one: whether it suggests that the value was meant for another schema.
  bool stranger = false;

  /// Requires `other` too. False once there is a fault.
  bool add(Verdict other) {
    other.unsure = other.unsure || unsure;
    *this = std::move(other);
    return !fault;
  }
};

template <class... Parts>
Verdict no(ErrorCode code, const Parts&... parts) {
  return {Error(code, concat(parts...))};
}

template <class Step>
Verdict within(Verdict verdict, Step step) {
  if (verdict.fault) verdict.fault = within_path(step(), *verdict.fault);
  return verdict;
}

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

Verdict test_pattern(const Value& pattern, const Value& value) {
  if (pattern != non_finite_pattern && pattern != integer_pattern) return {.unsure = true};
  const std::string_view text = text_of(value).substr(text_of(value).starts_with('-') ? 1 : 0);
  const bool matches = pattern == integer_pattern ? !text.empty() && std::ranges::all_of(text, is_digit)
                                                  : value == "NaN" || text == "Infinity";
  if (matches || !value.is_string()) return {};
  return no(ErrorCode::type_mismatch, describe(value), " does not match the pattern ", text_of(pattern));
}

Verdict test_required(const Value& keys, const Value& value) {
  for (const Value& key : keys.elements()) {
    if (value.is_object() && !value.contains(text_of(key))) {
      return no(ErrorCode::missing_key, "the schema requires the key ", describe(key));
    }
  }
  return {};
}

class Validator {
 public:
  explicit Validator(const Document& document) : document_(&document) {}

  Verdict test(const Value& node, const Value& value) {
    if (node == false) return no(ErrorCode::type_mismatch, "the schema allows no value here");
    if (value.is_null() && node["nullable"] == true) return {};
    if (depth_ / schemas_a_level > document_->max_depth()) {
      return no(ErrorCode::limit, "it is nested too deeply to check (limit: max_depth, ", document_->max_depth(), ")");
    }
    ++depth_;
    Verdict verdict = test(rules_of(node), value);
    --depth_;
    return verdict;
  }

  Verdict test(std::span<const Rule> rules, const Value& value) {
    Verdict verdict;
    for (const Rule& rule : rules) {
      if (!verdict.add(rule.keyword->word < Word::items ? test_itself(rule, value) : apply(rule, value))) break;
    }
    return verdict;
  }

 private:
  Verdict test_itself(const Rule& rule, const Value& value) {
    const Value& argument = *rule.argument;
    const Word word = rule.keyword->word;
    switch (word) {
      case Word::unenforced: return test_pattern(argument, value);
      case Word::type: return test_type(*rule.node, value);
      case Word::constant: return argument == value ? Verdict() : not_among({&argument, 1}, value);
      case Word::enumeration:
        return document_->lists(argument, value) ? Verdict() : not_among(argument.elements(), value);
      case Word::unique_items: return argument == true ? test_unique(value) : Verdict();
      case Word::property_names: return test_keys(argument, value);
      case Word::required: return test_required(argument, value);
      case Word::dependent: return test_dependent(argument, value);
      default: return word <= Word::multiple_of ? test_number(rule, value) : test_size(rule, value);
    }
  }

  Verdict apply(const Rule& rule, const Value& value) {
    switch (rule.keyword->word) {
      case Word::contains: return test_contains(*rule.node, value);
      case Word::properties:
      case Word::additional_properties: return test_members(rule, value);
      case Word::unevaluated_properties: return {.unsure = true};
      case Word::reference: return test_target(*rule.node, value);
      case Word::all_of: return test_all(*rule.argument, value);
      case Word::any_of:
      case Word::one_of: return test_alternatives(rule, value);
      case Word::negation:
      case Word::condition: return test_condition(rule, value);
      default: return test_elements(rule, value);
    }
  }

  Verdict test_keys(const Value& node, const Value& object) {
    Verdict verdict;
    for (const auto member : object.members()) {
      if (!verdict.add(within(test(node, keys_.emplace_back(member.key)), [&] { return key_step(member.key); }))) break;
    }
    return verdict;
  }

  Verdict test_dependent(const Value& dependencies, const Value& object) {
    Verdict verdict;
    for (const auto [key, needs] : dependencies.members()) {
      if (object.contains(key) && !verdict.add(needs.is_array() ? test_required(needs, object) : test(needs, object)))
        break;
    }
    return verdict;
  }

  Verdict test_elements(const Rule& rule, const Value& array) {
    const Value& argument = *rule.argument;
    const Value& leading = (*rule.node)[rule.keyword->word == Word::additional_items ? "items" : "prefixItems"];
    if (rule.keyword->word == Word::additional_items && !leading.is_array()) return {};
    const std::size_t end = std::min(array.elements().size(), argument.is_array() ? argument.size() : array.size());
    Verdict verdict;
    for (std::size_t i = argument.is_array() ? 0 : leading.size(); i < end; ++i) {
      const Value& node = argument.is_array() ? argument[i] : argument;
      if (!verdict.add(within(test(node, array[i]), [i] { return index_step(i); }))) break;
    }
    return verdict;
  }

  Verdict test_contains(const Value& node, const Value& array) {
    if (!array.is_array()) return {};
    std::size_t sure = 0;
    std::size_t possible = 0;
    for (const Value& element : array.elements()) {
      const Verdict one = test(node["contains"], element);
      possible += one.fault ? 0 : 1;
      sure += one.fault || one.unsure ? 0 : 1;
    }
    const bool too_few = possible < (node.contains("minContains") ? count_of(node["minContains"]) : 1);
    const bool too_many = node.contains("maxContains") && sure > count_of(node["maxContains"]);
    if (!too_few && !too_many) return {.unsure = sure != possible};
    return no(ErrorCode::out_of_range, too_few ? "too few" : "too many", " elements fit the schema's \"contains\"");
  }

  Verdict test_members(const Rule& rule, const Value& object) {
    const bool of_others = rule.keyword->word == Word::additional_properties;
    if (of_others && rule.node->contains("patternProperties")) return {.unsure = true};
    const Value& properties = (*rule.node)["properties"];
    Verdict verdict;
    for (const auto member : object.members()) {
      const Value* named = properties.find(member.key);
      if ((named == nullptr) != of_others) continue;
      Verdict one = of_others && *rule.argument == false
                        ? no(ErrorCode::unknown_key, "the schema does not allow the key ", in_quotes(member.key))
                        : test(of_others ? *rule.argument : *named, member.value);
      // A wrong tag says more than whatever else is wrong.
      if (!verdict.fault || (one.stranger && !verdict.stranger)) {
        verdict.add(within(std::move(one), [&] { return key_step(member.key); }));
      }
    }
    return verdict;
  }

  // Without remembering, alternatives that share a definition would take time exponential in the value's depth.
  Verdict test_target(const Value& node, const Value& value) {
    const Value* target = document_->target_of(node).node;
    if (target == nullptr) return {.unsure = true};
    const auto [known, added] = verdicts_.try_emplace({target, &value});
    if (added) known->second = test(*target, value);
    return known->second;
  }

  Verdict test_all(const Value& nodes, const Value& value) {
    Verdict verdict;
    for (const Value& node : nodes.elements()) {
      if (!verdict.add(test(node, value))) break;
    }
    return verdict;
  }

  Verdict test_alternatives(const Rule& rule, const Value& value) {
    std::size_t sure = 0;
    bool unsure = false;
    std::vector<Error> near;
    for (const Value& node : rule.argument->elements()) {
      const Verdict one = test(node, value);
      sure += one.fault || one.unsure ? 0 : 1;
      unsure = unsure || (!one.fault && one.unsure);
      if (sure != 0 && rule.keyword->word == Word::any_of) return {};
      const bool other_type = one.fault && one.fault->code() == ErrorCode::type_mismatch && one.fault->path().empty();
      if (one.fault && !one.stranger && !other_type) near.push_back(*one.fault);
    }
    if (sure > 1)
      return no(ErrorCode::ambiguous, describe(value), " fits ", sure, " alternatives of the schema's oneOf");
    if (sure == 1 || unsure) return {.unsure = unsure};
    if (near.size() == 1) return {near.front()};
    return no(ErrorCode::type_mismatch, describe(value), " fits no alternative of the schema's ", rule.keyword->name,
              near.empty() ? "" : concat(" (the first that comes near: ", shortened(near.front().message(), 300), ")"));
  }

  Verdict test_condition(const Rule& rule, const Value& value) {
    Verdict condition = test(*rule.argument, value);
    if (!condition.fault && condition.unsure) return condition;
    if (rule.keyword->word == Word::condition) return test((*rule.node)[condition.fault ? "else" : "then"], value);
    if (condition.fault) return {};
    return no(ErrorCode::type_mismatch, describe(value), " is what the schema's \"not\" forbids");
  }

  const Document* document_;
  std::size_t depth_ = 0;
  std::map<std::pair<const Value*, const Value*>, Verdict> verdicts_;
  /// Verdicts are remembered by address, so no two keys may have the same.
  std::list<Value> keys_;
};

Result<void> result_of(const Verdict& verdict) { return verdict.fault ? Result<void>(*verdict.fault) : Result<void>(); }

}  // namespace

int compare_numbers(const Value& a, const Value& b) {
  const auto order = [](auto x, auto y) { return static_cast<int>(x > y) - static_cast<int>(x < y); };
  const double real = real_of(a);
  if (real != real_of(b) || !a.is_integer() || !b.is_integer()) return order(real, real_of(b));
  return real < 0 ? order(*a.get<std::int64_t>(), *b.get<std::int64_t>())
                  : order(*a.get<std::uint64_t>(), *b.get<std::uint64_t>());
}

Result<void> validate(const Document& document, std::span<const Rule> rules, const Value& value) {
  return result_of(Validator(document).test(rules, value));
}

Result<void> validate(const Document& document, const Value& node, const Value& value) {
  return result_of(Validator(document).test(node, value));
}

}  // namespace waybill::schema
