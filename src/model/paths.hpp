// Finds members by their paths.
#pragma once

#include "model/tables.hpp"

namespace waybill::model {

/// What a pointer, optional, variant or Object holds, at any depth, as the class that it really is. Anything else is
/// its own contents.
Result<Reference> contents_of(Reference holder);

}  // namespace waybill::model
