// The reader's slower paths: the edges of a document, comments, words and skipping.
#include "json/reader.hpp"

#include <algorithm>
#include <array>

#include "core/encoding.hpp"
#include "json/number_reader.hpp"

namespace waybill::json {
namespace {

constexpr std::string_view fence = "```";
/// Skipping a value shorter than this again is quicker than remembering its end.
constexpr std::ptrdiff_t worth_remembering = 128;

bool ends_line(char c) noexcept { return c == '\n' || c == '\r'; }

std::string_view between(const char* first, const char* end) noexcept {
  return {first, static_cast<std::size_t>(end - first)};
}

/// The length of the comment, no-break space, zero-width space or byte order mark that `text` starts with, or 0.
std::size_t filler_length(std::string_view text) noexcept {
  if (text.starts_with("//")) return static_cast<std::size_t>(std::ranges::find_if(text, ends_line) - text.begin());
  if (text.starts_with("/*")) {
    const std::size_t close = text.find("*/", 2);
    return close != std::string_view::npos ? close + 2 : 0;
  }
  for (const std::string_view space : {"\xC2\xA0", "\xE2\x80\x8B", "\xE3\x80\x80", "\xEF\xBB\xBF"}) {
    if (text.starts_with(space)) return space.size();
  }
  return 0;
}

}  // namespace

std::optional<Word> word_in(std::string_view text) noexcept {
  static constexpr std::array<std::pair<std::string_view, Word>, 7> words{{
      {"null", Word::null},
      {"none", Word::null},
      {"true", Word::yes},
      {"false", Word::no},
      {"nan", Word::not_a_number},
      {"inf", Word::infinity},
      {"infinity", Word::infinity},
  }};
  const bool negative = text.starts_with('-');
  const bool has_sign = negative || text.starts_with('+');
  if (has_sign) text.remove_prefix(1);
  // Microsoft's runtime prints nan(ind) and nan(snan).
  if (equal_ignoring_case(text.substr(0, 4), "nan(") && text.ends_with(')')) text = "nan";
  for (const auto& [spelling, word] : words) {
    if (!equal_ignoring_case(text, spelling) || (has_sign && word < Word::not_a_number)) continue;
    return word == Word::infinity && negative ? Word::minus_infinity : word;
  }
  return std::nullopt;
}

void Reader::RareDeleter::operator()(Rare* rare) const noexcept { delete rare; }

Reader::Rare& Reader::rare() {
  if (!rare_) rare_.reset(new Rare);
  return *rare_;
}

const char* Reader::start_slowly(std::string_view text) {
  if (text.empty()) begin_ = end_ = "";
  if (strict_ || text.empty()) return skip_space(begin_);
  std::string decoded;
  const Result<std::string_view> utf8 = as_utf8(text, decoded);
  if (!utf8) {
    rare().placed_fault = utf8.error();
    return nullptr;
  }
  text = decoded.empty() ? *utf8 : (rare().decoded = std::move(decoded));
  begin_ = text.empty() ? "" : text.data();
  end_ = begin_ + text.size();

  const char* first = skip_space(begin_);
  if (!has(first, "```")) return first;
  const char* inside = std::find_if(first + fence.size(), end_, [](char c) { return !is_letter(c) && !is_digit(c); });
  const std::size_t close = between(inside, end_).rfind(fence);
  if (close != std::string_view::npos && skip_between_documents(inside + close + fence.size()) == end_) {
    end_ = inside + close;
  }
  rare().origin = std::exchange(begin_, inside);
  return skip_space(begin_);
}

const char* Reader::skip_between_documents(const char* at) const noexcept {
  // Unreal ends a string with a NUL, and DOS a file with Ctrl-Z.
  for (at = skip_space(at); !strict_ && at != end_ && (*at == '\0' || *at == '\x1A');) at = skip_space(at + 1);
  return at;
}

bool Reader::finish_slowly(const char* at) {
  at = skip_between_documents(at);
  if (at == end_) return true;
  if (*at != '{' && *at != '[') return unexpected(at, "the end of the text") != nullptr;
  fail(at, ErrorCode::syntax, "a second document starts here; several, as in JSON Lines, can only be read as a list");
  return false;
}

const char* Reader::skip_comments(const char* at) const noexcept {
  while (!strict_) {
    const std::size_t length = filler_length(between(at, end_));
    if (length == 0) break;
    at = find_non_space(at + length, end_);
  }
  return at;
}

const char* Reader::try_word(const char* at, Word& word) const noexcept {
  if (has(at, "true")) return word = Word::yes, at + 4;
  if (has(at, "false")) return word = Word::no, at + 5;
  if (has(at, "null")) return word = Word::null, at + 4;
  if (strict_ || at == end_) return nullptr;
  const char* limit = at + std::min<std::ptrdiff_t>(end_ - at, 16);
  const char* after = std::find_if(at + 1, limit, [](char c) { return !is_letter(c) && c != '(' && c != ')'; });
  const std::optional<Word> found = word_in(between(at, after));
  if (!found) return nullptr;
  word = *found;
  return after;
}

const char* Reader::skip_value(const char* at) { return skip(at, false); }

const char* Reader::look_past(const char* at) { return skip(at, true); }

const char* Reader::skip(const char* at, bool remember) {
  const char first = peek(at);
  if (first == '"') {
    bool escaped = false;
    return check_string(at, at + 1, escaped);
  }
  if (first != '{' && first != '[') {
    Word word{};
    const char* after = skip_number(at, end_);
    if (after == nullptr) after = try_word(at, word);
    return after != nullptr ? after : unexpected(at, "a value");
  }
  if (rare_ && !rare_->ends.empty()) {
    if (const auto known = rare_->ends.find(at); known != rare_->ends.end()) return known->second;
  }
  const auto skip_inner = [&](const char* inner) {
    const char* after = skip(inner, remember);
    if (remember && after != nullptr && after - inner >= worth_remembering && *inner != '"') rare().ends[inner] = after;
    return after;
  };
  if (first == '[') return each_item(at, ']', skip_inner);
  return each_member(at, [&](std::string_view, const char*, const char* value) { return skip_inner(value); });
}

}  // namespace waybill::json
