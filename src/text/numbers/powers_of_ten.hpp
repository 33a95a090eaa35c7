// Powers of ten in binary, worked out by the compiler.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

namespace waybill::powers_of_ten {

/// Any significand of up to 19 digits, times any of these powers, is a normal double.
inline constexpr int lowest = -307;
inline constexpr int highest = 289;

/// The exponent of the leading bit of 10^power. The factor is log2(10), to 16 binary places.
constexpr int binary_exponent(int power) noexcept { return (power * 217'706) >> 16; }

/// A number of 1,024 bits, most significant part first.
class Long {
 public:
  /// 2^bit
  explicit constexpr Long(std::size_t bit) noexcept { parts_[parts_.size() - 1 - (bit / 32)] = 1U << (bit % 32); }

  constexpr void multiply_by_five() noexcept {
    std::uint64_t carry = 0;
    for (std::size_t i = parts_.size(); i-- > 0; carry >>= 32) {
      carry += std::uint64_t{parts_[i]} * 5;
      parts_[i] = static_cast<std::uint32_t>(carry);
    }
  }

  constexpr void divide_by_five() noexcept {
    std::uint64_t rest = 0;
    for (std::uint32_t& part : parts_) {
      rest = ((rest % 5) << 32) + part;
      part = static_cast<std::uint32_t>(rest / 5);
    }
  }

  /// The number must be 2^64 or more.
  [[nodiscard]] constexpr std::uint64_t leading_bits() const noexcept {
    std::size_t i = 0;
    while (parts_[i] == 0) ++i;
    const int zeros = std::countl_zero(parts_[i]);
    return (((std::uint64_t{parts_[i]} << 32) + parts_[i + 1]) << zeros) +
           (std::uint64_t{parts_[i + 2]} >> (32 - zeros));
  }

 private:
  std::array<std::uint32_t, 32> parts_{};
};

/// From `lowest` up: the leading 64 bits of each power, rounded down. They are those of the same power of five.
inline constexpr auto leading_bits = [] {
  std::array<std::uint64_t, highest - lowest + 1> table{};
  Long number(64);
  for (int power = 0; power <= highest; ++power, number.multiply_by_five())
    table[power - lowest] = number.leading_bits();
  number = Long(1023);
  for (int power = 0; power >= lowest; --power, number.divide_by_five()) table[power - lowest] = number.leading_bits();
  return table;
}();

/// Any significand of up to 16 digits, times a power outside these, is no normal float.
inline constexpr int lowest_for_float = -54;
inline constexpr int highest_for_float = 38;

/// From `lowest_for_float` up, rounded down.
inline constexpr auto as_doubles = [] {
  std::array<double, highest_for_float - lowest_for_float + 1> table{};
  for (int power = lowest_for_float; power <= highest_for_float; ++power) {
    const std::uint64_t exponent = static_cast<std::uint64_t>(binary_exponent(power) + 1022) << 52;
    table[power - lowest_for_float] = std::bit_cast<double>(exponent + (leading_bits[power - lowest] >> 11));
  }
  return table;
}();

}  // namespace waybill::powers_of_ten
