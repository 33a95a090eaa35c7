#pragma once

#include <cstddef>

namespace waybill {

template <class Unsigned>
Unsigned load_little_endian(const char* bytes) noexcept {
  Unsigned value = 0;
  for (std::size_t i = 0; i < sizeof value; ++i) {
    value |= static_cast<Unsigned>(Unsigned{static_cast<unsigned char>(bytes[i])} << 8 * i);
  }
  return value;
}

template <class Unsigned>
void store_little_endian(char* bytes, Unsigned value) noexcept {
  for (std::size_t i = 0; i < sizeof value; ++i) bytes[i] = static_cast<char>(value >> 8 * i);
}

}  // namespace waybill
