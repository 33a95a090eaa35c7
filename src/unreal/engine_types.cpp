#include "unreal/engine_types.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>

#include <waybill/codec/convert.hpp>
#include <waybill/unreal/color.hpp>
#include <waybill/unreal/geometry.hpp>
#include <waybill/unreal/guid.hpp>
#include <waybill/unreal/names.hpp>
#include <waybill/unreal/text.hpp>
#include <waybill/unreal/time.hpp>

#include "reflect/info.hpp"
#include "text/text.hpp"

namespace waybill::unreal {
namespace {

using Kind = Type::Kind;

template <class T>
EngineType engine_type(std::string_view name, std::string_view cpp_name) {
  const auto rewritten = [](const Value* value) -> Result<Value> {
    const Result<T> read = value != nullptr ? from_value<T>(*value) : T();
    return read ? to_value(*read) : read.error();
  };
  return {name, cpp_name, &type_of<T>(), rewritten};
}

/// Of types with the same JSON, the commoner stands first.
const auto& all_engine_types() {
  static const std::array types{engine_type<Vector>("FVector", "waybill::unreal::Vector"),
                                engine_type<Vector2D>("FVector2D", "waybill::unreal::Vector2D"),
                                engine_type<Rotator>("FRotator", "waybill::unreal::Rotator"),
                                engine_type<Quat>("FQuat", "waybill::unreal::Quat"),
                                engine_type<Transform>("FTransform", "waybill::unreal::Transform"),
                                engine_type<Color>("FColor", "waybill::unreal::Color"),
                                engine_type<LinearColor>("FLinearColor", "waybill::unreal::LinearColor"),
                                engine_type<Vector4>("FVector4", "waybill::unreal::Vector4"),
                                engine_type<IntPoint>("FIntPoint", "waybill::unreal::IntPoint"),
                                engine_type<IntVector>("FIntVector", "waybill::unreal::IntVector"),
                                engine_type<Matrix>("FMatrix", "waybill::unreal::Matrix"),
                                engine_type<GameplayTag>("FGameplayTag", "waybill::unreal::GameplayTag"),
                                engine_type<Guid>("FGuid", "waybill::unreal::Guid"),
                                engine_type<DateTime>("FDateTime", "waybill::unreal::DateTime"),
                                engine_type<Timespan>("FTimespan", "waybill::unreal::Timespan"),
                                engine_type<Text>("FText", "waybill::unreal::Text"),
                                engine_type<Key>("FKey", "waybill::unreal::Key"),
                                engine_type<ObjectPath>("FSoftObjectPath", "waybill::unreal::ObjectPath")};
  return types;
}

template <class Integer>
Value schema_of_range() {
  return Value::object({{"type", "integer"},
                        {"minimum", std::numeric_limits<Integer>::min()},
                        {"maximum", std::numeric_limits<Integer>::max()}});
}

Value schema_of_part(const Type& type) {
  if (type == type_of<std::uint8_t>()) return schema_of_range<std::uint8_t>();
  if (type == type_of<std::int32_t>()) return schema_of_range<std::int32_t>();
  if (type.kind() == Kind::real) {
    return Value::object({{"type", Value::array({"number", "string"})}, {"pattern", "^(NaN|-?Infinity)$"}});
  }
  if (type.kind() == Kind::time_point) return Value::object({{"type", "string"}, {"format", "date-time"}});
  if (type.kind() != Kind::record) return Value::object({{"type", "string"}});
  Value schema = Value::object({{"type", "object"}});
  for (const Field& field : type.fields()) schema["properties"][field.key()] = schema_of_part(field.type());
  return schema;
}

/// In `pattern`, `9` is a digit and `F` an upper-case hexadecimal one.
bool has_pattern(std::string_view text, std::string_view pattern) {
  return std::ranges::equal(text, pattern, [](char c, char wanted) {
    if (wanted == 'F') return is_digit(c) || (c >= 'A' && c <= 'F');
    return wanted == '9' ? is_digit(c) : c == wanted;
  });
}

template <class T>
bool reads_as(const Value& sample) {
  return from_value<T>(sample).has_value();
}

/// Only forms that little else has: any text could be an FText, and any word an FKey.
bool is_text_of(const Type& type, const Value& sample) {
  const std::string_view text = *sample.get<std::string_view>();
  if (type == type_of<Guid>()) return has_pattern(text, "FFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFF");
  if (type == type_of<DateTime>()) return has_pattern(text, "9999.99.99-99.99.99") && reads_as<DateTime>(sample);
  if (type == type_of<Text>()) return text.starts_with("NSLOCTEXT(") && reads_as<Text>(sample);
  if (type == type_of<ObjectPath>()) return text.starts_with("/Game/") || text.starts_with("/Script/");
  return type == type_of<Timespan>() && (text.starts_with('+') || text.starts_with('-')) &&
         has_pattern(text.substr(1), "99999999.99:99:99.999999999") && reads_as<Timespan>(sample);
}

bool is_number_of(const Type& type, const Value& sample) {
  if (type == type_of<std::uint8_t>()) return sample.is_integer() && sample.get<std::uint8_t>();
  if (type == type_of<std::int32_t>()) return sample.is_integer() && sample.get<std::int32_t>();
  const Result<double> wide = sample.get<double>();
  if (!wide || (sample.is_integer() && std::abs(*wide) > 0x1p53)) return false;
  if (type == type_of<double>()) return true;
  // Unreal prints a float with a double's digits, and other programs with as few as it needs.
  const Result<float> narrow = sample.get<float>();
  return narrow && (static_cast<double>(*narrow) == *wide || Value(*narrow) == sample);
}

bool is_object_of(const Type& type, const Value& sample) {
  if (type.kind() != Kind::record || sample.size() != type.fields().size()) return false;
  // Only Unreal's own order tells its two colours apart.
  if (type == type_of<Color>() && (*sample.members().begin()).key != "b") return false;
  return std::ranges::all_of(type.fields(), [&](const Field& field) {
    const Value& part = sample[field.key()];
    if (field.type().kind() == Kind::record) return part.is_object() && is_object_of(field.type(), part);
    return field.type().kind() == Kind::string ? part.is_string()
                                               : part.is_number() && is_number_of(field.type(), part);
  });
}

}  // namespace

const EngineType* engine_type_named(std::string_view name) {
  const auto found = std::ranges::find(all_engine_types(), name, &EngineType::name);
  return found != all_engine_types().end() ? &*found : nullptr;
}

const EngineType* engine_type_of(const Type& type) {
  // Each shared library has a copy of a type, and of those only classes compare equal.
  for (const EngineType& engine : all_engine_types()) {
    if (detail::info_of(*engine.type).full_name == detail::info_of(type).full_name) return &engine;
  }
  return nullptr;
}

const EngineType* engine_type_in(const Value& schema) {
  const Value& name = schema[type_keyword];
  return name.is_string() ? engine_type_named(*name.get<std::string_view>()) : nullptr;
}

std::string definition_name_of(const EngineType& engine) { return concat("Unreal.", engine.name.substr(1)); }

Value use_engine_type(const EngineType& engine, Value& definitions) {
  if (engine.type->kind() != Kind::record) return schema_of_engine_type(engine);
  const std::string name = definition_name_of(engine);
  if (!definitions.contains(name)) definitions[name] = schema_of_engine_type(engine);
  return Value::object({{"$ref", "#/$defs/" + name}});
}

bool is_fresh(const Type& type, const Value& value) {
  if (type.kind() == Kind::record && value == Value::object()) return true;
  const EngineType* engine = engine_type_of(type);
  return engine != nullptr && *engine->rewritten(nullptr) == value;
}

std::vector<const Field*> fields_as_constructed(const Type& type) {
  std::vector<const Field*> fields;
  for (const Field& field : type.fields()) fields.push_back(&field);
  if (type == type_of<Color>()) std::swap(fields[0], fields[2]);
  return fields;
}

Value schema_of_engine_type(const EngineType& engine) {
  Value schema = schema_of_part(*engine.type);
  schema[type_keyword] = engine.name;
  return schema;
}

EngineTypes engine_types_like(const Value& sample) {
  constexpr std::size_t most_keys = 4;
  if (!sample.is_string() && (!sample.is_object() || sample.size() > most_keys)) return 0;
  EngineTypes types = 0;
  for (std::size_t i = 0; i < all_engine_types().size(); ++i) {
    const Type& type = *all_engine_types()[i].type;
    if (sample.is_object() ? is_object_of(type, sample) : type.kind() != Kind::record && is_text_of(type, sample)) {
      types |= EngineTypes{1} << i;
    }
  }
  return types;
}

const EngineType* first_engine_type(EngineTypes types) {
  return types != 0 && ~types != 0 ? &all_engine_types()[static_cast<std::size_t>(std::countr_zero(types))] : nullptr;
}

bool are_keys_of_reals(std::span<const std::string_view> keys) {
  return std::ranges::any_of(all_engine_types(), [&](const EngineType& engine) {
    const std::span<const Field> fields = engine.type->fields();
    return !keys.empty() && fields.size() == keys.size() && std::ranges::all_of(fields, [&](const Field& field) {
      const auto names_it = [&](std::string_view key) { return equal_ignoring_case(key, field.key()); };
      return field.type() == type_of<double>() && std::ranges::any_of(keys, names_it);
    });
  });
}

}  // namespace waybill::unreal
