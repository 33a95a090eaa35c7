#include "schema/validate/validator.hpp"

#include <algorithm>
#include <list>
#include <map>

#include "core/path.hpp"
#include "schema/validate/assertions.hpp"
#include "value/describe.hpp"

namespace waybill::schema {
namespace {

/// Schemas that apply to one value, one inside another, take stack as well as the value's own levels do.
constexpr std::size_t schemas_a_level = 4;

template <class Step>
Verdict within(Verdict verdict, Step step) {
  if (verdict.fault) verdict.fault = within_path(step(), *verdict.fault);
  return verdict;
}

/// Which members or elements of a value some schema has spoken of, by position.
struct Evaluated {
  std::vector<bool> marks;
  std::unordered_set<const Value*> schemas{};
  bool unsure = false;

  void mark_first(std::size_t count) { std::fill_n(marks.begin(), std::min(count, marks.size()), true); }
};

class Validator {
 public:
  explicit Validator(const Document& document, const Trusted* trusted = nullptr)
      : document_(&document), trusted_(trusted) {}

  Verdict test(const Value& node, const Value& value) {
    if (trusted_ != nullptr && node != false && trusted_->contains(&value)) return {};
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
      if (value.is_null() && (*rule.node)["nullable"] == true) continue;
      if (!verdict.add(apply(rule, value))) break;
    }
    return verdict;
  }

