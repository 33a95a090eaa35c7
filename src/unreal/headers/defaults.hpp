// The values that a new object has, as far as its header shows them.
#pragma once

#include "unreal/headers/project.hpp"

namespace waybill::unreal {

/// By their keys: each record's own defaults, and those of its bases that its constructor changes. A descendant cannot
/// take back a default that it inherits, so a base has none that a descendant may change to an unknown value.
std::map<const Record*, Value> defaults_of(const Project& project);

/// The JSON of an expression of one of the types of <waybill/unreal.hpp>, which `type` names as Unreal does.
std::optional<Value> engine_value_of(std::string_view type, const Expression& expression);
/// That of a member with no initialiser. Some types leave it to the memory, which in an object `is_zeroed`.
std::optional<Value> fresh_engine_value(std::string_view type, bool is_zeroed);

/// The text that is given for an FString or an FName.
std::optional<std::string> string_of(const Expression& expression);

}  // namespace waybill::unreal
