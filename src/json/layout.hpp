// Everything is first written compact. Other layouts are made from that text, so that the writer stays simple.
#pragma once

#include <cstddef>
#include <cstdint>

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

}  // namespace waybill::json
