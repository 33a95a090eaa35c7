// Text helpers, chiefly for the wording of errors. None depends on the locale.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace waybill {

namespace detail {
inline void append_part(std::string& text, std::string_view part) { text += part; }
inline void append_part(std::string& text, char part) { text += part; }
template <std::integral Number>
void append_part(std::string& text, Number part) {
  text += std::to_string(part);
}
}  // namespace detail

/// Joins strings, characters and integers.
template <class... Parts>
std::string concat(const Parts&... parts) {
  std::string text;
  (detail::append_part(text, parts), ...);
  return text;
}

constexpr bool is_digit(char c) noexcept { return c >= '0' && c <= '9'; }
constexpr bool is_upper(char c) noexcept { return c >= 'A' && c <= 'Z'; }
constexpr bool is_lower(char c) noexcept { return c >= 'a' && c <= 'z'; }
constexpr bool is_letter(char c) noexcept { return is_upper(c) || is_lower(c); }
constexpr bool is_space(char c) noexcept { return c == ' ' || c == '\t' || c == '\n' || c == '\r'; }
constexpr char to_lower(char c) noexcept { return is_upper(c) ? static_cast<char>(c + 32) : c; }
constexpr char to_upper(char c) noexcept { return is_lower(c) ? static_cast<char>(c - 32) : c; }
/// Letters, digits, `_` and any byte of a non-ASCII character.
constexpr bool is_identifier_byte(char c) noexcept {
  return is_letter(c) || is_digit(c) || c == '_' || static_cast<unsigned char>(c) >= 0x80;
}
/// -1 for anything but a hexadecimal digit.
constexpr int hex_value(char c) noexcept {
  if (is_digit(c)) return c - '0';
  return to_lower(c) >= 'a' && to_lower(c) <= 'f' ? to_lower(c) - 'a' + 10 : -1;
}

/// Without leading and trailing spaces, no-break ones included.
std::string_view trimmed(std::string_view text) noexcept;
bool equal_ignoring_case(std::string_view a, std::string_view b) noexcept;

/// Safe for a terminal: control characters, direction overrides and stray bytes become escapes such as `\n`, `\u001b`
/// and `\xe9`.
std::string printable(std::string_view text);
/// At most about `most` bytes, with `...` for the middle.
std::string shortened(std::string_view text, std::size_t most);
/// Someone's text for use in a message: shortened, printable and in double quotes.
std::string in_quotes(std::string_view text);
/// `64 MiB` for a whole number of units, else `1500 bytes`.
std::string size_text(std::uint64_t bytes);
/// `a, b and c`, cut after `most` names.
std::string listed(std::span<const std::string_view> names, std::string_view last_joint = "and", std::size_t most = 12);

/// The candidate that `word` is probably a misspelling of, or nothing.
std::string_view nearest(std::string_view word, std::span<const std::string_view> candidates);
/// `; did you mean "Park"?`, or nothing.
std::string did_you_mean(std::string_view word, std::span<const std::string_view> candidates);

}  // namespace waybill
