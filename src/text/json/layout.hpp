// Everything is first written compact. Other layouts are made from that text, so that the writer stays simple.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include <waybill/core/buffer.hpp>

namespace waybill::json {

struct Layout {
  enum class Style : std::uint8_t {
    compact,
    pretty,  ///< Two spaces a level, and a line for each member and element.
    unreal,  ///< As the engine's pretty writer does it.
  };

  Style style = Style::compact;
  bool crlf = false;
  /// Escapes every non-ASCII character.
  bool ascii = false;
};

/// Lays out the valid compact JSON that `buffer` holds from `start` on.
void lay_out(Buffer& buffer, std::size_t start, const Layout& layout);

/// Makes JSON Lines of a valid compact array: a line for each element.
void break_into_lines(Buffer& array, bool crlf);
/// The element of a valid compact array, if it has only one and that is an array too. Otherwise empty. On a line of its
/// own, such an element can pass for the whole list.
std::string_view lone_inner_array(std::string_view array) noexcept;

}  // namespace waybill::json
