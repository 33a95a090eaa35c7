// Copies, resets and compares values of any type, straight over their tables.
#pragma once

#include "model/tables.hpp"

namespace waybill::model {

enum class Copy : std::uint8_t {
  /// Shared pointers share what they point to, as in C++. Members that are not listed may be left out.
  shallow,
  /// Likewise, and it is an error if a member would be left out.
  shallow_whole,
  /// Shared objects are copied too, and are shared in the copy as they were.
  deep,
  /// Likewise, and it is an error if a member would be left out, or a pointer cannot follow its target.
  whole,
};

/// Gives `to` the value of `from`, which is of its type and no part of it. A weak or raw pointer to something that is
/// copied points to the copy. After an error, `to` is valid and partly changed.
Result<void> assign(Reference to, const void* from, Copy how);

/// Gives an object the value of a new one, if one can be made.
void reset(Reference object);
/// The same for one of its fields. `fresh` keeps the new object for further calls.
void reset(Reference object, const FieldInfo& field, std::unique_ptr<Temporary>& fresh);

/// Whether two values of one type are equal in each field. Pointers compare by what they point to, and NaN equals NaN.
bool equal(const Type& type, const void* a, const void* b);

}  // namespace waybill::model
