// The properties of classes, and what else their schemas say of them.
#include <algorithm>

#include "schema/load/reading.hpp"
#include "schema/validate/validator.hpp"
#include "text/text.hpp"

namespace waybill::schema {
namespace {

bool is_untyped(const Shape& shape) {
  const Shape& inner = shape.kind == Shape::Kind::checked ? *shape.parts[0] : shape;
  return inner.type == &type_of<Value>();
}

/// The nearest class, from `owner` up, that says something of the member.
const Member* find_member(const Class* owner, std::string_view name) {
  for (; owner != nullptr; owner = owner->base) {
    const auto found = owner->by_name.find(name);
    if (found != owner->by_name.end()) return &owner->members[found->second];
  }
  return nullptr;
}

bool registered_base_has(const Class* owner, std::string_view key) {
  for (; owner != nullptr; owner = owner->base) {
    if (owner->existing != nullptr) return detail::class_info(*owner->existing).keys.exact(key) != NameIndex::none;
  }
  return false;
}

}  // namespace

void Reading::read_members(Class& owner) {
  if (std::exchange(owner.is_read, true)) return;
  if (owner.base != nullptr) read_members(*owner.base);
  for (const Value* body : owner.bodies) {
    for (const auto [key, node] : (*body)["properties"].members()) read_property(owner, key, node);
  }
  for (const Value* body : owner.bodies) {
    for (const Value& key : (*body)["required"].elements()) {
      bool added = false;
      Member& member = member_for(owner, text_of(key), key, added);
      if (added && !member.inherited) member.shape = &compiled(type_of<Value>());
      member.required = true;
    }
    read_class_rules(owner, *body);
  }
  owner.has_required =
      std::ranges::any_of(owner.members, &Member::required) || (owner.base != nullptr && owner.base->has_required);
  // A schema that says no more than "an object" takes any keys.
  const bool says_nothing = owner.node != nullptr && owner.bodies.size() == 1 && owner.base == nullptr &&
                            !owner.node->contains("properties") && !owner.has_descendants;
  owner.keeps_unknown_keys = owner.keeps_unknown_keys || (says_nothing && !owner.refuses_unknown_keys);
}

Member& Reading::member_for(Class& owner, std::string_view key, const Value& node, bool& added) {
  const auto [place, is_new] = owner.by_name.try_emplace(key, owner.members.size());
  added = is_new;
  if (!added) return owner.members[place->second];
  Member& member = owner.members.emplace_back(Member{key, &node});
  const Member* above = find_member(owner.base, key);
  // A descendant may have another key for its base's member.
  if (above == nullptr && member.name() != key) above = find_member(owner.base, member.name());
  if (above != nullptr && above->key != key && above->name() != member.name()) above = nullptr;
  member.inherited = above != nullptr || registered_base_has(owner.base, key);
  if (above != nullptr) member.shape = above->shape;
  if (member.name() != key && !(*owner.node)["properties"].contains(member.name())) {
    owner.by_name.try_emplace(member.name(), place->second);
  }
  return member;
}

void Reading::read_property(Class& owner, std::string_view key, const Value& node) {
  if (node == false) {
    document_->warn(node, concat("that ", owner.name, " must not have the key ", in_quotes(key),
                                 " is not enforced; it counts as an unknown key"));
    return;
  }
  bool added = false;
  Member& member = member_for(owner, key, node, added);
  if (member.inherited) {
    const Member* above = find_member(owner.base, key);
    if (member.name() == key || above != nullptr) narrow(member, node, above != nullptr ? above->node : nullptr);
  } else if (added) {
    member.shape = &shape_of(node, key);
  } else {
    const Value* further = &node;
    if (is_untyped(*member.shape)) {
      further = std::exchange(member.node, &node);
      member.shape = &shape_of(node, key);
    }
    narrow(member, *further, member.node);
    member.shape = &with_rules(*member.shape, std::exchange(member.rules, {}));
  }
  choose_fallback(member, node);
}

void Reading::narrow(Member& member, const Value& node, const Value* earlier) {
  for (const Rule& rule : rules_of(node)) {
    const bool repeats = earlier != nullptr && (*earlier)[rule.keyword->name] == *rule.argument;
    if (repeats || rule.keyword->word == Word::unenforced) continue;
    const bool is_simple = (types_in(node) & (array_type | object_type)) == 0 && rule.keyword->word < Word::items;
    if (member.shape != nullptr ? !member.shape->has_class : is_simple) {
      member.rules.push_back(rule);
    } else {
      document_->warn(*rule.argument,
                      concat("the keyword ", in_quotes(rule.keyword->name), " is not enforced here, since ",
                             in_quotes(member.key), " keeps the type that it was first given"));
    }
  }
}

void Reading::choose_fallback(Member& member, const Value& node) {
  const Value* fallback = nullptr;
  for (const Value* at = &node; at != nullptr && fallback == nullptr; at = document_->target_of(*at).node) {
    fallback = at->find("default");
    if (fallback == nullptr) fallback = at->find("const");
    if (fallback == nullptr && (*at)["enum"].size() == 1) fallback = &(*at)["enum"][0];
  }
  if (fallback == nullptr) {
    member.omitted = !member.inherited && node["x-optional"] == true;
    return;
  }
  // The reader judges one that holds a class, since only it knows of envelopes.
  const bool holds_class = member.shape == nullptr || member.shape->has_class;
  const Result<void> valid = holds_class ? Result<void>() : validate(*document_, node, *fallback);
  const bool can_be_null = member.shape == nullptr || member.shape->kind == Shape::Kind::optional ||
                           member.shape->kind == Shape::Kind::pointer || !holds_class;
  if (valid && (can_be_null || !fallback->is_null())) {
    member.fallback = fallback;
  } else if (fallback->is_null()) {
    // Tools write this for a key that may be absent.
    member.omitted = !member.inherited;
  } else {
    document_->warn(*fallback, concat("this default is not used: ", valid.error().message()));
    member.omitted = !member.inherited;
  }
}

void Reading::read_class_rules(Class& owner, const Value& body) {
  owner.keeps_unknown_keys = owner.keeps_unknown_keys || body.contains("discriminator");
  for (const Rule& rule : rules_of(body)) {
    const Word word = rule.keyword->word;
    const Value& argument = *rule.argument;
    if (word == Word::type && (types_in(body) & object_type) == 0) {
      fail(argument, concat(owner.name, " cannot be both an object and of this type"));
    } else if (word == Word::additional_properties || word == Word::unevaluated_properties) {
      const bool has_patterns = body.contains("patternProperties");
      if (has_patterns && argument != true) {
        document_->warn(argument, concat("the keyword ", in_quotes(rule.keyword->name),
                                         " is not enforced beside patternProperties"));
      }
      owner.refuses_unknown_keys = argument == false && !has_patterns;
      owner.keeps_unknown_keys = owner.keeps_unknown_keys || !owner.refuses_unknown_keys;
      if (!argument.empty() && !has_patterns) owner.unknown_values = &argument;
    } else if (word != Word::type && word != Word::properties && word != Word::required && word != Word::reference &&
               word != Word::all_of) {
      document_->warn(argument, concat("the keyword ", in_quotes(rule.keyword->name), " is not enforced on a class"));
      // These may speak of further keys, which must not be dropped.
      const bool adds_keys = word == Word::any_of || word == Word::one_of || word == Word::condition ||
                             word == Word::dependent || word == Word::unenforced || word == Word::property_names;
      owner.keeps_unknown_keys = owner.keeps_unknown_keys || adds_keys;
    }
  }
}

}  // namespace waybill::schema
