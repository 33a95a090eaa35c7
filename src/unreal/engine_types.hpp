// The types of <waybill/unreal.hpp> by name, so that schemas can keep them.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <waybill/reflect/type.hpp>
#include <waybill/value/value.hpp>

namespace waybill::unreal {

/// The keyword that gives a type's name in Unreal's C++. It may name any type, and not only those below.
inline constexpr std::string_view type_keyword = "x-unreal-type";

struct EngineType {
  /// Such as `FVector`.
  std::string_view name;
  /// Such as `waybill::unreal::Vector`.
  std::string_view cpp_name;
  const Type* type;
  /// What is written for the one that `value` is read as, or with no value for a default-constructed one.
  Result<Value> (*rewritten)(const Value* value);
};

/// Each gives null for any other type.
const EngineType* engine_type_named(std::string_view name);
const EngineType* engine_type_of(const Type& type);
/// The one that a schema's `type_keyword` names.
const EngineType* engine_type_in(const Value& schema);

/// A schema of what is written for it, with `type_keyword` and no references.
Value schema_of_engine_type(const EngineType& engine);

/// Such as `Unreal.Vector`, which no class in C++ can be called.
std::string definition_name_of(const EngineType& engine);
/// The schema of a property of this type. It may refer to one that it adds to `definitions`, which go under `$defs`.
Value use_engine_type(const EngineType& engine, Value& definitions);

/// Whether `value` is the JSON of a default-constructed one.
bool is_fresh(const Type& type, const Value& value);
/// In the order of its constructor's arguments.
std::vector<const Field*> fields_as_constructed(const Type& type);

/// A set of engine types, one bit for each.
using EngineTypes = std::uint32_t;

/// Those that Unreal could have written `sample` for, and that would hold it without loss.
EngineTypes engine_types_like(const Value& sample);
/// The commonest of them. Null if there is none, or if every bit is set, as before the first sample.
const EngineType* first_engine_type(EngineTypes types);

/// Whether these are, in any case and order, the keys of a vector, a rotator or a quaternion.
bool are_keys_of_reals(std::span<const std::string_view> keys);

}  // namespace waybill::unreal
