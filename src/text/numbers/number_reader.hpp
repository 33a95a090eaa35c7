// JSON text as numbers. Nothing reads outside [at, end), which may be empty, and time is linear in the text.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "text/numbers/digit_words.hpp"
#include "text/text.hpp"

namespace waybill {

/// The end of the number at `at`, or null if it breaks RFC 8259's grammar, as `01`, `1.` and `1e` do.
const char* skip_number(const char* at, const char* end) noexcept;

/// Like `skip_number`, and gives the nearest value. A number too large to be finite is refused; one too small rounds.
/// A refusal leaves `out` untouched.
const char* read_number(const char* at, const char* end, double& out) noexcept;
const char* read_number(const char* at, const char* end, float& out) noexcept;

namespace digits {

constexpr bool starts_fraction_or_exponent(char c) noexcept { return c == '.' || (c | 0x20) == 'e'; }

struct LongInteger {
  const char* end;
  std::uint64_t magnitude;
};

/// `read_plain_integer` for eight digits or more, and for the last seven bytes of the text.
LongInteger read_long_integer(const char* at, const char* end) noexcept;

}  // namespace digits

/// Reads 1 to 19 digits with no sign. Null, with `magnitude` untouched, for anything else: no digits, a leading zero,
/// more digits, or a fraction or exponent after them.
inline const char* read_plain_integer(const char* at, const char* end, std::uint64_t& magnitude) noexcept {
  using namespace digits;
  const std::uint64_t bytes = end - at >= 8 ? load(at) ^ eight_zeros : 0;
  const std::uint64_t stops = strangers(bytes);
  if (stops == 0) [[unlikely]] {
    const LongInteger found = read_long_integer(at, end);
    if (found.end != nullptr) magnitude = found.magnitude;
    return found.end;
  }
  const auto count = static_cast<unsigned>(std::countr_zero(stops)) / 8;
  // A first digit of 0 allows one digit, and any other allows seven.
  const unsigned most = (bytes & 0xFFU) == 0 ? 1 : 7;
  if (count - 1 >= most || starts_fraction_or_exponent(at[count])) return nullptr;
  magnitude = gather(bytes << (64 - (8 * count)));
  return at + count;
}

/// How many digits valid JSON number text has, from its first that is not zero to its last.
std::size_t significant_digits(std::string_view number) noexcept;

enum class Whole : std::uint8_t { yes, fraction, too_large };

/// The exact value of valid JSON number text, such as `12.0` or `1200e-2`, if it is whole and its magnitude fits 64
/// bits. `negative` is always set, `-0` included; `magnitude` only on `yes`.
Whole whole_number(std::string_view number, bool& negative, std::uint64_t& magnitude) noexcept;

}  // namespace waybill
