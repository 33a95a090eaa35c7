// Shapes as the types of UPROPERTYs, and defaults as their initialisers.
#pragma once

#include <optional>

#include "schema/generate/for_unreal/plan.hpp"
#include "unreal/engine_types.hpp"

namespace waybill::schema {

struct UnrealType {
  std::string text{};
  bool is_container = false;
  bool has_pointer = false;
  /// What the type would not tell a reader of the header, as `WaybillFormat` says it.
  std::string_view format{};
  const UnrealEnum* bit_mask = nullptr;
};

/// An error says why Unreal has no type with the same JSON. `node` is the schema of the shape, or null.
Result<UnrealType> unreal_type_of(const Shape& shape, const Value& node, const UnrealPlan& plan);

/// The name of the member's property, or nothing if none would get its key.
std::optional<std::string> property_name_of(const Member& member, const UnrealPlan& plan);
/// The member of this class, or of a base, that declares the key.
const Member* declared_member(const Class& owner, std::string_view key);

/// What a member starts with: an initialiser, or failing that a constructor's statements.
struct UnrealDefault {
  /// Empty where the type's constructor does.
  std::string initialiser{};
  std::vector<std::string> statements{};
};

/// With no `value`, it is zero or empty.
Result<UnrealDefault> unreal_default_of(const std::string& name, const Shape& shape, const Value* value,
                                        const UnrealPlan& plan);
Result<void> add_assignments(const std::string& target, const Shape& shape, const Value& value, const UnrealPlan& plan,
                             std::vector<std::string>& statements);

/// With no `value`, that of a fresh one in Waybill.
Result<std::string> engine_expression(const unreal::EngineType& engine, const Value* value);

/// A string literal in ASCII. An error if the text holds a NUL, at which an FString ends.
Result<std::string> wide_literal(std::string_view text);
/// A finite number as a `float` or a `double`.
Result<std::string> real_literal(const Value& number, bool is_single);

}  // namespace waybill::schema
