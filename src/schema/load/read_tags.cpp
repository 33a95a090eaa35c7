// Finds the classes that one of their keys tells apart: by a discriminator, or by a different `const` in each
// alternative of a union. Where writing a class's one name back could change a value, the key stays an ordinary one.
#include <algorithm>

#include "schema/load/reading.hpp"
#include "schema/validate/validator.hpp"

namespace waybill::schema {
namespace {

/// The schema, and all that it includes through `$ref` and `allOf`.
std::vector<const Value*> parts_of(const Document& document, const Value& node) {
  std::vector<const Value*> parts{&node};
  std::unordered_set<const Value*> seen{&node};
  const auto add = [&](const Value* part) {
    if (part != nullptr && seen.insert(part).second) parts.push_back(part);
  };
  for (std::size_t next = 0; next < parts.size();) {
    const Value& part = *parts[next++];
    add(document.target_of(part).node);
    for (const Value& inner : part["allOf"].elements()) add(&inner);
  }
  return parts;
}

/// The one string that the key can have, or nothing.
std::string_view constant_of(const Document& document, const Value& node, std::string_view key) {
  for (const Value* body : parts_of(document, node)) {
    for (const Value* part : parts_of(document, (*body)["properties"][key])) {
      const Value& only = (*part)["enum"].size() == 1 ? (*part)["enum"][0] : (*part)["const"];
      if (only.is_string()) return text_of(only);
    }
  }
  return {};
}

bool is_required(const Document& document, const Value& node, std::string_view key) {
  return std::ranges::any_of(parts_of(document, node), [&](const Value* body) {
    const std::span<const Value> keys = (*body)["required"].elements();
    return std::ranges::find(keys, key, text_of) != keys.end();
  });
}

/// A key that all the classes require, each with a constant of its own.
std::string_view telling_key(const Document& document, std::span<const Value* const> classes) {
  for (const Value* body : parts_of(document, *classes.front())) {
    for (const auto property : (*body)["properties"].members()) {
      std::unordered_set<std::string_view, InputHash> values;
      const auto tells = [&](const Value* node) {
        const std::string_view value = constant_of(document, *node, property.key);
        return !value.empty() && values.insert(value).second && is_required(document, *node, property.key);
      };
      if (std::ranges::all_of(classes, tells)) return property.key;
    }
  }
  return {};
}

/// The class itself, or else its highest base that speaks of the key.
Class& top_for(Class& owner, std::string_view key) {
  Class* top = &owner;
  for (Class* above = owner.base; above != nullptr; above = above->base) {
    const auto declares = [&](const Value* body) {
      return (*body)["properties"].contains(key) || discriminator_of(*body) == key;
    };
    if (std::ranges::any_of(above->bodies, declares)) top = above;
  }
  return *top;
}

const Value& alternatives_of(const Value& node) { return node[node.contains("anyOf") ? "anyOf" : "oneOf"]; }

}  // namespace

/// Names for some families of classes, all of which are given or none.
class Reading::Tagging {
 public:
  /// `stating` is the schema that has the discriminator, if there is one.
  Tagging(Reading& reading, std::string_view key, const Value* stating)
      : document_(reading.document_), key_(key), has_discriminator_(stating != nullptr) {
    if (stating == nullptr) return;
    for (const auto [value, reference] : (*stating)["discriminator"]["mapping"].members()) {
      const Value* node = document_->target_of(reference).node;
      const auto known = reading.classes_.find(node != nullptr ? reading.class_behind(*node).node : nullptr);
      is_possible_ = is_possible_ && known != reading.classes_.end() && mapped_.emplace(known->second, value).second;
    }
  }

  void add_family_of(Class& owner) {
    if (!owner.tag.empty()) return add(owner);
    Class& top = top_for(owner, key_);
    if (added_.contains(&top)) return;
    for (std::vector<Class*> waiting{&top}; !waiting.empty();) {
      Class& next = *waiting.back();
      waiting.pop_back();
      add(next);
      waiting.insert(waiting.end(), next.derived.begin(), next.derived.end());
    }
  }

  bool give() {
    if (!is_possible_) return false;
    for (const Planned& one : planned_) {
      one.owner->tag = key_;
      one.owner->tag_value = one.value;
      one.owner->is_abstract = one.is_abstract;
      one.owner->has_descendants = !one.owner->derived.empty();
    }
    return true;
  }

 private:
  struct Planned {
    Class* owner;
    std::string_view value;
    bool is_abstract;
  };

  [[nodiscard]] bool allows(const Class& owner, std::string_view value) const {
    return std::ranges::all_of(parts_of(*document_, *owner.node), [&](const Value* body) {
      return static_cast<bool>(validate(*document_, (*body)["properties"][key_], value));
    });
  }

