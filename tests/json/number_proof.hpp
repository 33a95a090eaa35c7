// Compares Waybill's conversions with those of Dragonbox and fast_float, for the tests and for ./dev prove-numbers.
#pragma once

#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <random>
#include <string>
#include <string_view>

#include <dragonbox/dragonbox.h>
#include <fast_float/fast_float.h>

#include "text/numbers/number_reader.hpp"
#include "text/numbers/number_writer.hpp"

namespace waybill::json::proof {

/// Room for any text here, and for what the reader may look at after it.
using Text = std::array<char, 128>;

/// Dragonbox's digits, laid out by the steps of ECMAScript's Number::toString.
template <class Real>
std::string_view reference_text(Text& text, Real number) {
  char* out = text.data();
  const auto put = [&](std::string_view part) { out = std::copy(part.begin(), part.end(), out); };
  const auto all = [&] { return std::string_view(text.data(), out); };
  if (std::signbit(number)) put("-");
  if (number == 0) return put("0"), all();
  const auto decimal = jkj::dragonbox::to_decimal(number);
  std::array<char, 20> room{};
  const std::string_view digits(room.data(), std::to_chars(room.data(), room.data() + 20, decimal.significand).ptr);
  const int point = static_cast<int>(digits.size()) + decimal.exponent;
  constexpr std::string_view zeros = "000000000000000000000";
  if (decimal.exponent >= 0 && point <= 21) return put(digits), put(zeros.substr(0, decimal.exponent)), all();
  if (point > 0 && point <= 21) return put(digits.substr(0, point)), put("."), put(digits.substr(point)), all();
  if (point > -6 && point <= 0) return put("0."), put(zeros.substr(0, -point)), put(digits), all();
  put(digits.substr(0, 1)), put(digits.size() > 1 ? "." : ""), put(digits.substr(1)), put(point > 0 ? "e+" : "e");
  return {text.data(), std::to_chars(out, out + 4, point - 1).ptr};
}

template <class Real>
bool identical(Real a, Real b) {
  return a == b && std::signbit(a) == std::signbit(b);
}

class Prover {
 public:
  explicit Prover(std::uint64_t seed) : random_(seed) { text_.fill('5'); }

  /// The first text that came out wrong, or nothing.
  [[nodiscard]] const std::string& fault() const { return fault_; }

  /// It must be written as Dragonbox has it, and read back.
  template <class Real>
  void check_number(Real number) {
    if (!std::isfinite(number)) return;
    const std::string_view expected = reference_text(expected_, number);
    char* const end = write_number(text_.data(), number);
    *end = ',';
    Real back = 0;
    const bool reads_back = read_number(text_.data(), text_.data() + text_.size(), back) == end;
    if (std::string_view(text_.data(), end) != expected || !reads_back || !identical(back, number)) fail(expected);
  }

  /// One double of each kind, and one text of each kind as a double and as a float.
  void check_sample() {
    check_number(std::bit_cast<double>(random_()));
    check_number(everyday());
    check_number(short_decimal());
    check_number(with_few_bits());
    check_random_digits();
    check_near_tie();
  }

  /// Powers of two and of ten, and their neighbours.
  template <class Real>
  void check_edges() {
    const auto check_around = [&](Real number) {
      for (const Real toward : {Real{0}, number, std::numeric_limits<Real>::max()}) {
        check_number(std::nextafter(number, toward));
        check_number(-std::nextafter(number, toward));
      }
    };
    for (int power = -1080; power <= 1024; ++power) check_around(std::ldexp(Real{1}, power));
    for (int power = -330; power <= 310; ++power) {
      const std::string text = "1e" + std::to_string(power);
      check_around(reference_value<Real>(text));
      check_text(std::copy(text.begin(), text.end(), text_.data()));
    }
  }

 private:
  int below(int count) { return static_cast<int>(random_() % count); }

  /// From 2^-45 to 2^60, which spans the writer's own method.
  double everyday() { return std::ldexp(static_cast<double>(static_cast<std::int64_t>(random_())), below(106) - 108); }
  double short_decimal() { return static_cast<double>(random_() >> (11 + below(53))) / std::pow(10, below(20)); }
  /// Such numbers, widened floats among them, are the ones whose last digit can be a tie.
  double with_few_bits() {
    return std::bit_cast<double>(std::bit_cast<std::uint64_t>(everyday()) & (~0ULL << below(53)));
  }

  template <class Real>
  static Real reference_value(std::string_view text) {
    Real value = 0;
    fast_float::from_chars(text.data(), text.data() + text.size(), value);
    return value;
  }

  template <class Real>
  bool reads_as_reference(const char* end, const char* limit) {
    const auto expected = reference_value<Real>({text_.data(), end});
    Real value = 0;
    const char* const stop = read_number(text_.data(), limit, value);
    return std::isinf(expected) ? stop == nullptr : stop == end && identical(value, expected);
  }

  /// For the number that is in `text_` up to `end`.
  void check_text(char* end) {
    *end = ']';
    const char* const limit = end + below(48);
    if (!reads_as_reference<double>(end, limit) || !reads_as_reference<float>(end, limit)) fail({text_.data(), end});
  }

  char* put_digits(char* out, int count) {
    for (std::uint64_t source = 0; count > 0; --count, source /= 10) {
      if (source < 1000) source = random_();
      *out++ = static_cast<char>('0' + (source % 10));
    }
    return out;
  }

  void check_random_digits() {
    char* out = text_.data();
    if (below(2) == 0) *out++ = '-';
    const int whole = below(1 + below(22));
    *out++ = static_cast<char>(whole == 0 ? '0' : '1' + below(9));
    out = put_digits(out, whole - 1);
    if (below(8) != 0) out = put_digits(std::copy_n(".000000000000", 1 + below(1 + below(13)), out), 1 + below(22));
    if (below(3) == 0)
      out = std::to_chars(std::copy_n("e", 1, out), out + 5, below(2) == 0 ? below(90) - 50 : below(700) - 350).ptr;
    check_text(out);
  }

  /// The first 6 to 21 digits of the point halfway between two floats, or two doubles.
  void check_near_tie() {
    const double number = below(4) == 0 ? std::bit_cast<double>(random_() >> 2) : everyday();
    const auto halfway = [](auto low) {
      return (static_cast<long double>(low) + std::nextafter(low, decltype(low){0})) / 2;
    };
    const auto format = below(2) == 0 ? std::chars_format::general : std::chars_format::scientific;
    const long double tie = below(2) == 0 ? halfway(number) : halfway(static_cast<float>(number));
    check_text(std::to_chars(text_.data(), text_.data() + 40, tie, format, 6 + below(16)).ptr);
  }

  void fail(std::string_view text) {
    if (fault_.empty()) fault_ = text;
  }

  std::mt19937_64 random_;
  Text text_{};
  Text expected_{};
  std::string fault_;
};

}  // namespace waybill::json::proof
