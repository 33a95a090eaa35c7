// How the reader words faults, and gives them their places.
#include <algorithm>

#include "core/path.hpp"
#include "core/utf8.hpp"
#include "json/locator.hpp"
#include "json/number_reader.hpp"
#include "json/reader.hpp"

namespace waybill::json {
namespace {

constexpr std::size_t most_warnings = 1000;

bool continues_word(char c) noexcept { return is_identifier_byte(c) || c == '.' || c == '+' || c == '-'; }

/// The word, number or single character that `rest` starts with.
std::string_view first_token(std::string_view rest) {
  rest = rest.substr(0, 40);
  const bool word = continues_word(rest[0]) && static_cast<signed char>(rest[0]) > 0;
  if (word) return {rest.begin(), std::ranges::find_if_not(rest, continues_word)};
  std::string_view after = rest;
  take_code_point(after);
  return rest.substr(0, rest.size() - after.size());
}

std::string_view hint_for(std::string_view rest, bool strict) {
  if (rest.starts_with('\'')) return "; JSON strings are in double quotes";
  if (rest.starts_with("\xE2\x80\x9C") || rest.starts_with("\xE2\x80\x9D")) {
    return "; this is a typographic quote, and JSON needs a plain one";
  }
  if (rest.starts_with("/*") && !strict) return "; this comment is never closed";
  if (rest.starts_with("/*") || rest.starts_with("//")) return "; strict mode takes no comments";
  if (rest.starts_with("\xEF\xBB\xBF")) return "; strict mode takes no byte order mark";
  if (rest.starts_with('#')) return "; a comment starts with //";
  if (rest.size() > 1 && rest[0] == '0' && is_digit(rest[1])) return "; a JSON number has no leading zeros";
  if (strict && word_in(first_token(rest))) return "; strict mode takes only true, false and null, in lower case";
  return "";
}

Error placed(Locator& locator, const Note& note, std::string_view source) {
  Place place = locator.place_of(note.at);
  place.source = source;
  extend_path(place.path, note.inner_path);
  return {note.code, note.reason, std::move(place)};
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
  if (static_cast<signed char>(*at) < 0 && utf8_sequence_length(at, end_) == 0) return bad_byte(at);
  std::string_view hint = hint_for(rest, strict_);
  if (strict_ && (*at == '}' || *at == ']') && trimmed({begin_, at}).ends_with(',')) {
    hint = "; strict mode takes no trailing comma";
  }
  return fail(at, ErrorCode::syntax, concat("expected ", expected, ", found '", first_token(rest), "'", hint));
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

const char* Reader::outermost(const char* at) const noexcept {
  return rare_ && rare_->inner_place != nullptr ? rare_->inner_place : at;
}

Reader::Outer Reader::enter_inner(std::string_view text, const char* place) {
  Rare& kept = rare();
  Outer outer{begin_, end_, place, kept.inner_place, kept.warnings.size(), {}, {}};
  outer.hidden.swap(kept.hidden);
  outer.ends.swap(kept.ends);
  kept.inner_place = outermost(place);
  begin_ = text.data();
  end_ = begin_ + text.size();
  return outer;
}

bool Reader::leave_inner(Outer& outer, bool succeeded) {
  Rare& kept = rare();
  std::vector<Note*> notes;
  for (Note& warning : std::span(kept.warnings).subspan(outer.warnings)) notes.push_back(&warning);
  if (!succeeded) notes.push_back(&kept.fault);
  std::ranges::stable_sort(notes, {}, &Note::at);
  Locator locator(begin_, begin_, end_, kept.hidden);
  for (Note* note : notes) {
    note->inner_path = placed(locator, *note, {}).path();
    note->at = outer.place;
  }
  kept.hidden.swap(outer.hidden);
  kept.ends.swap(outer.ends);
  kept.inner_place = outer.inner_place;
  begin_ = outer.begin;
  end_ = outer.end;
  return succeeded;
}

Error Reader::error() const {
  if (rare_->placed_fault) return *rare_->placed_fault;
  Locator locator(rare_->origin != nullptr ? rare_->origin : begin_, begin_, end_, rare_->hidden);
  return placed(locator, rare_->fault, {});
}

void Reader::add_warnings_to(std::vector<Error>& warnings, std::string_view source) const {
  if (!rare_) return;
  std::ranges::stable_sort(rare_->warnings, {}, &Note::at);
  Locator locator(rare_->origin != nullptr ? rare_->origin : begin_, begin_, end_, rare_->hidden);
  for (const Note& note : rare_->warnings) warnings.push_back(placed(locator, note, source));
  if (rare_->warnings_dropped == 0) return;
  warnings.emplace_back(ErrorCode::limit, concat("and ", rare_->warnings_dropped, " more warnings"),
                        Place{.source = std::string(source)});
}

}  // namespace waybill::json
