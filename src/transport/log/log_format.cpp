#include "transport/log/log_format.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include <waybill/transport/log.hpp>

#include "transport/little_endian.hpp"

namespace waybill::transport {
namespace {

void append_log_header(Buffer& log, double milliseconds, std::size_t size) {
  std::array<char, log_header_size> header{};
  store_little_endian(header.data(), std::bit_cast<std::uint64_t>(milliseconds));
  store_little_endian(header.data() + sizeof milliseconds, static_cast<std::uint32_t>(size));
  log.append({header.data(), header.size()});
}

}  // namespace

LogHeader read_log_header(const char* bytes) noexcept {
  return {std::bit_cast<double>(load_little_endian<std::uint64_t>(bytes)),
          load_little_endian<std::uint32_t>(bytes + sizeof(double))};
}

void append_log_packet(Buffer& log, double milliseconds, std::string_view packet) {
  append_log_header(log, milliseconds, packet.size());
  log.append(packet);
}

bool append_log_message(Buffer& log, double milliseconds, std::string_view message) {
  std::array<char, 4> size4{};
  if (message.size() > largest_log_packet - size4.size()) return false;
  store_little_endian(size4.data(), static_cast<std::uint32_t>(message.size()));
  std::ranges::reverse(size4);
  append_log_header(log, milliseconds, size4.size() + message.size());
  log.append({size4.data(), size4.size()});
  log.append(message);
  return true;
}

}  // namespace waybill::transport

bool waybill::append_to_log(Buffer& log, double milliseconds, std::string_view message) {
  return transport::append_log_message(log, milliseconds, message);
}
