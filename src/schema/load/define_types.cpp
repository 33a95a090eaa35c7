// Makes the types of shapes, and lays out classes.
#include <algorithm>

#include "reflect/instances.hpp"
#include "schema/load/defining.hpp"
#include "schema/validate/validator.hpp"
#include "text/text.hpp"

namespace waybill::schema {
namespace {

using detail::class_info;
using detail::ClassInfo;
using detail::FieldInfo;
using Kind = Shape::Kind;

std::vector<std::string> texts_of(const Value& list) {
  std::vector<std::string> texts;
  for (const Value& text : list.elements()) texts.emplace_back(text_of(text));
  return texts;
}

const Type& make_type(const Shape& shape, const Model& model, detail::RuntimeTypes& types) {
  std::vector<const Type*> parts;
  for (const Shape* part : shape.parts) parts.push_back(part->type);
  switch (shape.kind) {
    case Kind::compiled: return *shape.type;
    case Kind::record: return shape.of->type();
    case Kind::pointer:
      return types.pointer(shape.of != nullptr ? &shape.of->type() : nullptr, shape.ownership, !takes_null(shape));
    case Kind::optional: return types.optional(*parts[0]);
    case Kind::list: return types.list(*parts[0]);
    case Kind::fixed_array: return types.fixed_array(*parts[0], shape.count);
    case Kind::map: return types.map(*parts[0]);
    case Kind::tuple: return types.tuple(std::move(parts));
    case Kind::variant: return types.variant(std::move(parts));
    case Kind::checked: return types.checked(*parts[0], make_check(model.document, shape.rules));
    case Kind::enumeration: break;
  }
  const Enum& described = *shape.enumeration;
  const std::shared_ptr<detail::EnumInfo> info = detail::make_enum_info(described.entries, described.flags);
  info->closed = described.closed;
  info->numbered = described.numbered;
  return types.enumeration(described.name, *described.number, info);
}

std::size_t fingerprint_of(const Class& owner) {
  std::string summary = concat(owner.base != nullptr ? owner.base->name : "", " ", owner.refuses_unknown_keys ? 1 : 0,
                               " ", owner.tag, " ", owner.tag_value);
  for (const Rule& rule : owner.rules) summary += concat(rule.keyword->name, hash_of_value(*rule.argument));
  for (const Member& member : owner.members) {
    summary +=
        concat(" ", member.key, member.required ? "!" : "?", member.shape != nullptr ? member.shape->fingerprint : 0,
               " ", member.fallback != nullptr ? hash_of_value(*member.fallback) : 0);
    for (const Rule& rule : member.rules) summary += concat(rule.keyword->name, hash_of_value(*rule.argument));
  }
  return hash_of_input(summary);
}

Result<void> check_object(detail::AnyFunction hook, void* object) {
  const auto& type = *reinterpret_cast<const detail::RuntimeType*>(hook);
  return type.check->test({&type, object});
}

detail::ClassSketch sketch_of(const Class& owner) {
  const Value& node = *owner.node;
  detail::ClassSketch sketch;
  sketch.aliases = texts_of(node["x-aliases"]);
  sketch.unreal_name = text_of(node["x-unreal-name"]);
  if (!owner.tag.empty() && owner.tag_value != owner.name) sketch.defined_as = owner.name;
  sketch.tag = owner.tag;
  if (owner.is_bare || node["x-envelope"] == "descendants") sketch.envelope = Envelope::descendants;
  if (node["x-envelope"] == "always") sketch.envelope = Envelope::always;
  if (node["x-envelope"] == "never") sketch.envelope = Envelope::never;
  sketch.version = static_cast<std::uint32_t>(count_of(node["x-version"]));
  sketch.polymorphic = owner.polymorphic;
  sketch.closed = owner.refuses_unknown_keys;
  for (const Member& member : owner.members) {
    if (member.inherited) continue;
    FieldInfo& field = sketch.members.emplace_back();
    field.name = member.name();
    field.type = member.shape->type;
    field.key = member.key;
    field.key_declared = member.node->contains("x-name");
    field.unreal_key = text_of((*member.node)["x-unreal-key"]);
    field.aliases = texts_of((*member.node)["x-aliases"]);
    field.required = member.required;
    field.optional_key = member.optional_key;
    field.refuses_null = member.refuses_null || member.optional_key;
    if (member.omitted) field.is_absent = &detail::is_absent;
  }
  if (owner.keeps_unknown_keys && (owner.base == nullptr || !class_info(owner.base->type()).catch_all)) {
    sketch.members.push_back({.name = "unknown_keys", .type = &type_of<UnknownKeys>()});
  }
  return sketch;
}

void rekey(ClassInfo& info, std::uint32_t position, std::string_view key) {
  info.fields[position].key = key;
  info.fields[position].key_declared = true;
  info.keys.add(key, position);
}

bool can_be_held(const Type& type) {
  return detail::table_of(type).construct != nullptr && detail::table_of(type).alignment <= alignof(std::max_align_t);
}

std::string cannot_hold(const Type& type) {
  return concat("a run-time class cannot hold a ", type.name(),
                " by value, since it has no default constructor or is over-aligned");
}

Result<void> define_class(Class& owner, const Model& model, const detail::RegistryState& home) {
  for (const Member& member : owner.members) {
    if (member.inherited || can_be_held(*member.shape->type)) continue;
    return model.document->fault(*member.node, cannot_hold(*member.shape->type), ErrorCode::bad_class);
  }
  detail::ClassSketch sketch = sketch_of(owner);
  sketch.home = &home;
  const Result<std::shared_ptr<ClassInfo>> made = detail::RuntimeTypes::lay_out(
      *owner.made, owner.base != nullptr ? &owner.base->type() : nullptr, std::move(sketch), owner.is_abstract);
  if (!made) return model.document->fault(*owner.node, made.error().reason(), made.error().code());
  ClassInfo& info = **made;
  owner.made->fingerprint = fingerprint_of(owner);

  ClassRules rules{.whole = owner.tested_whole ? owner.node : nullptr, .rules = owner.rules};
  for (const Member& member : owner.members) {
    const std::uint32_t field = field_for(*owner.made, member);
    if (!member.inherited || field == NameIndex::none) continue;
    if (info.fields[field].key != member.key) rekey(info, field, member.key);
    info.fields[field].required = info.fields[field].required || member.required;
    if (!member.rules.empty())
      rules.narrowed.emplace_back(&info.fields[field], make_check(model.document, member.rules));
  }
  for (const FieldInfo& field : info.fields) {
    if (owner.interest.examines(field.key)) rules.examined.insert(&field);
  }
  if (owner.tested_whole || !rules.narrowed.empty()) {
    owner.made->check = make_class_check(model.document, std::move(rules));
    info.own.after_load.push_back({reinterpret_cast<detail::AnyFunction>(owner.made), &check_object});
  }
  return {};
}

/// The registered class stays, so the schema must not say anything that would be lost.
Result<void> agree(const Class& owner, Document& document) {
  const std::string_view remedy = "; rename one of them, or load the schema into a Registry of its own";
  if (const detail::RuntimeType* earlier = detail::runtime_of(*owner.existing)) {
    if (earlier->fingerprint == fingerprint_of(owner)) return {};
    return document.fault(*owner.node, concat("a different class named ", owner.name, " is registered already", remedy),
                          ErrorCode::ambiguous);
  }
  for (const Rule& rule : owner.rules) {
    document.warn(*rule.argument, concat("the keyword ", in_quotes(rule.keyword->name), " is not enforced, since ",
                                         owner.name, " is a compiled class"));
  }
  for (const Member& member : owner.members) {
    if (field_for(*owner.existing, member) == NameIndex::none) {
      return document.fault(*member.node,
                            concat("the compiled class ", owner.name, " is registered already, and has no key ",
                                   in_quotes(member.key), remedy),
                            ErrorCode::ambiguous);
    }
  }
  if (owner.base != nullptr && (owner.base->existing == nullptr || !owner.existing->is_a(*owner.base->existing))) {
    const auto& parts = class_info(*owner.existing).parts;
    if (std::ranges::none_of(parts, [&](const detail::Part& part) { return part.info->name == owner.base->name; })) {
      return document.fault(
          *owner.node,
          concat("the compiled class ", owner.name, " is registered already, and is no ", owner.base->name, remedy),
          ErrorCode::ambiguous);
    }
  }
  return {};
}

}  // namespace

std::uint32_t field_for(const Type& type, const Member& member) {
  const ClassInfo& info = class_info(type);
  const std::uint32_t by_key = info.keys.exact(member.key);
  if (by_key < info.fields.size()) return by_key;
  const auto named = std::ranges::find(info.fields, member.name(), &FieldInfo::name);
  const bool found = named != info.fields.end() && member.node->contains("x-name");
  return found ? static_cast<std::uint32_t>(named - info.fields.begin()) : NameIndex::none;
}

Result<void> define_types(Model& model, Definitions& definitions, const detail::RegistryState& home) {
  Document& document = *model.document;
  for (Class& owner : model.classes) {
    if (owner.existing != nullptr) continue;
    owner.made = &definitions.types.declare_class(owner.tag.empty() ? owner.name : std::string(owner.tag_value));
  }
  bool has_pointers = std::ranges::any_of(
      model.classes, [](const Class& owner) { return owner.existing != nullptr || owner.keeps_unknown_keys; });
  for (Shape& shape : model.shapes) {
    shape.type = &make_type(shape, model, definitions.types);
    has_pointers = has_pointers || shape.kind == Kind::pointer || (shape.kind == Kind::compiled && shape.has_class);
  }
  for (const Shape& shape : model.shapes) {
    for (const Shape* part : shape.parts) {
      if (!can_be_held(*part->type))
        return document.fault(document.root(), cannot_hold(*part->type), ErrorCode::bad_class);
    }
  }
  for (Class* owner : model.order) {
    if (owner->node == nullptr) continue;
    const Result<void> done = owner->existing != nullptr ? agree(*owner, document) : define_class(*owner, model, home);
    if (!done) return done;
  }
  for (detail::RuntimeType& type : definitions.types.all()) {
    if (detail::form_of(type) == detail::Form::list) detail::choose_storage(type);
    // The codec would search for the answer by recursion, and a chain of classes may be long.
    type.info->reaches_pointer = has_pointers ? 1 : 0;
  }
  return {};
}

}  // namespace waybill::schema