  void add(Class& owner) {
    if (!added_.insert(&owner).second) return;
    if (owner.node == nullptr || (owner.tag.empty() ? owner.is_compiled() : owner.tag != key_)) {
      is_possible_ = false;
      return;
    }
    const auto mapped = mapped_.find(&owner);
    std::string_view value = owner.tag.empty() ? constant_of(*document_, *owner.node, key_) : owner.tag_value;
    if (value.empty() && mapped != mapped_.end()) value = mapped->second;
    if (value.empty() && has_discriminator_ && owner.named) value = owner.name;
    if (mapped != mapped_.end() && mapped->second != value) is_possible_ = false;
    const bool lists_descendants = discriminator_of(*owner.node) == key_ && !alternatives_of(*owner.node).empty();
    const bool is_abstract = value.empty() || !allows(owner, value) || (lists_descendants && !owner.derived.empty());
    if (value.empty()) value = owner.name;
    is_possible_ = is_possible_ && (!is_abstract || !owner.derived.empty()) && values_.insert(value).second;
    if (owner.tag.empty()) planned_.push_back({&owner, value, is_abstract});
  }

  const Document* document_;
  std::string_view key_;
  bool has_discriminator_;
  bool is_possible_ = true;
  std::unordered_map<const Class*, std::string_view> mapped_;
  std::unordered_set<const Class*> added_;
  std::unordered_set<std::string_view, InputHash> values_;
  std::vector<Planned> planned_;
};

void Reading::find_tags() {
  for (Class& owner : model_->classes) {
    const Class* compiled = &owner;
    while (compiled != nullptr && !compiled->is_compiled()) compiled = compiled->base;
    if (compiled == nullptr || owner.node == nullptr) continue;
    owner.tag = detail::class_info(*compiled->existing).tag;
    if (owner.tag.empty()) continue;
    const std::string_view constant = constant_of(*document_, *owner.node, owner.tag);
    owner.tag_value = constant.empty() || compiled == &owner ? std::string_view(owner.name) : constant;
  }
  for (std::size_t next = 0; next < model_->classes.size();) tag_hierarchy(model_->classes[next++]);
  for (const Value* node : document_->nodes()) {
    const bool is_ours = node->contains("x-pointer") || node->contains("x-variant");
    if (!alternatives_of(*node).empty() && !is_ours && !is_class(*node)) tag_union(*node);
  }
}

void Reading::tag_hierarchy(Class& owner) {
  const auto stating =
      std::ranges::find_if(owner.bodies, [](const Value* body) { return !discriminator_of(*body).empty(); });
  if (stating == owner.bodies.end() || !owner.tag.empty()) return;
  const std::string_view key = discriminator_of(**stating);
  if (owner.derived.empty() && constant_of(*document_, *owner.node, key).empty()) return;
  for (const Value& alternative : alternatives_of(**stating).elements()) {
    const auto known = classes_.find(class_behind(alternative).node);
    const Class* above = known != classes_.end() ? known->second : nullptr;
    while (above != nullptr && above != &owner) above = above->base;
    if (above == nullptr) return;
  }
  Tagging tagging(*this, key, *stating);
  tagging.add_family_of(owner);
  tagging.give();
}

std::vector<const Value*> Reading::flattened(const Value& node) {
  std::vector<const Value*> alternatives;
  std::unordered_set<const Value*> seen;
  for (std::vector<const Value*> waiting{&node}; !waiting.empty();) {
    const Value& next = *waiting.back();
    waiting.pop_back();
    const Value& meant = meaning_of(next);
    if (!seen.insert(&meant).second) return {};
    const std::vector<Rule> rules = rules_of(meant);
    const auto says_more = [](const Rule& rule) { return *rule.argument != "object"; };
    const bool is_union = !alternatives_of(meant).empty() && std::ranges::count_if(rules, says_more) == 1 &&
                          !meant.contains("x-pointer") && !meant.contains("x-variant");
    if (&next != &node && !is_union) {
      alternatives.push_back(&next);
      continue;
    }
    const std::span<const Value> inner = alternatives_of(&next == &node ? node : meant).elements();
    for (std::size_t i = inner.size(); i-- > 0;) waiting.push_back(&inner[i]);
  }
  return alternatives;
}

void Reading::tag_union(const Value& node) {
  std::vector<const Value*> alternatives = flattened(node);
  std::vector<const Value*> classes;
  for (const Value* alternative : alternatives) {
    const Document::Target behind = class_behind(*alternative);
    if (behind.type != nullptr || !enveloped_name(meaning_of(*alternative)).empty()) return;
    if (behind.node != nullptr) classes.push_back(behind.node);
  }
  const std::string_view stated = discriminator_of(node);
  if (classes.size() < (stated.empty() ? 2U : 1U)) return;
  const auto first = classes_.find(classes.front());
  std::string_view key = stated.empty() && first != classes_.end() ? first->second->tag : stated;
  if (key.empty()) key = telling_key(*document_, classes);
  const auto has_name = [&](const Value* one) {
    return names_.contains(one) || !constant_of(*document_, *one, key).empty();
  };
  if (key.empty() || !std::ranges::all_of(classes, has_name)) return;

  std::vector<Class*> owners;
  for (const Value* one : classes) owners.push_back(&class_for({one}, constant_of(*document_, *one, key)));
  Tagging tagging(*this, key, stated.empty() ? nullptr : &node);
  for (Class* owner : owners) tagging.add_family_of(*owner);
  if (tagging.give() && std::ranges::none_of(owners, &Class::is_abstract)) {
    tagged_unions_.emplace(&alternatives_of(node), std::move(alternatives));
  }
}

}  // namespace waybill::schema
