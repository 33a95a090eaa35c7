// Decides what each class does with unknown keys, and which of its rules are left to be tested on whole objects.
//
// Such a test sees an object after it has been read. So that this is the object as it was given, the class keeps its
// unknown keys, and fills in no default that the rules could notice.
#include <algorithm>

#include "schema/load/model.hpp"
#include "text/text.hpp"

namespace waybill::schema {
namespace {

bool is_about_other_keys(const Rule& rule) {
  return rule.keyword->word == Word::additional_properties || rule.keyword->word == Word::unevaluated_properties;
}

Interest::Keys keys_of(const Value& properties) {
  Interest::Keys keys;
  for (const auto member : properties.members()) keys.insert(member.key);
  return keys;
}

/// Finds what rules could see of an object.
class Noticing {
 public:
  Noticing(Document& document, Interest& interest) : document_(&document), interest_(&interest) {}

  void follow(const Rule& first) {
    for (note(first); !waiting_.empty();) {
      const Value& node = *waiting_.back();
      waiting_.pop_back();
      if (!seen_.insert(&node).second) continue;
      for (const Rule& rule : rules_of(node)) note(rule);
    }
  }

 private:
  void note_keys(const Value& keys) {
    for (const Value& key : keys.elements()) interest_->keys.insert(text_of(key));
  }

  void note(const Rule& rule) {
    const Value& argument = *rule.argument;
    switch (rule.keyword->word) {
      case Word::constant:
      case Word::enumeration: interest_->all_values = true; break;
      case Word::min_properties:
      case Word::max_properties:
      case Word::property_names: interest_->all_keys = true; break;
      case Word::required: note_keys(argument); break;
      case Word::dependent:
        for (const auto [key, needs] : argument.members()) {
          interest_->keys.insert(key);
          needs.is_array() ? note_keys(needs) : waiting_.push_back(&needs);
        }
        break;
      case Word::properties: interest_->values.merge(keys_of(argument)); break;
      case Word::pattern_properties:
        for (const auto entry : argument.members()) {
          if (const Pattern* pattern = document_->pattern(entry.key)) interest_->patterns.push_back(pattern);
        }
        break;
      case Word::additional_properties:
      case Word::unevaluated_properties:
        if (!rules_of(argument).empty()) interest_->all_values_but.push_back(keys_of((*rule.node)["properties"]));
        break;
      case Word::reference:
        if (const Value* target = document_->target_of(*rule.node).node) return waiting_.push_back(target);
        document_->warn(argument, "a registered class is not enforced here; put its schema under $defs");
        break;
      case Word::all_of:
      case Word::any_of:
      case Word::one_of:
        for (const Value& part : argument.elements()) waiting_.push_back(&part);
        break;
      case Word::condition:
      case Word::negation:
        waiting_.insert(waiting_.end(), {&argument, &(*rule.node)["then"], &(*rule.node)["else"]});
        break;
      default: break;
    }
  }

  Document* document_;
  Interest* interest_;
  std::vector<const Value*> waiting_;
  std::unordered_set<const Value*> seen_;
};

bool has_registered_base(const Class& owner) {
  return owner.base != nullptr && (owner.base->existing != nullptr || has_registered_base(*owner.base));
}

bool base_keeps_unknown_keys(const Class& owner) {
  const Class* base = owner.base;
  if (base == nullptr) return false;
  if (base->existing != nullptr) return detail::class_info(*base->existing).catch_all.has_value();
  return base->keeps_unknown_keys || base_keeps_unknown_keys(*base);
}

/// The keys that `properties` names, in the class or its bases.
Interest::Keys declared_keys(const Class& owner) {
  Interest::Keys keys;
  for (const Class* at = &owner; at != nullptr; at = at->base) {
    for (const Value* body : at->bodies) keys.merge(keys_of((*body)["properties"]));
  }
  return keys;
}

class Ruling {
 public:
  explicit Ruling(Model& model) : model_(&model), document_(model.document.get()) {}

  void run() {
    for (Class& owner : model_->classes) decide(owner);
    for (const Shape& shape : model_->shapes) {
      if (shape.kind == Shape::Kind::checked && !std::ranges::all_of(shape.rules, is_shallow)) exact_.push_back(&shape);
    }
    keep_as_given();
    for (Class& owner : model_->classes) {
      // The reader would give an unknown key to the base, and not refuse it.
      owner.tested_whole = owner.tested_whole || (owner.refuses_unknown_keys && base_keeps_unknown_keys(owner));
    }
  }

