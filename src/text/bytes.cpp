#include "text/bytes.hpp"

#include <algorithm>

#include "text/text.hpp"
#include "text/utf8.hpp"

namespace waybill {

bool is_plain_text(std::string_view bytes) noexcept {
  return std::ranges::none_of(bytes, [](char c) { return is_control(c) && !is_space(c); }) && is_utf8(bytes);
}

std::string to_hex(std::string_view bytes) {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string hex;
  for (const char c : bytes) {
    hex += digits[static_cast<unsigned char>(c) >> 4];
    hex += digits[static_cast<unsigned char>(c) & 15];
  }
  return hex;
}

std::string hex_preview(std::string_view bytes, std::size_t most) {
  std::string text;
  for (std::size_t i = 0; i < std::min(most, bytes.size()); ++i) {
    text += concat(i == 0 ? "" : " ", to_hex(bytes.substr(i, 1)));
  }
  return bytes.size() > most ? text + " ..." : text;
}

}  // namespace waybill
