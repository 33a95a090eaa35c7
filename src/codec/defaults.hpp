// Gives values back their defaults. Types have no assignment in their tables, so the defaults travel as JSON.
#pragma once

#include "codec/plan.hpp"

namespace waybill::codec {

/// Empties what the JSON of another `object` may have no key for, and an update would therefore keep.
void empty_unwritten_parts(Reference object);

/// Gives one field of `object` the value that it has in a new object of its class, if one can be made.
void restore_default(Reference object, const FieldInfo& field, const ReadOptions& options);

/// The same for all of its fields.
void restore_defaults(Reference object, const ReadOptions& options);

}  // namespace waybill::codec
