#include "output/excerpt.hpp"

#include <algorithm>
#include <array>
#include <deque>
#include <optional>
#include <utility>

#include "system.hpp"
#include "text/encoding.hpp"
#include "text/lines.hpp"
#include "text/text.hpp"
#include "text/utf8.hpp"

namespace waybill::cli {
namespace {

constexpr std::string_view cut = "...";

/// One character as it is shown.
struct Glyph {
  std::string text;
  std::size_t width;
};

/// Combining marks take no column, and East Asian scripts and emoji two.
std::size_t width_of(char32_t c) {
  using Range = std::pair<char32_t, char32_t>;
  static constexpr std::array none{Range{0x300, 0x36F}, Range{0x200B, 0x200F}, Range{0x3099, 0x309A},
                                   Range{0xFE00, 0xFE0F}, Range{0xFEFF, 0xFEFF}};
  static constexpr std::array two{Range{0x1100, 0x115F},   Range{0x2E80, 0xA4CF},  Range{0xAC00, 0xD7A3},
                                  Range{0xF900, 0xFAFF},   Range{0xFE30, 0xFE6F},  Range{0xFF00, 0xFF60},
                                  Range{0x1F300, 0x1FAFF}, Range{0x20000, 0x3FFFD}};
  const auto holds = [c](Range range) { return c >= range.first && c <= range.second; };
  if (std::ranges::any_of(none, holds)) return 0;
  return std::ranges::any_of(two, holds) ? 2 : 1;
}

Glyph take_glyph(std::string_view& text) {
  const std::string_view before = text;
  const char32_t c = take_code_point(text);
  if (c == '\t') return {"  ", 2};
  const std::string_view bytes = before.substr(0, before.size() - text.size());
  const std::string shown = printable(bytes);
  return {shown, shown == bytes ? width_of(c) : shown.size()};
}

std::optional<std::string_view> line_of(std::string_view text, std::size_t number) {
  const auto line_end = [&text] {
    return static_cast<std::size_t>(std::ranges::find_if(text, ends_line) - text.begin());
  };
  for (; number > 1; --number) {
    text.remove_prefix(line_end());
    if (text.empty()) return std::nullopt;
    text.remove_prefix(text.starts_with("\r\n") ? 2 : 1);
  }
  return text.substr(0, line_end());
}

/// Takes the characters before the caret from `line`, and shows the last of them that fit in `room`.
Glyph take_lead(std::string_view& line, std::size_t characters, std::size_t room) {
  bool was_cut = characters > room;
  for (; characters > room && !line.empty(); --characters) take_code_point(line);
  std::deque<Glyph> glyphs;
  std::size_t width = 0;
  for (; characters > 0 && !line.empty(); --characters) width += glyphs.emplace_back(take_glyph(line)).width;
  for (; width > room; glyphs.pop_front(), was_cut = true) width -= glyphs.front().width;

  Glyph lead{std::string(was_cut ? cut : ""), width + (was_cut ? cut.size() : 0)};
  for (const Glyph& glyph : glyphs) lead.text += glyph.text;
  return lead;
}

}  // namespace

std::string excerpt_of(std::string_view document, const Place& place, std::size_t first_line) {
  std::string storage;
  const Result<std::string_view> text = as_utf8(document, storage);
  if (place.line == 0 || place.column == 0 || !text) return "";
  std::optional<std::string_view> line = line_of(*text, place.line);
  if (!line || line->empty()) return "";

  const std::string label = concat("  ", place.line + first_line - 1);
  const std::size_t room = std::clamp<std::size_t>(terminal_width(), 40, 160) - label.size() - 4 - cut.size();
  const bool fits = line->size() + cut.size() < room;
  Glyph shown = take_lead(*line, place.column - 1, fits ? room - cut.size() - 1 : room * 2 / 3);
  const std::size_t caret = shown.width;
  while (!line->empty()) {
    const Glyph next = take_glyph(*line);
    shown.width += std::max<std::size_t>(next.width, 1);
    if (shown.width > room) {
      shown.text += cut;
      break;
    }
    shown.text += next.text;
  }
  return concat(label, " | ", shown.text, '\n', std::string(label.size(), ' '), " | ", std::string(caret, ' '), "^\n");
}

}  // namespace waybill::cli
