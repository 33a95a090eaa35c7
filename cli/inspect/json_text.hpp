// JSON read as text, with no document built: memory stays small, and nothing is respelled.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include <waybill/core/result.hpp>

namespace waybill::inspect {

/// What becomes of the bare `nan` and `inf` that Unreal writes.
enum class NonFinite : std::uint8_t { kept, quoted };

/// On one line, without comments. Strings, numbers and repeated keys stay as they were written.
Result<std::string> compacted(std::string_view json, NonFinite non_finite);

/// The class that a message names in its envelope or under `tag`, or empty. It fails on what is not JSON.
Result<std::string> class_named_in(std::string_view json, std::string_view tag);

}  // namespace waybill::inspect