 private:
  void decide(Class& owner) {
    if (owner.node == nullptr || !decided_.insert(&owner).second) return;
    if (owner.base != nullptr) inherit(owner, *owner.base);
    std::vector<Rule> about_other_keys;
    for (const Value* body : owner.bodies) {
      for (const Rule& rule : rules_of(*body)) {
        const bool lists_descendants = !owner.tag.empty() && discriminator_of(*body) == owner.tag &&
                                       (rule.keyword->word == Word::one_of || rule.keyword->word == Word::any_of);
        if (is_met_by_members(rule) || lists_descendants) continue;
        (is_about_other_keys(rule) ? about_other_keys : owner.rules).push_back(rule);
      }
    }
    Noticing noticing(*document_, owner.interest);
    for (const Rule& rule : owner.rules) noticing.follow(rule);
    owner.tested_whole = owner.tested_whole || !owner.rules.empty() || !owner.interest.values.empty();
    for (const Rule& rule : about_other_keys) decide_other_keys(owner, rule, about_other_keys.size() == 1);

    // A schema that says no more than "an object" takes any keys.
    const bool says_nothing = owner.bodies.size() == 1 && owner.base == nullptr &&
                              !owner.node->contains("properties") && !owner.has_descendants;
    const bool has_unknown_descendants = owner.tag.empty() && owner.node->contains("discriminator");
    const bool by_default = document_->keeps_unknown_keys(*owner.node) && !has_registered_base(owner);
    owner.keeps_unknown_keys = !owner.refuses_unknown_keys && (owner.keeps_unknown_keys || owner.tested_whole ||
                                                               says_nothing || has_unknown_descendants || by_default);
    if (owner.tested_whole) hide_defaults(owner);
  }

  void inherit(Class& owner, Class& base) {
    decide(base);
    owner.tested_whole = base.tested_whole;
    owner.refuses_unknown_keys = base.refuses_unknown_keys;
    Interest::Keys own = std::move(owner.interest.values);
    owner.interest = base.interest;
    owner.interest.values.merge(own);
    owner.tested_whole = owner.tested_whole || owner.interest.values.size() != base.interest.values.size();
    if (!base.refuses_unknown_keys || std::ranges::all_of(owner.members, &Member::inherited)) return;
    document_->warn(*owner.node, concat("that ", base.name, " takes no further keys is not enforced on those that ",
                                        owner.name, " adds; move the keyword here, as unevaluatedProperties"));
  }

  void decide_other_keys(Class& owner, const Rule& rule, bool is_alone) {
    if (rules_of(*rule.argument).empty()) {
      owner.keeps_unknown_keys = true;
      return;
    }
    const bool is_unevaluated = rule.keyword->word == Word::unevaluated_properties;
    const bool sees_all = is_unevaluated && rule.node == owner.node;
    Interest::Keys declared = sees_all ? declared_keys(owner) : keys_of((*rule.node)["properties"]);
    const auto is_declared = [&](const Member& member) { return declared.contains(member.key); };
    const bool sees_bases = sees_all || std::ranges::includes(declared, declared_keys(owner));
    const bool others_may_pass =
        is_unevaluated ? owner.tested_whole || !is_alone : rule.node->contains("patternProperties");
    const bool spares_bases = owner.named && !is_unevaluated && !base_keeps_unknown_keys(owner) && !owner.tested_whole;
    if (*rule.argument == false && !others_may_pass && std::ranges::all_of(owner.members, is_declared) &&
        (sees_bases || spares_bases)) {
      owner.refuses_unknown_keys = true;
      if (sees_bases) return;
      return document_->warn(
          *rule.argument, concat("the keyword \"additionalProperties\" is not enforced on the keys that ", owner.name,
                                 " inherits; write unevaluatedProperties"));
    }
    owner.tested_whole = true;
    owner.rules.push_back(rule);
    owner.interest.all_values_but.push_back(std::move(declared));
  }

  void hide_defaults(Class& owner) {
    const Interest& interest = owner.interest;
    for (Class* at = &owner; at != nullptr; at = at->base) {
      for (Member& member : at->members) {
        const bool is_examined = interest.examines(member.key);
        if (is_examined && member.shape != nullptr) exact_.push_back(member.shape);
        if (!member.required && (is_examined || interest.all_keys || interest.keys.contains(member.key))) {
          member.fallback = nullptr;
        }
      }
    }
  }

  /// Rules that look inside a value must find the classes in it as they were given.
  void keep_as_given() {
    std::unordered_set<const void*> seen;
    while (!exact_.empty()) {
      const Shape& shape = *exact_.back();
      exact_.pop_back();
      if (!shape.has_class || !seen.insert(&shape).second) continue;
      exact_.insert(exact_.end(), shape.parts.begin(), shape.parts.end());
      if (shape.of != nullptr && !shape.of->refuses_unknown_keys) shape.of->keeps_unknown_keys = true;
      for (Class* at = shape.of; at != nullptr && seen.insert(at).second; at = at->base) {
        for (Member& member : at->members) {
          if (!member.required) member.fallback = nullptr;
          if (member.shape != nullptr) exact_.push_back(member.shape);
        }
      }
    }
  }

  Model* model_;
  Document* document_;
  std::unordered_set<const Class*> decided_;
  std::vector<const Shape*> exact_;
};

}  // namespace

bool is_met_by_members(const Rule& rule) {
  const Word word = rule.keyword->word;
  return word == Word::type || word == Word::properties || word == Word::required || word == Word::reference ||
         word == Word::all_of || word == Word::unenforced;
}

bool is_shallow(const Rule& rule) {
  const Word word = rule.keyword->word;
  return word >= Word::minimum && word <= Word::required && word != Word::unique_items;
}

void decide_class_rules(Model& model) { Ruling(model).run(); }

}  // namespace waybill::schema
