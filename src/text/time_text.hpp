// Times and time spans as text. Nothing depends on the locale or the time zone.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include <waybill/core/result.hpp>

namespace waybill {

/// A time since the Unix epoch, or a span. `whole` is the floor, so -0.25 s is {-1, 750'000'000}.
struct Seconds {
  std::int64_t whole = 0;
  std::uint32_t nanoseconds = 0;

  friend bool operator==(const Seconds&, const Seconds&) = default;
};

/// Reads ISO 8601, Unreal's `2020.01.02-03.04.05`, `min`, `max` and `now`, RFC 2822, and the spellings that people
/// type, as long as they have one meaning. A time with no offset is UTC, and a date alone is its midnight.
Result<Seconds> parse_time(std::string_view text);

/// ISO 8601 in UTC, with 0, 3, 6 or 9 fraction digits. A year outside 0 to 9999 has a sign and at least six digits.
std::string time_text(Seconds time);

/// Reads Unreal's `+00000001.02:03:04.500000000`, `hh:mm:ss.f`, and ISO 8601 durations without years or months.
Result<Seconds> parse_time_span(std::string_view text);

/// In Unreal's form.
std::string time_span_text(Seconds span);

}  // namespace waybill
