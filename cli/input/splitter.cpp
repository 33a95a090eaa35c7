#include "input/splitter.hpp"

#include <algorithm>
#include <utility>

#include "frame/json_scan.hpp"
#include "text/text.hpp"

namespace waybill::cli {
namespace {

using namespace std::string_view_literals;

/// Room for the longest thing that `gap_size` looks for: a fence with its language.
constexpr std::size_t gap_lookahead = 32;

/// The size of what `text` starts with, if that can lie between values. Comments are left to `JsonScan`.
std::size_t gap_size(std::string_view text) {
  // NULs end Unreal's strings, Ctrl-Z ends a DOS file, and a record separator starts each value of RFC 7464.
  if (is_space(text.front()) || "\0\x1A\x1E"sv.find(text.front()) != std::string_view::npos) return 1;
  for (const std::string_view space : {"\xC2\xA0", "\xE2\x80\x8B", "\xE3\x80\x80", "\xEF\xBB\xBF"}) {
    if (text.starts_with(space)) return space.size();
  }
  if (!text.starts_with("```")) return 0;
  const auto ends_language = [](char c) { return !is_letter(c) && !is_digit(c); };
  return static_cast<std::size_t>(std::find_if(text.begin() + 3, text.end(), ends_language) - text.begin());
}

/// 0 if the word may go on.
std::size_t word_end(std::string_view text, std::size_t from) {
  const std::size_t end = text.find_first_of(",]/ \t\r\n", from);
  return end == std::string_view::npos ? 0 : end;
}

}  // namespace

Result<std::optional<Piece>> Splitter::next() { return mode_ == Mode::lines ? next_line() : next_value(); }

Result<std::optional<Piece>> Splitter::next_line() {
  for (std::size_t searched = 0;;) {
    if (const std::size_t end = rest().find('\n', searched); end != std::string_view::npos) {
      Piece piece = take(end + 1);
      piece.text.remove_suffix(1);
      return std::optional(piece);
    }
    searched = rest().size();
    const Result<bool> more = read_more();
    if (!more) return more.error();
    if (!*more) return rest().empty() ? std::optional<Piece>() : take(rest().size());
  }
}

Result<std::optional<Piece>> Splitter::next_value() {
  for (;;) {
    if (const Result<void> skipped = skip_gap(); !skipped) return skipped.error();
    if (rest().empty() && in_array()) return fault(ErrorCode::syntax, "the text ends inside an array");
    if (rest().empty()) return std::optional<Piece>();
    const Result<bool> taken = take_punctuation();
    if (!taken) return taken.error();
    if (*taken) continue;
    Result<std::optional<Piece>> piece = take_value();
    if (!piece || *piece) return piece;
  }
}

/// Nothing if what it took was a comment.
Result<std::optional<Piece>> Splitter::take_value() {
  JsonScan scan;
  // Only here does a comma or a bracket end a number.
  const bool is_word = in_array() && (is_identifier_byte(rest().front()) || rest().front() == '-');
  std::size_t size = 0;
  for (std::size_t searched = 0; (size = is_word ? word_end(rest(), searched) : scan.find_end(rest())) == 0;) {
    searched = rest().size();
    const Result<bool> more = read_more();
    if (!more) return more.error();
    if (!*more) break;
  }
  const bool comment = mode_ == Mode::json && !is_word && (size != 0 ? scan.only_comment() : scan.in_comment());
  const Piece piece = take(size != 0 ? size : rest().size());
  if (comment) return std::optional<Piece>();
  const After outside = opens_container(piece.text.front()) ? After::container : After::other;
  after_ = in_array() ? After::element : outside;
  return std::optional(piece);
}

/// Takes a bracket or comma of an array that is being opened, or a comma after an object that was cut out of one.
/// A comma after a number is left to be an error, because `1,5` may be one number.
Result<bool> Splitter::take_punctuation() {
  const char c = rest().front();
  const bool lenient = mode_ == Mode::json;
  if (c == ',' && (after_ == After::element || (after_ == After::container && lenient))) {
    after_ = in_array() ? After::comma : After::other;
  } else if (c == '[' && opens_arrays_ && !in_array()) {
    after_ = After::opener;
  } else if (c == ']' && in_array() && (after_ != After::comma || lenient)) {
    after_ = After::container;
  } else {
    if (after_ != After::element || c == '/') return false;
    return fault(ErrorCode::syntax, "expected ',' or ']' after an element of the array");
  }
  take(1);
  return true;
}

Error Splitter::fault(ErrorCode code, std::string reason) const {
  return {code, std::move(reason), {.line = line_, .column = column_}};
}

Result<void> Splitter::skip_gap() {
  for (;;) {
    const std::string_view ahead = rest().substr(0, gap_lookahead);
    const bool may_be_cut =
        ahead.empty() || ((ahead[0] == '`' || static_cast<signed char>(ahead[0]) < 0) && ahead.size() < gap_lookahead &&
                          ahead.find('\n') == std::string_view::npos);
    if (may_be_cut) {
      const Result<bool> more = read_more();
      if (!more) return more.error();
      if (*more) continue;
    }
    if (rest().empty()) return {};
    const std::size_t size =
        mode_ == Mode::json ? gap_size(rest().substr(0, gap_lookahead)) : (is_space(rest().front()) ? 1 : 0);
    if (size == 0) return {};
    take(size);
  }
}

Result<bool> Splitter::read_more() {
  held_.erase(0, taken_);
  taken_ = 0;
  if (held_.size() > most_) {
    return fault(
        ErrorCode::limit,
        "the message that starts here is too long (limit: max_message; raise it with --option max_message=SIZE)");
  }
  if (mode_ != Mode::strict_json) return input_->read_text(held_);
  const Result<std::string_view> bytes = input_->read_bytes();
  if (!bytes) return bytes.error();
  held_ += *bytes;
  return !bytes->empty();
}

Piece Splitter::take(std::size_t size) {
  const Piece piece{rest().substr(0, size), line_, column_};
  taken_ += size;
  std::string_view last_line = piece.text;
  if (const std::size_t end = last_line.rfind('\n'); end != std::string_view::npos) {
    line_ += static_cast<std::size_t>(std::ranges::count(last_line, '\n'));
    column_ = 1;
    last_line.remove_prefix(end + 1);
  }
  column_ += static_cast<std::size_t>(std::ranges::count_if(last_line, [](char c) { return (c & 0xC0) != 0x80; }));
  return piece;
}

}  // namespace waybill::cli
