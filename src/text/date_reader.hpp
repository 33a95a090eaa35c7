#pragma once

#include <cstdint>

#include <waybill/core/result.hpp>

#include "text/calendar.hpp"
#include "text/time_scanner.hpp"

namespace waybill {

// The reason of each error here continues a sentence that starts with the whole text.

/// Takes a date in any spelling, with its weekday if it has one, and gives the days since 1970. Where the year comes
/// after the time of day, as in `Fri Apr 25 10:00:00 2031`, the scanner is left with the time of day alone.
Result<std::int64_t> take_date(TimeScanner& scanner);

Error not_a_time();

}  // namespace waybill
