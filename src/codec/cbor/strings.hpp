#pragma once

#include <string_view>

#include "json/lanes.hpp"
#include "text/utf8.hpp"

namespace waybill::cbor {

/// Whether `text` is UTF-8. `is_padded` says that 16 bytes can be read from its start, even if it is shorter.
WAYBILL_INLINE bool is_valid_text(std::string_view text, bool is_padded) noexcept {
  // What is special to JSON includes each byte that is not ASCII.
  const bool is_short_and_plain =
      is_padded && text.size() < json::lane_count &&
      json::first_lane(json::Lanes::special(text.data()) | ~json::first_lanes(json::lane_count - 1)) >= text.size();
  return is_short_and_plain || is_utf8(text);
}

}  // namespace waybill::cbor
