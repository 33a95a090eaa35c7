// Messages that may or may not be text, and how to show those that are not.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace waybill {

constexpr bool is_control(char c) noexcept { return static_cast<unsigned char>(c) < 0x20 || c == 0x7F; }

/// UTF-8 with no control characters but tabs and line ends.
bool is_plain_text(std::string_view bytes) noexcept;

/// Text and JSON may end in NULs that are no part of them: the plugin's own, and the padding of `fixed:N`.
constexpr std::string_view without_trailing_nuls(std::string_view message) noexcept {
  while (!message.empty() && message.back() == '\0') message.remove_suffix(1);
  return message;
}

/// `0d0a`
std::string to_hex(std::string_view bytes);
/// `7b 22 49 74 ...`
std::string hex_preview(std::string_view bytes, std::size_t most = 16);

}  // namespace waybill
