// How the reader words faults, and gives them their places.
#include <algorithm>
#include <array>
#include <span>

#include "core/path.hpp"
#include "json/locator.hpp"
#include "json/reader.hpp"
#include "text/numbers/number_reader.hpp"
#include "text/utf8.hpp"

namespace waybill::json {
namespace {

constexpr std::size_t most_warnings = 1000;

bool continues_word(char c) noexcept { return is_identifier_byte(c) || c == '.' || c == '+' || c == '-'; }

/// The word, number, short string or single character that `rest` starts with.
std::string_view first_token(std::string_view rest) {
  rest = rest.substr(0, 40);
  if (const std::size_t stop = rest.find_first_of("\"\r\n", 1);
      rest[0] == '"' && stop < rest.size() && rest[stop] == '"') {
    return rest.substr(0, stop + 1);
  }
  const bool word = continues_word(rest[0]) && static_cast<signed char>(rest[0]) > 0;
  if (word) return {rest.begin(), std::ranges::find_if_not(rest, continues_word)};
  std::string_view after = rest;
  take_code_point(after);
  return rest.substr(0, rest.size() - after.size());
}

struct Hint {
  std::string_view start;
  std::string_view advice;
};

/// Files that are something else altogether.
constexpr std::array<Hint, 6> other_formats{{
    {"version https://git-lfs", "the text is a Git LFS pointer; fetch the file with git lfs pull"},
    {"\xC1\x83\x2A\x9E", "this is an Unreal asset; export it as JSON in the editor"},
    {"\x1F\x8B", "this is compressed with gzip; unpack it first, or load it from a file"},
    {"\x28\xB5\x2F\xFD", "this is compressed with zstd; unpack it first, or load it from a file"},
    {"PK\x03\x04", "this is a ZIP archive or an Office file, not JSON"},
    {"{\\rtf", "this is rich text; save it as plain text"},
}};

constexpr std::string_view typographic = "this is a typographic quote, and JSON needs a plain one";
constexpr std::string_view fence = "a Markdown fence is taken only around whole documents, and not in strict mode";
constexpr std::string_view full_width = "this is a full-width character, and JSON needs the ASCII one";
constexpr std::array<Hint, 14> hints{{
    {"'", "JSON strings are in double quotes"},
    {"\xE2\x80\x9C", typographic},
    {"\xE2\x80\x9D", typographic},
    {"\xE2\x80\x9E", typographic},
    {"\xEF\xBC", full_width},
    {"\xEF\xBD", full_width},
    {"\xE2\x88\x92", "this is a typographic minus, and JSON needs a hyphen"},
    {"\xEF\xBB\xBF", "strict mode takes no byte order mark"},
    {"//", "strict mode takes no comments"},
    {"#", "a comment starts with //"},
    {"<<<<<<<", "this is the marker of a merge conflict"},
    {"<", "this looks like XML or HTML"},
    {"```", fence},
    {"~~~", fence},
}};

std::string_view advice_among(std::span<const Hint> known, std::string_view text) {
  const auto found = std::ranges::find_if(known, [&](const Hint& hint) { return text.starts_with(hint.start); });
  return found != known.end() ? found->advice : std::string_view();
}

std::string_view number_hint(std::string_view before, std::string_view rest) {
  const bool after_digit = !before.empty() && is_digit(before.back());
  if (after_digit && is_letter(rest[0])) return "a JSON number is decimal, with no unit or suffix";
  if (before.size() > 1 && before.back() == ',' && is_digit(before[before.size() - 2]) && is_digit(rest[0])) {
    return "a JSON number has a decimal point, and no comma";
  }
  std::string_view number = first_token(rest);
  if (number.size() < 2 || number.find_first_not_of("+-.0123456789") != std::string_view::npos) return {};
  if (number[0] == '+') return "a JSON number has no plus sign";
  if (number[0] == '-') number.remove_prefix(1);
  if (number.starts_with('.') || number.ends_with('.')) return "a JSON number has digits on both sides of its point";
  return number.size() > 1 && number[0] == '0' && is_digit(number[1]) ? "a JSON number has no leading zeros" : "";
}

/// The likely cause of a fault between `before` and `rest`, or nothing.
std::string_view hint_for(std::string_view before, std::string_view rest, bool strict) {
  if (rest.starts_with("/*")) return strict ? "strict mode takes no comments" : "this comment is never closed";
  if (const std::string_view advice = advice_among(hints, rest); !advice.empty()) return advice;
  if (strict && (rest[0] == '}' || rest[0] == ']') && trimmed(before).ends_with(',')) {
    return "strict mode takes no trailing comma";
  }
  if (before.ends_with('"') && is_identifier_byte(rest[0])) return R"(a quote inside a string is written \")";
  if (const std::optional<Word> word = strict ? word_in(first_token(rest)) : std::nullopt) {
    if (*word >= Word::not_a_number) return "strict mode takes no bare nan or inf";
    if (is_upper(rest[0])) return "strict mode takes only true, false and null, in lower case";
  }
  return number_hint(before, rest);
}

Error placed(Locator& locator, const Note& note, std::string_view source) {
  Place place = locator.place_of(note.at);
  place.source = source;
  extend_path(place.path, note.inner_path);
  return {note.code, printable(note.reason), std::move(place)};
}

}  // namespace

const char* Reader::fail(const char* at, ErrorCode code, std::string reason) {
  rare().fault = {at, code, std::move(reason)};
  return nullptr;
}

const char* Reader::fail(const char* at, const Error& cause) {
  rare().fault = {at, cause.code(), cause.reason(), cause.path()};
  return nullptr;
}

const char* Reader::bad_byte(const char* at) {
  return fail(at, ErrorCode::encoding,
              concat("the byte ", *at,
                     " is not valid UTF-8; if the text is in another encoding, such as Windows-1252, "
                     "save it as UTF-8"));
}

const char* Reader::unexpected(const char* at, std::string_view expected) {
  if (at == end_) {
    const bool empty = skip_space(begin_) == end_;
    return fail(at, ErrorCode::syntax,
                concat("expected ", expected, ", but the text ", empty ? "is empty" : "ends here"));
  }
  const std::string_view rest(at, static_cast<std::size_t>(end_ - at));
  if (strict_ && at - begin_ < 2 && (rest[0] == '\0' || rest.starts_with("\xFF\xFE") || rest.starts_with("\xFE\xFF"))) {
    return fail(at, ErrorCode::encoding, "the text looks like UTF-16, and strict mode takes only UTF-8");
  }
  if (const std::string_view format = advice_among(other_formats, {begin_, end_}); !format.empty()) {
    return fail(at, ErrorCode::syntax, std::string(format));
  }
  if (static_cast<signed char>(*at) < 0 && utf8_sequence_length(at, end_) == 0) return bad_byte(at);
  const std::string_view hint = hint_for({begin_, at}, rest, strict_);
  return fail(at, ErrorCode::syntax,
              concat("expected ", expected, ", found '", first_token(rest), "'", hint.empty() ? "" : "; ", hint));
}

const char* Reader::missing_separator(const char* at, char closer) {
  return unexpected(at, concat("',' or '", closer, "'"));
}

const char* Reader::too_deep(const char* at) {
  return fail(at, ErrorCode::limit, concat("the nesting is deeper than ", max_depth_, " levels (limit: max_depth)"));
}

std::string Reader::shown(const char* at) const {
  if (peek(at) == '{' || peek(at) == '[') return *at == '{' ? "an object" : "an array";
  Reader scout(strict_);
  scout.begin_ = begin_;
  scout.end_ = end_;
  const char* after = scout.skip_value(at);
  return after != nullptr ? shortened({at, after}, 90) : std::string();
}

const char* Reader::mismatch(const char* at, std::string_view expected) {
  if (peek(at) == '"' && skip_value(at) == nullptr) return nullptr;
  const std::string found = shown(at);
  if (found.empty()) return unexpected(at, expected);
  return fail(at, ErrorCode::type_mismatch, concat("expected ", expected, ", found ", found));
}

bool Reader::takes_warning() {
  if (!wants_warnings_) return false;
  if (rare().warnings.size() < most_warnings) return true;
  ++rare_->warnings_dropped;
  return false;
}

void Reader::warn(Note note) {
  ++notes_taken_;
  rare().warnings.push_back(std::move(note));
}

void Reader::warn_of_repeat(const char* key_at) {
  if (!takes_warning()) return;
  warn({key_at, ErrorCode::repeated_key, concat("the key ", shown(key_at), " is repeated; its last value is taken")});
}

void Reader::hide_key_of(const char* at) { rare().hidden.push_back(at); }

void Reader::forget_warnings() noexcept {
  if (!rare_) return;
  rare_->warnings.clear();
  rare_->warnings_dropped = 0;
}

Error Reader::error() const {
  if (rare_->placed_fault) return *rare_->placed_fault;
  Locator locator(begin_, end_, rare_->hidden);
  return placed(locator, rare_->fault, {});
}

void Reader::add_warnings_to(std::vector<Error>& warnings, std::string_view source) const {
  if (!rare_) return;
  std::ranges::stable_sort(rare_->warnings, {}, &Note::at);
  Locator locator(begin_, end_, rare_->hidden);
  for (const Note& note : rare_->warnings) warnings.push_back(placed(locator, note, source));
  if (rare_->warnings_dropped == 0) return;
  warnings.emplace_back(ErrorCode::limit, concat("and ", rare_->warnings_dropped, " more warnings"),
                        Place{.source = std::string(source)});
}

}  // namespace waybill::json
