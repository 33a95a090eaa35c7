// The schemas of classes, their defaults and their envelopes.
#include <algorithm>

#include <waybill/codec/convert.hpp>

#include "model/classes.hpp"
#include "reflect/instances.hpp"
#include "reflect/runtime.hpp"
#include "schema/describe/describing.hpp"
#include "schema/keywords.hpp"

namespace waybill::schema {
namespace {

using detail::class_info;
using detail::ClassInfo;
using detail::FieldInfo;
using detail::Form;
using detail::form_of;
using detail::table_of;

/// Whether an object has one where its own class is the declared one.
bool has_envelope(const Type& type) {
  const Envelope choice = class_info(type).own.envelope.value_or(Envelope::automatic);
  const bool wanted =
      choice == Envelope::always || (choice == Envelope::automatic && model::model_of(type).polymorphic);
  return wanted && class_info(type).tag.empty();
}

/// As it is written inside its class. A pointer to what is outside the member cannot be.
Result<Value> as_member(const Type& type, void* value) {
  Result<Value> written = detail::write_document({&type, value}, {});
  const bool enveloped = written && form_of(type) == Form::record && has_envelope(type);
  return enveloped ? Result<Value>(std::move((*written)["Body"])) : written;
}

/// A struct's own defaults need not be repeated where it is used.
bool is_fresh_struct(const Type& type, const Value& written) {
  if (form_of(type) != Form::record || table_of(type).construct == nullptr) return false;
  detail::Temporary fresh(type);
  fresh.construct();
  return as_member(type, fresh.address()).value_or(Value()) == written;
}

bool is_abstract(const Type& type) { return detail::class_operations_of(type).abstract; }

void add_other_keys(const Type& type, bool is_leaf, Value& schema) {
  const ClassInfo& info = class_info(type);
  // Only the second keyword sees the keys of the bases, and neither would see those of a descendant.
  const std::string_view others = info.own.bases.empty() ? "additionalProperties" : "unevaluatedProperties";
  if (info.catch_all) schema[others] = true;
  if (info.own.closed && is_leaf && model::model_of(type).versions.empty()) schema[others] = false;
}

/// The tag's `const` comes later, since a base cannot have one.
void add_tag(const ClassInfo& info, Value& schema) {
  if (info.tag.empty()) return;
  schema["properties"][info.tag] = of_type("string");
  const auto has_tag = [](const detail::ClassSketch::Base& base) {
    return form_of(*base.type) == Form::record && !class_info(*base.type).tag.empty();
  };
  if (std::ranges::any_of(info.own.bases, has_tag)) return;
  schema["required"].push_back(info.tag);
  schema["discriminator"]["propertyName"] = info.tag;
}

void add_class_options(const Type& type, Value& schema) {
  const detail::ClassSketch& own = class_info(type).own;
  if (is_abstract(type)) schema["x-abstract"] = true;
  if (own.version != 0) schema["x-version"] = own.version;
  if (own.envelope == Envelope::always) schema["x-envelope"] = "always";
  if (own.envelope == Envelope::never) schema["x-envelope"] = "never";
  if (own.envelope == Envelope::descendants) schema["x-envelope"] = "descendants";
  if (!own.aliases.empty()) schema["x-aliases"] = own.aliases;
  if (!own.unreal_name.empty()) schema["x-unreal-name"] = own.unreal_name;
}

}  // namespace

// An abstract class has no object of its own to ask, so it takes the defaults of a descendant.
const Value& Describing::defaults_of(const Type& type) {
  const auto [known, added] = defaults_.try_emplace(&type);
  Value& defaults = known->second;
  if (!added) return defaults;
  const detail::Subclass itself{&type, &class_info(type), {}};
  for (const detail::Subclass& subclass :
       is_abstract(type) ? detail::family_of(type, *registry_).members : std::vector{itself}) {
    if (table_of(*subclass.type).construct == nullptr || is_abstract(*subclass.type)) continue;
    detail::Temporary fresh(*subclass.type);
    fresh.construct();
    for (const FieldInfo& field : class_info(type).fields) {
      void* value = field.reach.from(subclass.to_base.from(fresh.address()));
      if (field.is_absent != nullptr && field.is_absent(*field.type, value)) continue;
      if (field.optional_key) {
        value =
            const_cast<void*>(detail::operations_of<detail::OptionalOperations>(*field.type).get(*field.type, value));
      }
      if (Result<Value> written = as_member(field.optional_key ? *field.type->element() : *field.type, value))
        defaults[field.name] = std::move(*written);
    }
    break;
  }
  return defaults;
}

Value Describing::of_field(const FieldInfo& field, bool has_default) {
  const bool is_bare = field.is_absent != nullptr && !has_default && form_of(*field.type) == Form::optional;
  Value schema = use(is_bare || field.optional_key ? *field.type->element() : *field.type);
  if (field.is_absent != nullptr && !field.optional_key) schema["x-optional"] = true;
  // The field of a flattened member is named by a path, which no member can be.
  const std::string& name = field.name.find('.') == std::string::npos ? field.name : field.key;
  if (name != field.key || field.key_declared) schema["x-name"] = name;
  if (!field.aliases.empty()) schema["x-aliases"] = field.aliases;
  if (!field.unreal_key.empty()) schema["x-unreal-key"] = field.unreal_key;
  return schema;
}

Value Describing::of_class(const Type& type) {
  const ClassInfo& info = class_info(type);
  Value schema = of_type("object");
  std::unordered_map<std::string_view, std::pair<const Type*, const FieldInfo*>> inherited;
  for (const detail::ClassSketch::Base& base : info.own.bases) {
    if (form_of(*base.type) != Form::record) continue;
    schema["allOf"].push_back(refer_to(*base.type));
    for (const FieldInfo& field : class_info(*base.type).fields) inherited.try_emplace(field.name, base.type, &field);
  }
  Value& properties = schema["properties"] = Value::object();
  add_tag(info, schema);
  const Value& defaults = defaults_of(type);
  for (const FieldInfo& field : info.fields) {
    const Value* initial = defaults.find(field.name);
    const auto above = inherited.find(field.name);
    if (above == inherited.end()) {
      Value& property = properties[field.key] = of_field(field, initial != nullptr);
      if (initial != nullptr) property["default"] = is_fresh_struct(*field.type, *initial) ? Value::object() : *initial;
      if (field.required) schema["required"].push_back(field.key);
      continue;
    }
    const auto [base, original] = above->second;
    const Value* earlier = defaults_of(*base).find(field.name);
    if (initial != nullptr && (earlier == nullptr || *earlier != *initial)) properties[field.key]["default"] = *initial;
    if (field.key != original->key) properties[field.key]["x-name"] = field.name;
    if (field.required && !original->required) schema["required"].push_back(field.key);
  }

  add_other_keys(type, detail::family_of(type, *registry_).members.size() == 1, schema);
  if (const detail::RuntimeType* runtime = detail::runtime_of(type); runtime != nullptr && runtime->check) {
    runtime->check->describe(schema);
  }
  if (model::model_of(type).polymorphic) schema["x-polymorphic"] = true;
  add_class_options(type, schema);
  return schema;
}

Value Describing::tagged(const Type& type) {
  Value schema = refer_to(type);
  if (detail::family_of(type, *registry_).members.size() > 1)
    schema["properties"][class_info(type).tag]["const"] = type.name();
  return schema;
}

void Describing::complete_hierarchies(Value& definitions) {
  std::unordered_set<const Type*> bases;
  for (const Type* type : defined_) {
    if (form_of(*type) != Form::record || class_info(*type).parts.size() == 1) continue;
    for (const detail::Part& part : class_info(*type).parts) {
      // Loading takes a hierarchy for polymorphic unless it is told otherwise.
      definitions[name_of(*part.type)]["x-polymorphic"] = model::model_of(*part.type).polymorphic;
      if (part.info != &class_info(*type)) bases.insert(&one_copy_of(*part.type));
    }
  }
  for (const Type* type : defined_) {
    if (form_of(*type) != Form::record || class_info(*type).tag.empty() || bases.contains(type)) continue;
    if (class_info(*type).stands_in()) continue;
    definitions[name_of(*type)]["properties"][class_info(*type).tag] = Value::object({{"const", type->name()}});
  }
}

Value Describing::of_object(const Type* declared, bool takes_descendants, std::string_view ownership) {
  const Envelope choice =
      declared != nullptr ? class_info(*declared).own.envelope.value_or(Envelope::automatic) : Envelope::automatic;
  const bool is_tagged = declared != nullptr && !class_info(*declared).tag.empty();
  const bool has_descendants = takes_descendants && (is_tagged || choice != Envelope::never);
  const bool owns = ownership != "weak" && ownership != "raw";
  Value schema;
  Value& forms = schema["anyOf"] = Value::array();
  Value names = Value::array();
  const detail::Family& family = detail::family_of(declared, *registry_);
  for (const detail::Subclass& subclass : family.members) {
    const bool is_declared = declared != nullptr && &subclass == &family.members.front();
    if (!is_declared && !has_descendants) break;
    Value body = refer_to(*subclass.type);
    if (!owns || is_abstract(*subclass.type)) continue;
    if (!is_declared || has_envelope(*subclass.type)) body = envelope_of(*subclass.type);
    forms.push_back(subclass.info->tag.empty() ? std::move(body) : tagged(*subclass.type));
    names.push_back(subclass.info->name);
  }
  if (family.stand_in != nullptr && owns && has_descendants) {
    const std::string& tag = family.stand_in->info->tag;
    Value unknown = tag.empty() ? envelope_of(*family.stand_in->type) : refer_to(*family.stand_in->type);
    unknown["properties"][tag.empty() ? "Type" : tag] =
        Value::object({{"type", "string"}, {"not", Value::object({{"enum", names}})}});
    forms.push_back(std::move(unknown));
  }
  if (!ownership.empty() && ownership != "unique") forms.push_back(with_keys({"$ref"}));
  if (!ownership.empty() || forms.empty()) forms.push_back(of_type("null"));
  schema["x-pointer"] = ownership.empty() ? "unique" : ownership;
  schema["x-class"] = declared != nullptr ? name_of(*declared) : "";
  return schema;
}

Value Describing::of_class_pointer(const Type& type) {
  if (form_of(type) == Form::object) return of_object(table_of(type).element, true, "unique");
  const auto ownership = static_cast<std::size_t>(detail::operations_of<detail::PointerOperations>(type).ownership);
  return of_object(type.element(), detail::class_operations_of(*type.element()).dynamic != nullptr,
                   ownership_names[ownership]);
}

}  // namespace waybill::schema
