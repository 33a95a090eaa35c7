#include "text/json/lexical.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "text/lines.hpp"
#include "text/text.hpp"

namespace waybill::json {
namespace {

constexpr std::array<std::string_view, 5> wide_spaces{"\xC2\xA0", "\xE2\x80\xAF", "\xE2\x80\x8B", "\xE3\x80\x80",
                                                      byte_order_mark};
constexpr std::size_t shortest_fence = 3;
/// With its label. It bounds how far a stream must be read ahead.
constexpr std::size_t longest_fence = 256;

template <class Test>
std::size_t length_until(std::string_view text, Test stops) noexcept {
  return static_cast<std::size_t>(std::ranges::find_if(text, stops) - text.begin());
}

std::size_t wide_space_length(std::string_view text) noexcept {
  for (const std::string_view space : wide_spaces) {
    if (text.starts_with(space)) return space.size();
  }
  return 0;
}

bool is_fence_mark(char c) noexcept { return c == '`' || c == '~'; }
bool ends_label(char c) noexcept { return ends_line(c) || opens_container(c); }

/// Three or more backticks or tildes, and a label such as `json title="a"`, but not a document on the same line.
std::size_t fence_length(std::string_view text) noexcept {
  text = text.substr(0, longest_fence);
  const char mark = text.front();
  const std::size_t marks = length_until(text, [mark](char c) { return c != mark; });
  if (marks < shortest_fence) return 0;
  const std::string_view label = text.substr(marks, length_until(text.substr(marks), ends_label));
  const std::string_view language = trimmed(label);
  const bool is_label = !language.empty() && is_letter(language.front()) && label.find(mark) == std::string_view::npos;
  return is_label ? marks + label.size() : marks;
}

}  // namespace

std::size_t string_length(std::string_view text) noexcept {
  if (!text.starts_with('"')) return 0;
  for (std::size_t quote = text.find('"', 1); quote != std::string_view::npos; quote = text.find('"', quote + 1)) {
    std::size_t backslashes = 0;
    while (text[quote - 1 - backslashes] == '\\') ++backslashes;
    if (backslashes % 2 == 0) return quote + 1;
  }
  return text.size();
}

std::size_t token_length(std::string_view text) noexcept {
  if (text.empty() || text.front() == '"') return string_length(text);
  // The brackets are for Microsoft's nan(ind).
  const auto ends_word = [](char c) {
    return !is_digit(c) && !is_letter(c) && c != '.' && c != '-' && c != '+' && c != '(' && c != ')';
  };
  return std::max<std::size_t>(length_until(text, ends_word), 1);
}

std::size_t filler_length(std::string_view text) noexcept {
  // A NUL ends a message, and so no comment passes one.
  if (text.starts_with("//")) return length_until(text, [](char c) { return ends_line(c) || c == '\0'; });
  if (!text.starts_with("/*")) return wide_space_length(text);
  const std::size_t close = text.find("*/", 2);
  return close < text.size() && text.substr(0, close).find('\0') == std::string_view::npos ? close + 2 : 0;
}

std::size_t next_token(std::string_view text, std::size_t at) noexcept {
  while (at < text.size()) {
    const std::size_t length = is_space(text[at]) ? 1 : filler_length(text.substr(at));
    if (length == 0) break;
    at += length;
  }
  return at;
}

std::size_t gap_length(std::string_view text) noexcept {
  if (text.empty() || opens_container(text.front())) return 0;
  const char first = text.front();
  if (is_space(first) || first == '\0' || first == '\x1A' || first == '\x1E') return 1;
  return is_fence_mark(first) ? fence_length(text) : wide_space_length(text);
}

bool gap_is_unfinished(std::string_view text) noexcept {
  if (text.empty()) return true;
  if (is_fence_mark(text.front())) return text.size() < longest_fence && std::ranges::none_of(text, ends_label);
  return std::ranges::any_of(
      wide_spaces, [text](std::string_view space) { return text.size() < space.size() && space.starts_with(text); });
}

std::size_t next_document(std::string_view text, std::size_t at) noexcept {
  bool takes_comma = at != 0 && closes_container(text[at - 1]);
  while (at < text.size()) {
    std::size_t length = text[at] == '/' ? filler_length(text.substr(at)) : gap_length(text.substr(at));
    if (text[at] == ',' && std::exchange(takes_comma, false)) length = 1;
    if (length == 0) break;
    at += length;
  }
  return at;
}

}  // namespace waybill::json
