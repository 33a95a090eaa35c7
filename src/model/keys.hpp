// What a key of a document means to a class.
#pragma once

#include <cstdint>
#include <string_view>

#include "model/tables.hpp"

namespace waybill::model {

enum class Role : std::uint8_t {
  field,
  ambiguous,  ///< Two fields.
  unknown,
  type,
  body,
  wrapper,  ///< cereal's `ptr_wrapper`.
  // An object that has only the following keys has no key that shows it to be of another class.
  class_name,  ///< Unreal's `_ClassName`.
  type_name,   ///< `$type` or `@type`.
  tag,
  id,
  reference,
  version,
  noise,  ///< What Unreal writes by accident.
};

/// The role of a key that names no field and is no tag.
Role role_of(std::string_view key) noexcept;

struct Meaning {
  /// The distances of a field's own key, of an alias, and of a key that names no field. Other spellings lie between.
  static constexpr std::uint8_t exact = 0;
  static constexpr std::uint8_t alias = 1;
  static constexpr std::uint8_t no_field = 254;

  Role role = Role::unknown;
  /// Of several keys for one field, the closest wins.
  std::uint8_t distance = no_field;
  std::uint32_t field = 0;
};

Meaning meaning_of(const ClassInfo& info, std::string_view key);

}  // namespace waybill::model
