// The schemas of all but classes, and the document that holds them.
#include <algorithm>
#include <limits>

#include <waybill/schema/schema.hpp>

#include "model/classes.hpp"
#include "model/ticks.hpp"
#include "model/variants.hpp"
#include "reflect/instances.hpp"
#include "reflect/runtime.hpp"
#include "schema/describe/describing.hpp"
#include "schema/keywords.hpp"
#include "text/text.hpp"
#include "unreal/engine_types.hpp"

namespace waybill {
namespace schema {
namespace {

using detail::Form;
using detail::form_of;
using detail::operations_of;
using detail::table_of;

/// A tuple or variant with a longer name is defined once, since nested ones could otherwise double at each level.
constexpr std::size_t longest_name_in_place = 150;

const Type& element_of(const Type& type) noexcept { return *table_of(type).element; }

Value of_integer(const Type& type) {
  const std::uint64_t all = std::numeric_limits<std::uint64_t>::max() >> (64 - (8 * table_of(type).size));
  const bool has_sign = detail::is_signed(form_of(type));
  return Value::object({{"type", "integer"},
                        {"minimum", has_sign ? -static_cast<std::int64_t>(all / 2) - 1 : 0},
                        {"maximum", has_sign ? all / 2 : all}});
}

Value of_real(const Type& type) {
  return Value::object({{"type", Value::array({"number", "string"})},
                        {"pattern", non_finite_pattern},
                        {"format", form_of(type) == Form::float32 ? "float" : "double"}});
}

Value of_enum(const Type& type) {
  const detail::EnumInfo& info = detail::enum_info(type);
  const Type& number = element_of(type);
  if (info.numbered) {
    Value schema = of_type("integer");
    for (const auto& entry : info.entries)
      schema["oneOf"].push_back(Value::object({{"title", entry.name}, {"const", entry.value}}));
    return schema;
  }
  Value named = of_type("string");
  Value values = Value::object();
  for (const detail::EnumInfo::Entry& entry : info.entries) {
    if (!info.flags) named["enum"].push_back(entry.name);
    values[entry.name] = form_of(number) == Form::uint64 ? Value(static_cast<std::uint64_t>(entry.value)) : entry.value;
  }
  if (info.closed) return named;
  Value schema = Value::object({{"anyOf", Value::array({named, of_integer(number)})}, {"x-values", values}});
  if (info.flags) schema["x-flags"] = true;
  return schema;
}

bool is_class_pointer(const Type& type) {
  return form_of(type) == Form::object || (form_of(type) == Form::pointer && form_of(element_of(type)) == Form::record);
}

std::string wanted_name(const Type& type) {
  if (form_of(type) == Form::tuple) return "Tuple";
  if (form_of(type) == Form::variant) return "Variant";
  if (!is_class_pointer(type)) return std::string(type.name());
  if (table_of(type).element == nullptr) return "AnyObject";
  constexpr std::string_view endings[] = {"Pointer", "SharedPointer", "WeakPointer", "RawPointer"};
  const auto ownership = form_of(type) == Form::object ? detail::Ownership::unique
                                                       : operations_of<detail::PointerOperations>(type).ownership;
  return concat(element_of(type).name(), endings[static_cast<std::size_t>(ownership)]);
}

/// A multiset has the same form as a set, and only trying tells them apart.
bool refuses_repeats(const Type& set) {
  detail::Temporary container(set);
  detail::Temporary first(element_of(set));
  detail::Temporary second(element_of(set));
  // Comparing objects or pointers would run the user's code on values that it may not expect.
  if (form_of(element_of(set)) > Form::enumeration) return false;
  if (!container.construct() || !first.construct() || !second.construct()) return false;
  const auto append = operations_of<detail::ListOperations>(set).append;
  append(set, container.address(), first.address());
  return append(set, container.address(), second.address()) == nullptr;
}

/// Whether an optional or pointer may write `{"$value":null}` for it.
bool can_be_null(const Type& type) {
  const bool converts_twice = form_of(type) == Form::converted && form_of(element_of(type)) == Form::converted;
  return converts_twice || model::takes_null(type);
}

}  // namespace

Describing::Describing(detail::RegistryState& registry, const std::vector<const Type*>& favoured)
    : registry_(&registry) {
  for (const Type* type : favoured) name_of(*type);
}

const Type& Describing::one_copy_of(const Type& type) {
  if (form_of(type) != Form::record) return type;
  return *class_by_identity_.try_emplace(detail::class_info(type).identity, &type).first->second;
}

const std::string& Describing::name_of(const Type& type) {
  const auto [known, added] = name_by_type_.try_emplace(&one_copy_of(type));
  if (added) known->second = names_.take(wanted_name(type));
  renamed_any_ = renamed_any_ || (added && form_of(type) == Form::record && known->second != type.name());
  return known->second;
}

Value Describing::refer_to(const Type& type) {
  const Type* wanted = &one_copy_of(type);
  if (is_class_pointer(type)) {
    // A schema makes a type for each pointer that it has, and like ones need but one definition.
    wanted = pointers_.try_emplace({table_of(type).element, wanted_name(type)}, &type).first->second;
  }
  if (referred_.insert(wanted).second) defined_.push_back(wanted);
  return reference_to_definition(name_of(*wanted));
}

Value Describing::document_for(const Type& root) {
  Value document = Value::object({{"$schema", "https://json-schema.org/draft/2020-12/schema"}});
  document["x-unknown-keys"] = "skip";
  const bool is_class = form_of(root) == Form::record;
  if (is_class) document["title"] = name_of(root);
  const bool has_envelope =
      is_class && (model::model_of(root).polymorphic || detail::class_info(root).own.envelope == Envelope::always);
  Value own = has_envelope ? of_object(&root, true, {}) : use(root);
  for (auto [key, value] : own.members()) document[key] = std::move(value);
  // Defining a type comes upon further ones.
  for (std::size_t next = 0; next < defined_.size();) {
    const Type& type = *defined_[next++];
    Value made = definition(type);
    document["$defs"][name_of(type)] = std::move(made);
  }
  if (Value* definitions = document.find("$defs")) complete_hierarchies(*definitions);
  return document;
}

Value Describing::use(const Type& type) {
  const Form form = form_of(type);
  const bool is_long = (form == Form::tuple || form == Form::variant) && type.name().size() > longest_name_in_place;
  if (form == Form::record) {
    Value schema = refer_to(type);
    if (model::model_of(type).polymorphic) schema["x-struct"] = true;
    return schema;
  }
  if (form == Form::enumeration || is_class_pointer(type) || is_long || open_.contains(&type)) return refer_to(type);
  return definition(type);
}

Value Describing::definition(const Type& type) {
  if (const unreal::EngineType* engine = unreal::engine_type_of(type)) return unreal::schema_of_engine_type(*engine);
  if (is_class_pointer(type)) return of_class_pointer(type);
  switch (form_of(type)) {
    case Form::boolean: return of_type("boolean");
    case Form::nothing: return of_type("null");
    case Form::string:
    case Form::text: return of_type("string");
    case Form::characters: return Value::object({{"type", "string"}, {"maxLength", table_of(type).size}});
    case Form::float32:
    case Form::float64:
    case Form::long_double: return of_real(type);
    case Form::enumeration: return of_enum(type);
    case Form::time_point:
      if (detail::is_integer(form_of(element_of(type)))) {
        const bool is_exact = model::seconds_in(1, operations_of<detail::Period>(type)).has_value();
        return Value::object(
            {{"type", is_exact ? "string" : Value::array({"string", "integer"})}, {"format", "date-time"}});
      }
      [[fallthrough]];
    case Form::duration: return use(element_of(type));
    case Form::optional: return of_optional(type);
    case Form::list:
    case Form::set:
    case Form::fixed_array: return of_list(type);
    case Form::map: return of_map(type);
    case Form::tuple: return of_tuple(type);
    case Form::variant: return of_variant(type);
    case Form::pointer: return of_plain_pointer(type);
    case Form::record: return of_class(type);
    case Form::converted: {
      open_.insert(&type);
      Value schema = use(element_of(type));
      open_.erase(&type);
      if (const detail::RuntimeType* runtime = detail::runtime_of(type)) runtime->check->describe(schema);
      if (&type == &type_of<std::chrono::year_month_day>()) schema["format"] = "date";
      if (operations_of<detail::ConverterOperations>(type).from == nullptr) schema["readOnly"] = true;
      return schema;
    }
    default: return form_of(type) <= Form::byte ? of_integer(type) : Value::object();
  }
}

Value Describing::of_list(const Type& type) {
  const Type& element = element_of(type);
  if (form_of(element) == Form::byte) return Value::object({{"type", "string"}, {"contentEncoding", "base64"}});
  Value schema = Value::object({{"type", "array"}, {"items", use(element)}});
  if (form_of(type) == Form::fixed_array) {
    schema["minItems"] = table_of(type).size / table_of(element).size;
    schema["maxItems"] = table_of(type).size / table_of(element).size;
  }
  if (form_of(type) == Form::set && refuses_repeats(type)) schema["uniqueItems"] = true;
  return schema;
}

Value Describing::of_map(const Type& type) {
  Value schema = Value::object({{"type", "object"}, {"additionalProperties", use(element_of(type))}});
  if (detail::is_integer(form_of(*operations_of<detail::MapOperations>(type).key))) {
    schema["propertyNames"]["pattern"] = integer_pattern;
  }
  return schema;
}

Value Describing::of_tuple(const Type& type) {
  const auto& tuple = operations_of<detail::TupleOperations>(type);
  Value schema = of_type("array");
  for (const Type* part : std::span(tuple.types, tuple.count)) schema["prefixItems"].push_back(use(*part));
  schema["minItems"] = tuple.count;
  schema["maxItems"] = tuple.count;
  return schema;
}

Value Describing::of_variant(const Type& type) {
  Value alternatives;
  unsigned shapes = 0;
  bool needs_index = false;
  const model::VariantModel& plan = model::variant_model_of(type);
  for (const model::Alternative& one : plan.alternatives) {
    const bool is_tagged = one.is_class && !detail::class_info(*one.type).tag.empty();
    const bool enveloped = one.is_class && !is_tagged && detail::class_info(*one.type).own.envelope != Envelope::never;
    alternatives.push_back(enveloped ? envelope_of(*one.type) : use(*one.type));
    // A real may be written as a string, and an enum as a number.
    const Form form = form_of(*one.type);
    const bool keeps_shape = (form <= Form::text && !detail::is_real(form)) || form == Form::list;
    needs_index = needs_index || (one.is_class ? one.shares_name : !keeps_shape || (shapes & one.shapes) != 0);
    shapes |= one.shapes;
  }
  if (needs_index) alternatives.push_back(with_keys({"$index", "$value"}));
  return Value::object({{"anyOf", alternatives}, {"x-variant", plan.alternatives.size()}});
}

Value Describing::of_optional(const Type& type) {
  Value schema = Value::object({{"anyOf", Value::array({use(element_of(type)), of_type("null")})}});
  if (can_be_null(element_of(type))) schema["anyOf"].push_back(with_keys({"$value"}));
  return schema;
}

Value Describing::of_plain_pointer(const Type& type) {
  const detail::Ownership ownership = operations_of<detail::PointerOperations>(type).ownership;
  Value schema = of_optional(type);
  // Any pointee gets an id if something refers to it.
  schema["anyOf"].push_back(with_keys({"$id"}));
  if (ownership != detail::Ownership::unique) schema["anyOf"].push_back(with_keys({"$ref"}));
  schema["x-pointer"] = ownership_names[static_cast<std::size_t>(ownership)];
  return schema;
}

}  // namespace schema

Value schema_of(const Type& type, const Registry& registry) {
  detail::RegistryState& state = detail::RegistryState::of(registry);
  schema::Describing first(state, {});
  Value document = first.document_for(type);
  if (!first.renamed_any()) return document;
  // The root and the classes that envelopes can name must keep their names.
  const std::vector<const Type*> registered = registry.classes();
  const std::unordered_set<const Type*> known(registered.begin(), registered.end());
  std::vector<const Type*> favoured = first.defined();
  std::ranges::stable_partition(favoured, [&](const Type* one) { return one == &type || known.contains(one); });
  return schema::Describing(state, favoured).document_for(type);
}

}  // namespace waybill
