// Strings with escapes or non-ASCII characters.
#include "json/reader.hpp"
#include "json/wide_text.hpp"
#include "text/utf8.hpp"

namespace waybill::json {
namespace {

constexpr char32_t no_unit = 0xFFFFFFFF;

/// The character that a one-letter escape stands for, or NUL.
char unescaped(char letter) noexcept {
  switch (letter) {
    case '"':
    case '\\':
    case '/': return letter;
    case 'b': return '\b';
    case 'f': return '\f';
    case 'n': return '\n';
    case 'r': return '\r';
    case 't': return '\t';
    default: return '\0';
  }
}

/// The value of the `\uXXXX` at `at`.
char32_t unit_at(const char* at, const char* end) noexcept {
  if (end - at < 6 || at[0] != '\\' || at[1] != 'u') return no_unit;
  char32_t unit = 0;
  for (const char digit : std::string_view(at + 2, 4)) {
    if (hex_value(digit) < 0) return no_unit;
    unit = (unit << 4) | static_cast<char32_t>(hex_value(digit));
  }
  return unit;
}

/// `raw` has been checked.
void unescape(std::string_view raw, std::string& text) {
  text.clear();
  text.reserve(raw.size());
  for (std::size_t plain = raw.find('\\'); plain != std::string_view::npos; plain = raw.find('\\')) {
    text.append(raw.data(), plain);
    raw.remove_prefix(plain);
    std::size_t length = 2;
    if (raw[1] == 'u') {
      const char* end = raw.data() + raw.size();
      const char32_t unit = unit_at(raw.data(), end);
      length = is_high_surrogate(unit) ? 12 : 6;
      append_utf8(text, length == 12 ? join_surrogates(unit, unit_at(raw.data() + 6, end)) : unit);
    } else {
      text += unescaped(raw[1]);
    }
    raw.remove_prefix(length);
  }
  text += raw;
}

}  // namespace

const char* Reader::check_escape(const char* at) {
  if (end_ - at < 2) return end_;
  if (unescaped(at[1]) != '\0') return at + 2;
  const char32_t unit = unit_at(at, end_);
  if (unit == no_unit) {
    const std::string_view escape(at, std::min<std::size_t>(end_ - at, at[1] == 'u' ? 6 : 2));
    return fail(at, ErrorCode::syntax, concat(escape, R"( is not an escape; a backslash itself is written \\)"));
  }
  if (is_high_surrogate(unit) && is_low_surrogate(unit_at(at + 6, end_))) return at + 12;
  if (!is_high_surrogate(unit) && !is_low_surrogate(unit)) return at + 6;
  return fail(at, ErrorCode::encoding,
              concat(std::string_view(at, 6), " is half of a surrogate pair, and no character"));
}

const char* Reader::check_string(const char* quote, const char* at, bool& escaped) {
  for (at = find_special(begin_, at, end_); at != end_; at = find_special(begin_, at, end_)) {
    if (*at == '"') return at + 1;
    if (*at == '\\') {
      escaped = true;
      at = check_escape(at);
      if (at == nullptr) return nullptr;
    } else if (static_cast<signed char>(*at) < 0) {
      const char* after = skip_wide_text(at, end_);
      if (after == at) return bad_byte(at);
      at = after;
    } else if (*at == '\t' && !strict_) {
      ++at;
    } else if (*at == '\n' || *at == '\r') {
      return fail(quote, ErrorCode::syntax,
                  R"(this string has no closing quote on its line; a line break is written \n)");
    } else {
      return fail(at, ErrorCode::syntax, concat("the control character ", *at, " must be escaped in a string"));
    }
  }
  return fail(quote, ErrorCode::syntax, "the text ends inside this string");
}

const char* Reader::read_string_slowly(const char* quote, const char* at, std::string_view& text,
                                       std::string* scratch) {
  bool escaped = false;
  const char* after = check_string(quote, at, escaped);
  if (after == nullptr) return nullptr;
  text = {quote + 1, static_cast<std::size_t>(after - quote - 2)};
  if (!escaped) return after;
  if (scratch == nullptr) scratch = &rare().scratch;
  unescape(text, *scratch);
  text = *scratch;
  return after;
}

}  // namespace waybill::json
