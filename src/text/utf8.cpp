#include "text/utf8.hpp"

#include <cstring>

namespace waybill {
namespace {

bool eight_are_ascii(const char* at) noexcept {
  std::uint64_t word = 0;
  std::memcpy(&word, at, sizeof word);
  return (word & 0x8080808080808080U) == 0;
}

bool append_character(std::string& text, char32_t code_point) {
  if (code_point > 0x10FFFF || is_high_surrogate(code_point) || is_low_surrogate(code_point)) return false;
  append_utf8(text, code_point);
  return true;
}

}  // namespace

std::size_t find_invalid_utf8(std::string_view text) noexcept {
  const char* at = text.data();
  const char* const end = at + text.size();
  while (at != end) {
    if (end - at >= 8 && eight_are_ascii(at)) {
      at += 8;
    } else if (static_cast<unsigned char>(*at) < 0x80) {
      ++at;
    } else if (const std::size_t length = utf8_sequence_length(at, end); length != 0) {
      at += length;
    } else {
      return static_cast<std::size_t>(at - text.data());
    }
  }
  return std::string_view::npos;
}

char32_t take_code_point(std::string_view& text) noexcept {
  const auto lead = static_cast<unsigned char>(text.front());
  const std::size_t length = lead < 0x80 ? 1 : utf8_sequence_length(text.data(), text.data() + text.size());
  if (length <= 1) {
    text.remove_prefix(1);
    return length == 1 ? lead : invalid_code_point;
  }
  char32_t code_point = lead & (0x7FU >> length);
  for (const char byte : text.substr(1, length - 1)) code_point = (code_point << 6) | (byte & 0x3F);
  text.remove_prefix(length);
  return code_point;
}

void append_utf8(std::string& text, char32_t code_point) {
  if (code_point < 0x80) {
    text += static_cast<char>(code_point);
    return;
  }
  const int following = 1 + static_cast<int>(code_point >= 0x800) + static_cast<int>(code_point >= 0x10000);
  text += static_cast<char>((0xFF80U >> following) | (code_point >> (6 * following)));
  for (int i = following - 1; i >= 0; --i) text += static_cast<char>(0x80U | ((code_point >> (6 * i)) & 0x3FU));
}

bool append_as_utf8(std::string& text, std::u16string_view units) {
  for (std::size_t i = 0; i < units.size(); ++i) {
    char32_t code_point = units[i];
    if (is_high_surrogate(code_point) && i + 1 < units.size() && is_low_surrogate(units[i + 1])) {
      code_point = join_surrogates(code_point, units[++i]);
    }
    if (!append_character(text, code_point)) return false;
  }
  return true;
}

bool append_as_utf8(std::string& text, std::u32string_view units) {
  for (const char32_t code_point : units) {
    if (!append_character(text, code_point)) return false;
  }
  return true;
}

}  // namespace waybill
