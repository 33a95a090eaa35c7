// Checks text that is not ASCII, 16 bytes at a time.
#pragma once

#include "json/lanes.hpp"
#include "text/utf8.hpp"

namespace waybill::json {

/// Passes well-formed characters that are not ASCII, one at a time, until `until` is reached.
inline const char* skip_wide_characters(const char* at, const char* until, const char* end) noexcept {
  while (at < until && static_cast<signed char>(*at) < 0) {
    const std::size_t length = utf8_sequence_length(at, end);
    if (length == 0) break;
    at += length;
  }
  return at;
}

/// `at` is not ASCII. Passes some well-formed UTF-8 that needs no escape, and at least one character if there is one.
inline const char* skip_wide_text(const char* at, const char* end) noexcept {
  if (end - at < lane_count + 4) return skip_wide_characters(at, end, end);
  // The vectors look three bytes back, and those must be ours.
  const char* const first = skip_wide_characters(at, at + 3, end);
  if (first - at < 3) return first;
  for (at = first; end - at >= lane_count; at += lane_count) {
    const Lanes::Mask wide = Lanes::wide(at);
    const Lanes::Mask stops = Lanes::ill_formed(at) | (Lanes::special(at) & ~wide);
    if (stops != 0) {
      at += first_lane(stops);
      break;
    }
    if (wide == 0) return at + lane_count;
  }
  // The last character may be unfinished.
  const char* tail = at;
  while (tail != first && is_continuation(tail[-1])) --tail;
  const bool in_character = tail != first && static_cast<signed char>(tail[-1]) < 0;
  return skip_wide_characters(in_character ? tail - 1 : at, end, end);
}

}  // namespace waybill::json
