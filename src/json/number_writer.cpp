#include "json/number_writer.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <dragonbox/dragonbox.h>

namespace waybill::json {
namespace {

char* write_decimal(char* out, std::uint64_t significand, int exponent) noexcept {
  std::array<char, number_room> text{};
  const char* const first = text.data();
  const int count = static_cast<int>(write_number(text.data(), significand) - first);
  const int point = count + exponent;
  if (point > 21 || point < -5) {
    *out++ = *first;
    if (count > 1) *out++ = '.';
    out = std::copy_n(first + 1, count - 1, out);
    *out++ = 'e';
    if (point > 0) *out++ = '+';
    return write_number(out, std::int32_t{point - 1});
  }
  if (exponent >= 0) return std::fill_n(std::copy_n(first, count, out), exponent, '0');
  if (point <= 0) return std::copy_n(first, count, std::copy_n("0.00000", 2 - point, out));
  out = std::copy_n(first, point, out);
  *out++ = '.';
  return std::copy_n(first + point, count - point, out);
}

template <class Real>
char* write_real(char* out, Real number) noexcept {
  out = digits::write_sign(out, std::signbit(number));
  if (number == 0) return write_number(out, std::uint32_t{0});
  const auto decimal = jkj::dragonbox::to_decimal(number);
  return write_decimal(out, decimal.significand, decimal.exponent);
}

}  // namespace

char* write_number(char* out, double number) noexcept { return write_real(out, number); }
char* write_number(char* out, float number) noexcept { return write_real(out, number); }

}  // namespace waybill::json
