// ObjectDeliverer's log file: records back to back, with no file header. A record is the milliseconds since the start
// as a little-endian double, a little-endian int32 length, and a framed packet of that length.
#pragma once

#include <cstddef>

namespace waybill::recording {

inline constexpr std::size_t log_header_size = 12;
inline constexpr std::size_t largest_log_packet = 0x7FFFFFFF;
inline constexpr double longest_log_milliseconds = 100 * 365.25 * 24 * 3600 * 1000;

}  // namespace waybill::recording
