#include "text/text.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <vector>

#include "text/utf8.hpp"

namespace waybill {
namespace {

void append_hex(std::string& text, std::uint32_t number, int digits) {
  while (digits-- > 0) text += "0123456789abcdef"[(number >> (4 * digits)) & 15U];
}

bool steers_terminals(char32_t c) noexcept {
  const bool control = c < 0x20 || (c >= 0x7F && c <= 0x9F);
  const bool line_or_direction = (c >= 0x2028 && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
  return control || line_or_direction;
}

/// Insertions, deletions, replacements and swaps of neighbours, ignoring case.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> before(b.size() + 1);
  std::vector<std::size_t> last(b.size() + 1);
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(last.begin(), last.end(), std::size_t{0});
  const auto same = [&](std::size_t i, std::size_t j) { return to_lower(a[i]) == to_lower(b[j]); };
  for (std::size_t i = 0; i < a.size(); ++i) {
    row[0] = i + 1;
    for (std::size_t j = 0; j < b.size(); ++j) {
      row[j + 1] = std::min({last[j + 1] + 1, row[j] + 1, last[j] + (same(i, j) ? 0 : 1)});
      if (i > 0 && j > 0 && same(i, j - 1) && same(i - 1, j)) row[j + 1] = std::min(row[j + 1], before[j - 1] + 1);
    }
    before.swap(last);
    last.swap(row);
  }
  return last.back();
}

}  // namespace

std::string_view trimmed(std::string_view text) noexcept {
  static constexpr std::array<std::string_view, 7> spaces{" ",        "\t",           "\n",          "\r",
                                                          "\xC2\xA0", "\xE2\x80\xAF", "\xE3\x80\x80"};
  for (std::size_t size = 0; size != text.size();) {
    size = text.size();
    for (const std::string_view space : spaces) {
      if (text.starts_with(space)) text.remove_prefix(space.size());
      if (text.ends_with(space)) text.remove_suffix(space.size());
    }
  }
  return text;
}

bool equal_ignoring_case(std::string_view a, std::string_view b) noexcept {
  return std::ranges::equal(a, b, {}, to_lower, to_lower);
}

std::string printable(std::string_view text) {
  std::string safe;
  while (!text.empty()) {
    const auto first = static_cast<unsigned char>(text.front());
    const char32_t c = take_code_point(text);
    if (c == invalid_code_point) {
      append_hex(safe += "\\x", first, 2);
    } else if (const std::size_t named = std::u32string_view(U"\n\r\t").find(c); named != std::string_view::npos) {
      (safe += '\\') += "nrt"[named];
    } else if (steers_terminals(c)) {
      append_hex(safe += "\\u", c, 4);
    } else {
      append_utf8(safe, c);
    }
  }
  return safe;
}

std::string shortened(std::string_view text, std::size_t most) {
  if (text.size() <= most) return std::string(text);
  std::size_t head = most * 2 / 3;
  std::size_t tail = text.size() - (most / 3);
  for (int i = 0; i < 3 && head > 0 && is_continuation(text[head]); ++i) --head;
  for (int i = 0; i < 3 && tail < text.size() && is_continuation(text[tail]); ++i) ++tail;
  return concat(text.substr(0, head), "...", text.substr(tail));
}

std::string in_quotes(std::string_view text) { return concat('"', printable(shortened(text, 90)), '"'); }

std::string size_text(std::uint64_t bytes) {
  if (bytes == 1) return "1 byte";
  static constexpr std::array<std::string_view, 4> units{" bytes", " KiB", " MiB", " GiB"};
  std::size_t unit = 0;
  for (; bytes != 0 && bytes % 1024 == 0 && unit + 1 < units.size(); ++unit) bytes /= 1024;
  return concat(bytes, units[unit]);
}

std::string listed(std::span<const std::string_view> names, std::string_view last_joint, std::size_t most) {
  std::string text;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (i == most) return concat(text, " ", last_joint, " ", names.size() - most, " more");
    if (i > 0) text += i + 1 == names.size() ? concat(" ", last_joint, " ") : ", ";
    text += shortened(names[i], 90);
  }
  return text;
}

std::string_view nearest(std::string_view word, std::span<const std::string_view> candidates) {
  constexpr std::size_t longest = 128;  // Keeps the quadratic comparison quick.
  if (word.size() > longest) return {};
  std::string_view best;
  std::size_t best_distance = std::min<std::size_t>((word.size() + 1) / 3, 3) + 1;
  for (const std::string_view candidate : candidates) {
    if (std::max(candidate.size(), word.size()) - std::min(candidate.size(), word.size()) >= best_distance) continue;
    if (const std::size_t distance = edit_distance(word, candidate); distance < best_distance) {
      best = candidate;
      best_distance = distance;
    }
  }
  return best;
}

std::string did_you_mean(std::string_view word, std::span<const std::string_view> candidates) {
  const std::string_view best = nearest(word, candidates);
  return best.empty() ? std::string() : concat("; did you mean ", in_quotes(best), "?");
}

}  // namespace waybill
