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

/// Whether the keyword's meaning depends on others beside it.
bool has_partners(const Rule& rule) {
  const Word word = rule.keyword->word;
  return word >= Word::items && word != Word::reference && (word != Word::items || rule.node->contains("prefixItems"));
}

}  // namespace

void Reading::read_members(Class& owner) {
  if (std::exchange(owner.is_read, true)) return;
  if (owner.base != nullptr) read_members(*owner.base);
  for (const Value* body : owner.bodies) {
    for (const auto [key, node] : (*body)["properties"].members()) {
      if (owner.tag.empty() || key != owner.tag) read_property(owner, key, node);
    }
  }
  for (const Value* body : owner.bodies) {
    for (const Value& key : (*body)["required"].elements()) {
      if (!owner.tag.empty() && key == owner.tag) continue;
      bool added = false;
      Member& member = member_for(owner, text_of(key), key, added);
      if (added && !member.inherited) member.shape = &compiled(type_of<Value>());
      member.required = true;
    }
    if (body->contains("type") && (types_in(*body) & object_type) == 0) {
      fail((*body)["type"], concat(owner.name, " cannot be both an object and of this type"));
    }
  }
  for (const Value* body : owner.bodies) {
    for (const auto [key, node] : (*body)["properties"].members()) drop_defaults_against(owner, key, node);
  }
}

// A default that one schema of a property gives may break another, such as a descendant's.
void Reading::drop_defaults_against(Class& owner, std::string_view key, const Value& node) {
  for (Class* at = &owner; at != nullptr && at->existing == nullptr; at = at->base) {
    const auto found = at->by_name.find(key);
    Member* member = found != at->by_name.end() ? &at->members[found->second] : nullptr;
    if (member == nullptr || member->fallback == nullptr) continue;
    const bool is_judged = member->shape == nullptr || member->shape->has_class;
    const Result<void> valid = is_judged ? Result<void>() : validate(*document_, node, *member->fallback);
    if (valid) return;
    if (!member->is_constant) {
      document_->warn(*member->fallback,
                      concat("this default is not used, since for ", owner.name, " ", valid.error().reason()));
    }
    member->fallback = nullptr;
  }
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
    owner.interest.values.insert(key);
    return;
  }
  bool added = false;
  Member& member = member_for(owner, key, node, added);
  if (member.inherited) {
    const Member* above = find_member(owner.base, key);
    if (member.name() == key || above != nullptr) narrow(owner, member, node, above != nullptr ? above->node : nullptr);
  } else if (added) {
    member.shape = &shape_of(node, key);
  } else {
    const Value* further = &node;
    if (is_untyped(*member.shape)) {
      further = std::exchange(member.node, &node);
      member.shape = &shape_of(node, key);
    }
    narrow(owner, member, *further, member.node);
    if (!member.rules.empty()) member.shape = with_rules(*member.shape, std::exchange(member.rules, {}));
  }
  choose_fallback(member, node);
}

void Reading::narrow(Class& owner, Member& member, const Value& node, const Value* earlier) {
  if (earlier != nullptr && &likeness_.first_like(*earlier) == &likeness_.first_like(node)) return;
  for (const Rule& rule : rules_of(node)) {
    const Word word = rule.keyword->word;
    const Value* before = earlier != nullptr ? earlier->find(rule.keyword->name) : nullptr;
    const bool repeats = before != nullptr && *before == *rule.argument && !has_partners(rule);
    if (repeats || word == Word::unenforced) continue;
    const bool is_simple = (types_in(node) & (array_type | object_type)) == 0 && word < Word::items;
    if (member.shape != nullptr ? !member.shape->has_class : is_simple) {
      member.rules.push_back(rule);
    } else if (member.shape != nullptr && !member.shape->is_opaque) {
      const bool is_implied = word == Word::type && (member.shape->json_types & ~types_in(node)) == 0;
      if (!is_implied) owner.interest.values.insert(member.key);
    } else {
      document_->warn(*rule.argument,
                      concat("the keyword ", in_quotes(rule.keyword->name), " is not enforced here, since ",
                             in_quotes(member.key), " keeps the type that it was first given"));
    }
  }
}

void Reading::choose_fallback(Member& member, const Value& node) {
  const Value* fallback = nullptr;
  const Value* constant = nullptr;
  for (const Value* at = &node; at != nullptr && fallback == nullptr; at = document_->target_of(*at).node) {
    fallback = at->find("default");
    if (constant == nullptr) constant = (*at)["enum"].size() == 1 ? &(*at)["enum"][0] : at->find("const");
  }
  const bool is_constant = fallback == nullptr;
  if (is_constant) fallback = constant;
  // Not every reader knows `nullable`, and none minds an absent key.
  if (fallback == nullptr || (fallback->is_null() && node["nullable"] == true)) return;
  // The reader judges one that holds a class, since it takes envelopes and a part of an object.
  const bool is_standard = document_->keeps_unknown_keys(node);
  const bool holds_class = member.shape == nullptr || (is_standard ? member.shape->is_opaque : member.shape->has_class);
  const Result<void> valid = holds_class ? Result<void>() : validate(*document_, node, *fallback);
  const bool can_be_null = !holds_class || member.shape == nullptr || (member.shape->json_types & null_type) != 0;
  if (valid && (can_be_null || !fallback->is_null())) {
    member.is_constant = is_constant && (member.fallback == nullptr || member.is_constant);
    member.fallback = fallback;
  } else if (!fallback->is_null() && !is_constant) {
    // Tools write null for a key that may be absent.
    document_->warn(*fallback, concat("this default is not used: ", valid.error().message()));
  }
}

}  // namespace waybill::schema
