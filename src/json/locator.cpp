#include "json/locator.hpp"

#include <algorithm>
#include <ranges>

#include "core/path.hpp"
#include "json/reader.hpp"

namespace waybill::json {
namespace {

/// A key of any length costs a path the same.
std::string step_for(std::string_view quoted) {
  std::string_view key = quoted.substr(1, quoted.size() - 2);
  // A lenient reader would take a key that starts with a NUL for UTF-16.
  Reader reader(true);
  if (quoted.size() < 1000) reader.read_string(reader.start(quoted), key);
  return key_step(shortened(key, 1000));
}

}  // namespace

Locator::Locator(const char* origin, const char* begin, const char* end, std::vector<const char*> hidden)
    : counted_(origin), followed_(begin), end_(end), hidden_(std::move(hidden)) {
  std::ranges::sort(hidden_);
}

Place Locator::place_of(const char* position) {
  count_lines_to(position);
  follow_to(position);
  return {.line = line_, .column = column_, .path = path()};
}

void Locator::count_lines_to(const char* position) {
  for (; counted_ < position; ++counted_) {
    const bool lone_return = *counted_ == '\r' && (counted_ + 1 == end_ || counted_[1] != '\n');
    if (*counted_ == '\n' || lone_return) {
      ++line_;
      column_ = 1;
    } else if ((*counted_ & 0xC0) != 0x80) {
      ++column_;
    }
  }
}

void Locator::follow_to(const char* position) {
  for (;; take_token()) {
    if (levels_.empty()) {
      if (followed_ >= position) return;
      continue;
    }
    Level& level = levels_.back();
    if (std::ranges::binary_search(hidden_, followed_)) level.hidden = true;
    // The path of a key includes that key.
    const bool at_key =
        followed_ == position && followed_ != end_ && *followed_ == '"' && !level.is_array && level.key.empty();
    if (followed_ >= position && !at_key) return;
  }
}

void Locator::take_token() {
  const char* token = followed_++;
  if (*token == '{' || *token == '[') levels_.push_back({*token == '['});
  if (*token == '/') followed_ = end_of_comment(token);
  if (*token == '"') followed_ = end_of_string(token);
  if (levels_.empty()) return;
  Level& level = levels_.back();
  if (*token == '"' && !level.is_array && level.key.empty() && followed_ != end_) level.key = {token, followed_};
  if (*token == ',') level = {level.is_array, level.index + 1};
  if (*token == '}' || *token == ']') levels_.pop_back();
}

const char* Locator::end_of_string(const char* quote) const {
  const char* at = quote + 1;
  while (at != end_ && *at != '"') at += *at == '\\' && at + 1 != end_ ? 2 : 1;
  return at == end_ ? at : at + 1;
}

const char* Locator::end_of_comment(const char* slash) const {
  const std::string_view rest(slash, end_);
  const std::size_t close = rest.starts_with("/*") ? rest.find("*/", 2) : rest.find_first_of("\r\n");
  if (close == std::string_view::npos) return end_;
  return slash + close + (rest[close] == '*' ? 2 : 0);
}

std::string Locator::Level::step() const {
  if (is_array) return index_step(index);
  return key.empty() || hidden ? std::string() : step_for(key);
}

// A thousand warnings may each have a path, so a very long one keeps only its ends.
std::string Locator::path() const {
  constexpr std::size_t longest_end = 4096;
  std::string text;
  std::size_t first = 0;
  for (; first < levels_.size() && text.size() < longest_end; ++first) extend_path(text, levels_[first].step());
  std::vector<std::string> tail;
  std::size_t last = levels_.size();
  for (std::size_t size = 0; last > first && size < longest_end;)
    size += tail.emplace_back(levels_[--last].step()).size();
  if (last > first) text += "[...]";
  for (const std::string& step : std::views::reverse(tail)) extend_path(text, step);
  return text;
}

}  // namespace waybill::json
