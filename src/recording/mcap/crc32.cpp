#include <array>

#include "recording/mcap/records.hpp"

namespace waybill::recording::mcap {
namespace {

/// Row `n` holds the remainder of each byte with `n` zero bytes after it, so that eight bytes take one step.
constexpr auto remainders = [] {
  std::array<std::array<std::uint32_t, 256>, 8> rows{};
  for (std::uint32_t byte = 0; byte < 256; ++byte) {
    std::uint32_t remainder = byte;
    for (auto& row : rows) {
      for (int bit = 0; bit < 8; ++bit) remainder = (remainder >> 1) ^ ((remainder & 1) != 0 ? 0xEDB88320 : 0);
      row[byte] = remainder;
    }
  }
  return rows;
}();

}  // namespace

std::uint32_t crc32_of(std::string_view bytes, std::uint32_t before) noexcept {
  std::uint32_t crc = ~before;
  for (; bytes.size() >= 8; bytes.remove_prefix(8)) {
    const std::uint64_t word = load_little_endian<std::uint64_t>(bytes.data()) ^ crc;
    const auto part = [word](std::size_t index) { return remainders[7 - index][(word >> (8 * index)) & 0xFF]; };
    crc = part(0) ^ part(1) ^ part(2) ^ part(3) ^ part(4) ^ part(5) ^ part(6) ^ part(7);
  }
  for (const char byte : bytes) crc = (crc >> 8) ^ remainders[0][(crc ^ static_cast<unsigned char>(byte)) & 0xFF];
  return ~crc;
}

}  // namespace waybill::recording::mcap
