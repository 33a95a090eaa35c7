// The pieces that the readers and writers of times and time spans share.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "text/text.hpp"

namespace waybill {

inline void append_padded(std::string& text, std::uint64_t number, std::size_t width) {
  const std::string digits = std::to_string(number);
  text.append(width - std::min(width, digits.size()), '0') += digits;
}

/// `hh:mm:ss`
inline void append_clock(std::string& text, std::uint64_t seconds) {
  append_padded(text, seconds / 3600, 2);
  append_padded(text += ':', seconds / 60 % 60, 2);
  append_padded(text += ':', seconds % 60, 2);
}

/// Takes pieces from the front of a text. Copy it to look ahead. Letter case never matters.
class TimeScanner {
 public:
  struct Number {
    std::int64_t value = 0;  ///< No more than `huge`.
    std::size_t digits = 0;  ///< 0 if there was no number.
  };
  static constexpr std::int64_t huge = INT64_MAX;

  explicit TimeScanner(std::string_view text) noexcept : rest_(text) {}

  [[nodiscard]] std::string_view rest() const noexcept { return rest_; }
  [[nodiscard]] bool done() const noexcept { return rest_.empty(); }
  [[nodiscard]] char peek(std::size_t ahead = 0) const noexcept { return ahead < rest_.size() ? rest_[ahead] : '\0'; }

  bool take(std::string_view piece) noexcept {
    if (!equal_ignoring_case(rest_.substr(0, piece.size()), piece)) return false;
    rest_.remove_prefix(piece.size());
    return true;
  }
  /// The character taken, as `choices` spells it, or NUL.
  char take_one_of(std::string_view choices) noexcept {
    for (const char choice : choices) {
      if (take({&choice, 1})) return choice;
    }
    return '\0';
  }
  /// No-break spaces too: browsers put one before AM and PM.
  bool take_spaces() noexcept {
    const std::size_t before = rest_.size();
    while (take(" ") || take("\t") || take("\xC2\xA0") || take("\xE2\x80\xAF")) {
    }
    return rest_.size() != before;
  }
  std::string_view take_word() noexcept { return take_while(is_letter); }

  Number take_number() noexcept {
    const std::string_view digits = take_while(is_digit);
    std::int64_t value = 0;
    for (const char c : digits) value = value > (huge - (c - '0')) / 10 ? huge : (value * 10) + (c - '0');
    return {value, digits.size()};
  }

  /// Billionths after a point or comma, and 0 if there are none. Nothing if they are finer than that.
  std::optional<std::uint32_t> take_fraction() noexcept {
    if (!is_digit(peek(1)) || take_one_of(".,") == '\0') return 0;
    const std::string_view digits = take_while(is_digit);
    if (digits.find_first_not_of('0', 9) != std::string_view::npos) return std::nullopt;
    std::uint32_t value = 0;
    for (std::size_t i = 0; i < 9; ++i) value = (value * 10) + (i < digits.size() ? digits[i] - '0' : 0);
    return value;
  }

 private:
  std::string_view take_while(bool (*test)(char)) noexcept {
    const std::string_view taken(rest_.begin(), std::ranges::find_if_not(rest_, test));
    rest_.remove_prefix(taken.size());
    return taken;
  }

  std::string_view rest_;
};

}  // namespace waybill
