#pragma once

#include <string>

#include <waybill/value/value.hpp>

namespace waybill {

/// A value as a message shows it: `7.5`, `"Prak"`, `an array`.
std::string describe(const Value& value);

}  // namespace waybill
