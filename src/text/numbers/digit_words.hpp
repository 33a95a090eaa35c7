// Eight decimal digits at a time in a 64-bit word. The first character is the lowest byte, on any machine.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>

namespace waybill::digits {

inline constexpr std::uint64_t eight_zeros = 0x3030303030303030U;
inline constexpr std::uint32_t ten_to_8 = 100'000'000;
inline constexpr std::uint64_t ten_to_16 = std::uint64_t{ten_to_8} * ten_to_8;

constexpr std::uint64_t little_endian(std::uint64_t word) noexcept {
  if constexpr (std::endian::native == std::endian::little) return word;
  std::uint64_t swapped = 0;
  for (int i = 0; i < 8; ++i) swapped = (swapped << 8) | ((word >> (8 * i)) & 0xFFU);
  return swapped;
}

inline std::uint64_t load(const char* at) noexcept {
  std::uint64_t word = 0;
  std::memcpy(&word, at, sizeof word);
  return little_endian(word);
}

inline void store(char* at, std::uint64_t word) noexcept {
  word = little_endian(word);
  std::memcpy(at, &word, sizeof word);
}

/// Each 32-bit half of `halves`, a number below 10,000, as four bytes of 0 to 9. The multipliers divide by 100 and by
/// 10, exactly in these ranges.
constexpr std::uint64_t spread_halves(std::uint64_t halves) noexcept {
  const std::uint64_t hundreds = ((halves * 10486) >> 20) & 0x0000007F0000007FU;
  const std::uint64_t pairs = (halves << 16) - (hundreds * ((100U << 16) - 1));
  const std::uint64_t tens = ((pairs * 103) >> 10) & 0x000F000F000F000FU;
  return (pairs << 8) - (tens * ((10U << 8) - 1));
}

/// A number below 10^8 as eight bytes of 0 to 9.
constexpr std::uint64_t spread(std::uint32_t number) noexcept {
  const std::uint64_t high = number / 10'000;
  return spread_halves((std::uint64_t{number} << 32) - (high * ((std::uint64_t{10'000} << 32) - 1)));
}

/// The reverse of `spread`.
constexpr std::uint64_t gather(std::uint64_t bytes) noexcept {
  const std::uint64_t pairs = ((bytes * ((10U << 8) + 1)) >> 8) & 0x00FF00FF00FF00FFU;
  const std::uint64_t halves = ((pairs * ((100U << 16) + 1)) >> 16) & 0x0000FFFF0000FFFFU;
  return (halves * ((std::uint64_t{10'000} << 32) + 1)) >> 32;
}

/// For text that was XORed with `eight_zeros`: 0 if all are digits, else the lowest set bit is the top bit of the
/// first byte that is not one.
constexpr std::uint64_t strangers(std::uint64_t bytes) noexcept {
  return ((bytes + 0x7676767676767676U) | bytes) & 0x8080808080808080U;
}

struct Product {
  std::uint64_t high;
  std::uint64_t low;
};

constexpr Product multiply_by_halves(std::uint64_t a, std::uint64_t b) noexcept {
  constexpr std::uint64_t half = 0xFFFFFFFFU;
  const std::uint64_t first = ((a >> 32) * (b & half)) + (((a & half) * (b & half)) >> 32);
  const std::uint64_t second = ((a & half) * (b >> 32)) + (first & half);
  return {((a >> 32) * (b >> 32)) + (first >> 32) + (second >> 32), a * b};
}

constexpr Product multiply(std::uint64_t a, std::uint64_t b) noexcept {
#ifdef __SIZEOF_INT128__
  const auto product = static_cast<__uint128_t>(a) * b;
  return {static_cast<std::uint64_t>(product >> 64), static_cast<std::uint64_t>(product)};
#else
  return multiply_by_halves(a, b);
#endif
}

}  // namespace waybill::digits
