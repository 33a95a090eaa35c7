// A duration's JSON is a bare count, which must be converted on its way into a duration of another unit.
#pragma once

#include "codec/plan.hpp"

namespace waybill::codec {

/// The JSON of `value`, for `target` to read. `held` is what `value` holds if it is an optional, pointer or variant,
/// and otherwise `value` itself.
Result<void> write_in_units_of(const Type& target, Reference value, Reference held, Buffer& out);

}  // namespace waybill::codec
