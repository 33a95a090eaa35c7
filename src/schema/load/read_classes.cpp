// Which parts of a schema are classes, what they are called, and what they inherit.
#include <algorithm>

#include "schema/load/reading.hpp"
#include "text/text.hpp"
#include "unreal/engine_types.hpp"

namespace waybill::schema {
namespace {

/// Whether its schemas say no more than what its members are.
bool is_plain(const Class& owner) {
  const auto has_only_members = [](const Value* body) {
    return std::ranges::all_of(rules_of(*body), [](const Rule& rule) {
      return is_met_by_members(rule) || (rule.keyword->word == Word::additional_properties && *rule.argument == true);
    });
  };
  return owner.tag.empty() && std::ranges::all_of(owner.bodies, has_only_members) &&
         (owner.base == nullptr || is_plain(*owner.base));
}

/// Whether it says more of an object than which class it is.
bool adds_rules(const Value& node) {
  return std::ranges::any_of(rules_of(node), [](const Rule& rule) {
    const Word word = rule.keyword->word;
    const bool is_empty = word == Word::properties && rule.argument->empty();
    return !is_empty && word != Word::type && word != Word::reference && word != Word::all_of &&
           word != Word::unenforced;
  });
}

}  // namespace

Result<void> read_model(Model& model, const ByName<const Type*>& registered, std::span<const Type* const> compiled) {
  return Reading(model, registered, compiled).read();
}

Result<void> Reading::read() {
  name_definitions();
  for (const Value* node : document_->nodes()) {
    if (names_.contains(node) && is_class(*node)) class_for({node}, {});
  }
  find_tags();
  for (Class& owner : model_->classes) choose_polymorphic(owner);
  read_roots();
  for (const Document::Definition& definition : document_->definitions()) shape_of(*definition.node, definition.name);
  // Reading members comes upon further classes.
  for (std::size_t next = 0; next < model_->classes.size() && !fault_;) read_members(model_->classes[next++]);
  if (fault_) return *fault_;
  decide_class_rules(*model_);
  settle(*model_);
  return {};
}

void Reading::read_roots() {
  const auto is_keyword = [](const auto& member) { return find_keyword(member.key) != nullptr; };
  const Value& first = document_->root();
  for (const Value* root : document_->roots()) {
    // An object with keys of its own is more likely a sample than a schema that allows anything.
    const bool allows_anything = document_->definitions().empty() && std::ranges::all_of(root->members(), is_keyword);
    if (rules_of(*root).empty() && !allows_anything) continue;
    model_->roots.push_back(&shape_of(*root, "Root"));
    if (root == &first) model_->root = model_->roots.back();
  }
  const Shape* shape = model_->root;
  if (shape == nullptr || first.contains("title") || first.contains("type") || shape->is_opaque) return;
  if (shape->json_types == array_type || (shape->json_types == object_type && shape->kind != Shape::Kind::variant)) {
    model_->otherwise = &untyped(first);
  }
}

void Reading::name_definitions() {
  std::unordered_set<std::string_view, InputHash> taken;
  for (const Document::Definition& definition : document_->definitions()) {
    if (!definition.name.empty()) names_.emplace(definition.node, *taken.insert(definition.name).first);
  }
  for (const Value* node : document_->nodes()) {
    const std::string_view name = enveloped_name(*node);
    const Value& body = (*node)["properties"]["Body"];
    if (!name.empty() && !body.contains("$ref") && taken.insert(name).second) names_.emplace(&body, name);
  }
  for (const Value* root : document_->roots()) {
    const std::string_view title = text_of((*root)["title"]);
    if (!title.empty() && taken.insert(title).second) names_.emplace(root, title);
  }
}

bool Reading::is_class(const Value& node) {
  if (!node.is_object() || unreal::engine_type_in(node) != nullptr) return false;
  if (const auto known = is_class_.find(&node); known != is_class_.end()) return known->second;
  const bool found = looks_like_class(node);
  return is_class_[&node] = found;
}

bool Reading::looks_like_class(const Value& node) {
  const unsigned types = types_in(node);
  if ((types != 0 && (types & ~null_type) != object_type) || node.contains("x-pointer")) return false;
  if (node.contains("const") || node.contains("enum") || enveloped_class(node) != nullptr) return false;
  if (!node["properties"].empty()) return true;

  const Document::Target referred = document_->target_of(node);
  std::size_t bases =
      referred.type != nullptr || (referred.node != nullptr && class_behind(*referred.node).node != nullptr) ? 1 : 0;
  std::size_t others = adds_rules(node) ? 1 : 0;
  for (const Value& part : node["allOf"].elements()) {
    const Document::Target behind = class_behind(part);
    if (behind.node == &part) return true;
    bases += behind ? 1 : 0;
    others += (behind ? adds_rules(part) : !rules_of(part).empty() && part != of_type("object")) ? 1 : 0;
  }
  const bool named = names_.contains(&node);
  // Where it is used, a lone base is only a way to put a description or a default beside a $ref.
  if (bases != 0) return bases + others > 1 || (named && node.contains("allOf"));
  const bool is_union = node.contains("oneOf") || node.contains("anyOf");
  if (referred.node != nullptr || node.contains("allOf") || is_union) return false;
  const Value& further = node["additionalProperties"];
  const bool is_map = further.is_object() || further == true || node.contains("patternProperties") ||
                      node.contains("propertyNames") || node.contains("minProperties") ||
                      node.contains("maxProperties");
  return named && !is_map && (types != 0 || node.contains("properties"));
}

Document::Target Reading::class_behind(const Value& node) {
  if (is_class(node)) return {&node};
  if (node.contains("x-pointer") || adds_rules(node) || (types_in(node) & ~(null_type | object_type)) != 0) return {};
  const Document::Target referred = document_->target_of(node);
  if (referred && node.contains("allOf")) return {};
  if (referred.node != nullptr) return class_behind(*referred.node);
  return referred.type != nullptr || node["allOf"].size() != 1 ? referred : class_behind(node["allOf"][0]);
}

Class& Reading::class_for(Document::Target target, std::string_view hint) {
  Class*& known = classes_[target.node != nullptr ? static_cast<const void*>(target.node) : target.type];
  if (known != nullptr) return *known;
  if (const Value* first = target.node != nullptr ? &likeness_.first_like(*target.node) : nullptr;
      first != target.node) {
    known = &class_for({first}, hint);
    known->is_shared = true;
    return *known;
  }
  Class& owner = *(known = &model_->classes.emplace_back());
  owner.node = target.node;
  owner.existing = target.type;
  if (target.node == nullptr) {
    owner.name = target.type->name();
    owner.tag = detail::class_info(*target.type).tag;
    choose_polymorphic(owner);
    return owner;
  }
  const auto name = names_.find(target.node);
  const std::string_view title = text_of((*target.node)["title"]);
  owner.name = name != names_.end() ? std::string(name->second) : type_name(title.empty() ? hint : title);
  owner.named = name != names_.end() && named_classes_.emplace(name->second, &owner).second;
  if (name != names_.end() && !owner.named) {
    document_->warn(*target.node,
                    concat("another definition is named ", owner.name, ", so no envelope can name this one"));
  }
  if (const auto found = registered_->find(owner.name); owner.named && found != registered_->end()) {
    owner.existing = found->second;
  }
  std::unordered_set<const Value*> seen;
  gather(owner, *target.node, seen, true);
  if (owner.base != nullptr) owner.base->derived.push_back(&owner);
  if (owner.base != nullptr && owner.named) owner.base->has_descendants = true;
  return owner;
}

void Reading::mark_ancestors(const Class& base, std::unordered_set<const Value*>& seen) {
  for (const Class* ancestor = &base; ancestor != nullptr; ancestor = ancestor->base) {
    seen.insert(ancestor->bodies.begin(), ancestor->bodies.end());
  }
}

// The first class that is referred to is the base. Of any other, only the properties are taken. A class with no name
// cannot be told from its base in memory, so it has none whose tag or rules would take it for the base.
void Reading::gather(Class& owner, const Value& node, std::unordered_set<const Value*>& seen, bool may_be_base) {
  if (node == true || !seen.insert(&node).second) return;
  const Document::Target referred = document_->target_of(node);
  const Document::Target target = referred.node != nullptr ? class_behind(*referred.node) : referred;
  if (!target) {
    if (referred.node != nullptr) gather(owner, *referred.node, seen, may_be_base);
  } else if (Class& other = class_for(target, "Base");
             may_be_base && owner.base == nullptr && (owner.named || other.existing != nullptr || is_plain(other))) {
    owner.base = &other;
    mark_ancestors(other, seen);
  } else if (target.node == nullptr) {
    if (&other != owner.base)
      fail(node["$ref"], concat(other.name, " is not in this schema, so it must be the first base"));
  } else if (!seen.contains(target.node)) {
    other.mixed_in = true;
    gather(owner, *target.node, seen, false);
  }
  for (const Value& part : node["allOf"].elements()) gather(owner, part, seen, may_be_base);
  owner.bodies.push_back(&node);
}

void Reading::choose_polymorphic(Class& owner) {
  if (owner.is_compiled()) {
    const Type& type = *owner.existing;
    owner.polymorphic =
        detail::class_operations_of(type).dynamic != nullptr || detail::class_info(type).own.polymorphic;
    return;
  }
  if (owner.base != nullptr) choose_polymorphic(*owner.base);
  const Value& stated = (*owner.node)["x-polymorphic"];
  const bool is_below_top = owner.base != nullptr && owner.base->polymorphic;
  owner.polymorphic = stated.is_bool() ? stated == true : owner.base != nullptr || owner.has_descendants;
  owner.is_bare = owner.polymorphic && !stated.is_bool() && !is_below_top && owner.tag.empty();
  owner.is_abstract = owner.is_abstract || (*owner.node)["x-abstract"] == true;
}

}  // namespace waybill::schema
