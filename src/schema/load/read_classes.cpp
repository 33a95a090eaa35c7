// Which parts of a schema are classes, what they are called, and what they inherit.
#include <algorithm>

#include "schema/load/reading.hpp"
#include "text/text.hpp"
#include "unreal/engine_types.hpp"

namespace waybill::schema {
namespace {

/// Such a class tells its descendants apart by one of its own keys, and so they need no envelopes.
bool is_tagged(const Value& body) {
  return body.contains("discriminator") || body.contains("oneOf") || body.contains("anyOf");
}

bool is_compiled(const Class& owner) {
  return owner.existing != nullptr && detail::runtime_of(*owner.existing) == nullptr;
}

}  // namespace

Result<void> read_model(Model& model, const ByName<const Type*>& registered, std::span<const Type* const> compiled) {
  return Reading(model, registered, compiled).read();
}

Result<void> Reading::read() {
  const Value& root = document_->root();
  name_definitions();
  for (const Value* node : document_->nodes()) {
    if (names_.contains(node) && is_class(*node)) class_for({node}, {});
  }
  for (Class& owner : model_->classes) choose_polymorphic(owner);
  if (!rules_of(root).empty()) model_->root = &shape_of(root, "Root");
  for (const Document::Definition& definition : document_->definitions()) shape_of(*definition.node, definition.name);
  // Reading members comes upon further classes.
  for (std::size_t next = 0; next < model_->classes.size() && !fault_;) read_members(model_->classes[next++]);
  if (fault_) return *fault_;
  settle(*model_);
  return {};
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
  const Value& root = document_->root();
  const std::string_view title = text_of(root["title"]);
  if (!title.empty() && !taken.contains(title)) names_.emplace(&root, title);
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
  std::size_t others = node.contains("required") ? 1 : 0;
  for (const Value& part : node["allOf"].elements()) {
    const Document::Target behind = class_behind(part);
    if (behind.node == &part) return true;
    bases += behind.node != nullptr || behind.type != nullptr ? 1 : 0;
    others += part.contains("required") ? 1 : 0;
  }
  const bool named = names_.contains(&node);
  // Where it is used, a lone base is only a way to put a description or a default beside a $ref.
  if (bases != 0) return bases + others > 1 || (named && node.contains("allOf"));
  if (referred.node != nullptr || node.contains("allOf") || is_tagged(node)) return false;
  const Value& further = node["additionalProperties"];
  const bool is_map = further.is_object() || further == true || node.contains("patternProperties") ||
                      node.contains("propertyNames") || node.contains("minProperties") ||
                      node.contains("maxProperties");
  return named && !is_map && (types != 0 || node.contains("properties"));
}

Document::Target Reading::class_behind(const Value& node) {
  if (is_class(node)) return {&node};
  if (node.contains("x-pointer")) return {};
  const Document::Target referred = document_->target_of(node);
  if (referred.node != nullptr) return class_behind(*referred.node);
  return referred.type != nullptr || node["allOf"].size() != 1 ? referred : class_behind(node["allOf"][0]);
}

Class& Reading::class_for(Document::Target target, std::string_view hint) {
  Class*& known = classes_[target.node != nullptr ? static_cast<const void*>(target.node) : target.type];
  if (known != nullptr) return *known;
  Class& owner = *(known = &model_->classes.emplace_back());
  owner.node = target.node;
  owner.existing = target.type;
  if (target.node == nullptr) {
    owner.name = target.type->name();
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
  if (owner.base != nullptr && owner.named) owner.base->has_descendants = true;
  return owner;
}

void Reading::mark_ancestors(const Class& base, std::unordered_set<const Value*>& seen) {
  for (const Class* ancestor = &base; ancestor != nullptr; ancestor = ancestor->base) {
    seen.insert(ancestor->bodies.begin(), ancestor->bodies.end());
  }
}

// The first class that is referred to is the base. Of any other, only the properties are taken.
void Reading::gather(Class& owner, const Value& node, std::unordered_set<const Value*>& seen, bool may_be_base) {
  if (!node.is_object() || !seen.insert(&node).second) return;
  const Document::Target referred = document_->target_of(node);
  const Document::Target target = referred.node != nullptr ? class_behind(*referred.node) : referred;
  if (target.node == nullptr && target.type == nullptr) {
    if (referred.node != nullptr) gather(owner, *referred.node, seen, may_be_base);
  } else if (Class& other = class_for(target, "Base"); may_be_base && owner.base == nullptr) {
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
  if (is_compiled(owner) || owner.node == nullptr) {
    const Type& type = *owner.existing;
    owner.polymorphic =
        detail::class_operations_of(type).dynamic != nullptr || detail::class_info(type).own.polymorphic;
    return;
  }
  const Class* top = &owner;
  while (top->base != nullptr) top = top->base;
  const Value& stated = (*owner.node)["x-polymorphic"];
  const bool in_hierarchy = owner.base != nullptr || owner.has_descendants;
  owner.polymorphic =
      stated.is_bool()
          ? stated == true
          : in_hierarchy && std::ranges::none_of(top->bodies, [](const Value* body) { return is_tagged(*body); });
}

}  // namespace waybill::schema