 private:
  Verdict apply(const Rule& rule, const Value& value) {
    switch (rule.keyword->word) {
      case Word::property_names: return test_keys(*rule.argument, value);
      case Word::dependent: return test_dependent(*rule.argument, value);
      case Word::items:
      case Word::prefix_items:
      case Word::additional_items: return test_elements(rule, value);
      case Word::contains: return test_contains(*rule.node, value);
      case Word::properties:
      case Word::pattern_properties:
      case Word::additional_properties: return test_members(rule, value);
      case Word::unevaluated_items:
      case Word::unevaluated_properties: return test_unevaluated(rule, value);
      case Word::reference: return test_target(*rule.node, value);
      case Word::all_of: return test_all(*rule.argument, value);
      case Word::any_of:
      case Word::one_of: return test_alternatives(rule, value);
      case Word::negation:
      case Word::condition: return test_condition(rule, value);
      default: return test_assertion(*document_, rule, value);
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

  Verdict test_member(const Value& node, std::string_view key, const Value& value) {
    return within(node == false ? no(ErrorCode::unknown_key, "the schema does not allow the key ", in_quotes(key))
                                : test(node, value),
                  [&] { return key_step(key); });
  }

  /// Whether `properties` or `patternProperties` speaks of the key. A pattern that is not enforced might.
  bool declares(const Value& node, std::string_view key, bool& unsure) const {
    return node["properties"].contains(key) ||
           std::ranges::any_of(node["patternProperties"].members(), [&](const auto& entry) {
             const Pattern* pattern = document_->pattern(entry.key);
             unsure = unsure || pattern == nullptr;
             return pattern == nullptr || pattern->is_found_in(key);
           });
  }

  Verdict test_by_patterns(const Value& schemas, std::string_view key, const Value& value) {
    Verdict verdict;
    for (const auto [text, node] : schemas.members()) {
      const Pattern* pattern = document_->pattern(text);
      verdict.unsure = verdict.unsure || pattern == nullptr;
      if (pattern != nullptr && pattern->is_found_in(key) && !verdict.add(test_member(node, key, value))) break;
    }
    return verdict;
  }

  Verdict test_members(const Rule& rule, const Value& object) {
    const Word word = rule.keyword->word;
    Verdict verdict;
    for (const auto [key, value] : object.members()) {
      Verdict one;
      if (word == Word::pattern_properties) {
        one = test_by_patterns(*rule.argument, key, value);
      } else if (word == Word::additional_properties) {
        if (!declares(*rule.node, key, one.unsure)) one = test_member(*rule.argument, key, value);
      } else if (const Value* named = rule.argument->find(key)) {
        one = test_member(*named, key, value);
      }
      // A wrong tag says more than whatever else is wrong.
      if (!verdict.fault || (one.stranger && !verdict.stranger)) verdict.add(std::move(one));
    }
    return verdict;
  }

  Verdict test_unevaluated(const Rule& rule, const Value& value) {
    if (rule.keyword->word == Word::unevaluated_items ? !value.is_array() : !value.is_object()) return {};
    Evaluated evaluated{std::vector<bool>(value.size())};
    for (std::vector<const Value*> waiting{rule.node}; !waiting.empty();) {
      const Value& node = *waiting.back();
      waiting.pop_back();
      if (!evaluated.schemas.insert(&node).second) continue;
      if (&node != rule.node && node.contains(rule.keyword->name)) return {.unsure = evaluated.unsure};
      mark_parts(node, value, evaluated);
      add_those_that_apply(node, value, evaluated, waiting);
    }
    if (evaluated.unsure) return {.unsure = true};
    Verdict verdict;
    for (std::size_t i = 0; i < value.elements().size(); ++i) {
      if (evaluated.marks[i]) continue;
      if (!verdict.add(within(test(*rule.argument, value[i]), [i] { return index_step(i); }))) break;
    }
    std::size_t position = 0;
    for (const auto member : value.members()) {
      if (!evaluated.marks[position++] && !verdict.add(test_member(*rule.argument, member.key, member.value))) break;
    }
    return verdict;
  }

  void mark_parts(const Value& node, const Value& value, Evaluated& evaluated) {
    std::size_t position = 0;
    for (const auto member : value.members()) {
      if (node.contains("additionalProperties") || declares(node, member.key, evaluated.unsure)) {
        evaluated.marks[position] = true;
      }
      ++position;
    }
    if (!value.is_array()) return;
    const bool is_tuple = node["items"].is_array();
    evaluated.mark_first(node[is_tuple ? "items" : "prefixItems"].size());
    if (node.contains(is_tuple ? "additionalItems" : "items")) evaluated.mark_first(value.size());
    for (std::size_t i = 0; node.contains("contains") && i < value.size(); ++i) {
      if (holds(node["contains"], value[i], evaluated)) evaluated.marks[i] = true;
    }
  }

  void add_those_that_apply(const Value& node, const Value& value, Evaluated& evaluated,
                            std::vector<const Value*>& schemas) {
    const Document::Target target = document_->target_of(node);
    if (target.node != nullptr) schemas.push_back(target.node);
    if (target.type != nullptr || node.contains("$dynamicRef") || node.contains("$recursiveRef"))
      evaluated.unsure = true;
    for (const std::string_view name : {"allOf", "anyOf", "oneOf"}) {
      for (const Value& part : node[name].elements()) {
        if (name == "allOf" || holds(part, value, evaluated)) schemas.push_back(&part);
      }
    }
    if (const Value* condition = node.find("if")) {
      const bool is_met = holds(*condition, value, evaluated);
      if (is_met) schemas.push_back(condition);
      schemas.push_back(&node[is_met ? "then" : "else"]);
    }
    for (const std::string_view name : {"dependentSchemas", "dependencies"}) {
      for (const auto dependency : node[name].members()) {
        if (value.contains(dependency.key)) schemas.push_back(&dependency.value);
      }
    }
  }

  bool holds(const Value& node, const Value& value, Evaluated& evaluated) {
    const Verdict verdict = test_once(node, value);
    evaluated.unsure = evaluated.unsure || (!verdict.fault && verdict.unsure);
    return !verdict.fault;
  }

  // Without remembering, alternatives that share a definition would take time exponential in the value's depth.
  Verdict test_once(const Value& node, const Value& value) {
    const auto [known, added] = verdicts_.try_emplace({&node, &value});
    if (added) known->second = test(node, value);
    return known->second;
  }

  Verdict test_target(const Value& node, const Value& value) {
    const Value* target = document_->target_of(node).node;
    return target != nullptr ? test_once(*target, value) : Verdict{.unsure = true};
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
      // A discriminator chooses among those that fit.
      if (sure != 0 && (rule.keyword->word == Word::any_of || rule.node->contains("discriminator"))) return {};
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
  const Trusted* trusted_;
  std::size_t depth_ = 0;
  std::map<std::pair<const Value*, const Value*>, Verdict> verdicts_;
  /// Verdicts are remembered by address, so no two keys may have the same.
  std::list<Value> keys_;
};

Result<void> result_of(const Verdict& verdict) { return verdict.fault ? Result<void>(*verdict.fault) : Result<void>(); }

}  // namespace

Result<void> validate(const Document& document, std::span<const Rule> rules, const Value& value) {
  return result_of(Validator(document).test(rules, value));
}

Result<void> validate(const Document& document, const Value& node, const Value& value, const Trusted* trusted) {
  return result_of(Validator(document, trusted).test(node, value));
}

}  // namespace waybill::schema
