// ObjectDeliverer's log file: records back to back, with no file header. A record is the milliseconds since the start
// as a little-endian double, a little-endian int32 length, and a framed packet of that length.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include <waybill/core/buffer.hpp>

namespace waybill::transport {

inline constexpr std::size_t log_header_size = 12;
inline constexpr std::size_t largest_log_packet = 0x7FFFFFFF;

struct LogHeader {
  double milliseconds;
  std::uint32_t size;
};

/// Reads `log_header_size` bytes. The values are not checked.
LogHeader read_log_header(const char* bytes) noexcept;

/// Appends the record of a packet that is already framed, and no larger than `largest_log_packet`.
void append_log_packet(Buffer& log, double milliseconds, std::string_view packet);

/// Appends the record of a message, framed as `size4`, which is what `replay:` expects by default. False, with nothing
/// appended, if the message is too large for a record.
bool append_log_message(Buffer& log, double milliseconds, std::string_view message);

}  // namespace waybill::transport
