#include "json/locator.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

#include "core/path.hpp"
#include "json/reader.hpp"
#include "text/json/lexical.hpp"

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

Locator::Locator(const char* begin, const char* end, std::vector<const char*> hidden)
    : counted_(begin), followed_(begin), end_(end), hidden_(std::move(hidden)) {
  std::ranges::sort(hidden_);
}

Place Locator::place_of(const char* position) {
  if (counted_ < position) lines_.pass({std::exchange(counted_, position), position});
  follow_to(position);
  Place place = lines_.place();
  place.path = path();
  return place;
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
  const char* token = followed_;
  const std::string_view rest(token, end_);
  followed_ +=
      std::max({std::size_t{1}, string_length(rest), filler_length(rest), levels_.empty() ? gap_length(rest) : 0});
  if (opens_container(*token)) levels_.push_back({*token == '['});
  if (levels_.empty()) return;
  Level& level = levels_.back();
  if (*token == '"' && !level.is_array && level.key.empty() && followed_ != end_) level.key = {token, followed_};
  if (*token == ',') level = {level.is_array, level.index + 1};
  if (closes_container(*token)) levels_.pop_back();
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
