// Values that Unreal spells in a way of its own.
#pragma once

#include "model/read/reading.hpp"
#include "model/write/writing.hpp"

namespace waybill::model {

/// Whether it is a map whose keys are structs. Its form is that of a set of pairs.
bool is_keyed_by_struct(const Type& type);
/// As `{"(X=3,Y=4)":7}`.
Position read_keyed_by_struct(Reading& reading, Position at, Reference map);
bool write_keyed_by_struct(Writing& writing, Reference map);

/// Whether a boolean may be read into this converted value: it is an integer's bit-field of one bit, as Unreal
/// declares its booleans. With no address, the width cannot be told.
bool takes_boolean(Reference bit_field);

/// Writes `converted`, which a value of this type has given, in the Unreal dialect.
bool write_converted_for_unreal(Writing& writing, const Type& type, Reference converted);

}  // namespace waybill::model
