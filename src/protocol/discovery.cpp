// `rpc.discover`: a link's methods as an OpenRPC document.
#include <string>
#include <utility>

#include <waybill/core/version.hpp>
#include <waybill/schema/schema.hpp>

#include "protocol/service.hpp"
#include "text/text.hpp"

namespace waybill::protocol {
namespace {

constexpr std::string_view own_definitions = "#/$defs/";
constexpr std::string_view shared_definitions = "#/components/schemas/";

void point_to_components(Value& schema) {
  for (Value& element : schema.elements()) point_to_components(element);
  for (auto [key, value] : schema.members()) {
    const std::string_view target = key == "$ref" ? value.get<std::string_view>().value_or("") : "";
    if (target.starts_with(own_definitions)) value = concat(shared_definitions, target.substr(own_definitions.size()));
    point_to_components(value);
  }
}

/// The type's schema, whose classes it moves to `components`.
Value schema_among(Value& components, const Type& type, const Registry& registry) {
  Value schema = schema_of(type, registry);
  point_to_components(schema);
  if (Value* const definitions = schema.find("$defs")) {
    for (auto [name, definition] : definitions->members()) components[name] = std::move(definition);
  }
  for (const std::string_view key : {"$defs", "$schema", "x-unknown-keys"}) schema.erase(key);
  return schema;
}

/// The same for a value that is written without an envelope, unless it is of a descendant.
Value bare_schema_among(Value& components, const Type& type, const Registry& registry) {
  Value schema = schema_among(components, type, registry);
  const Type& declared = type.kind() == Type::Kind::pointer ? *type.element() : type;
  if (declared.kind() != Type::Kind::record || !components.contains(declared.name())) return schema;
  Value bare = Value::object({{"$ref", concat(shared_definitions, declared.name())}});
  if (std::as_const(schema)["$ref"] == bare["$ref"]) return bare;
  return Value::object({{"anyOf", Value::array({bare, schema})}});
}

Value params_of(Value& components, const Type& type, const Registry& registry) {
  Value schema = schema_among(components, type, registry);
  if (type.kind() != Type::Kind::record) return Value::array({Value::object({{"name", "params"}, {"schema", schema}})});
  const Value definition = std::as_const(components)[type.name()];
  Value params = Value::array();
  for (const Field& field : type.fields()) {
    const Value* const property = definition["properties"].find(field.key());
    Value& param = params.push_back(Value::object({{"name", field.key()}}));
    param["schema"] = property != nullptr ? *property : schema_among(components, field.type(), registry);
    for (const Value& required : definition["required"].elements()) {
      if (required == Value(field.key())) param["required"] = true;
    }
  }
  return params;
}

}  // namespace

Value describe(const Methods& methods, const links::Settings& settings) {
  const Registry& registry = settings.reading.registry != nullptr ? *settings.reading.registry : Registry::global();
  Value components = Value::object();
  Value described = Value::array();
  for (const auto& [name, method] : methods) {
    const Value params = params_of(components, *method->handler.function.type, registry);
    const Value result = method->result != nullptr ? bare_schema_among(components, *method->result, registry)
                                                   : Value::object({{"type", "null"}});
    described.push_back(Value::object(
        {{"name", name}, {"params", params}, {"result", Value::object({{"name", "result"}, {"schema", result}})}}));
  }
  const std::string version = concat(WAYBILL_VERSION_MAJOR, ".", WAYBILL_VERSION_MINOR, ".", WAYBILL_VERSION_PATCH);
  return Value::object({{"openrpc", "1.3.2"},
                        {"info", Value::object({{"title", "Waybill"}, {"version", version}})},
                        {"methods", described},
                        {"components", Value::object({{"schemas", components}})}});
}

}  // namespace waybill::protocol
