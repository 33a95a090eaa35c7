#include "input/splitter.hpp"

#include <algorithm>
#include <utility>

#include "text/json/scan.hpp"
#include "text/text.hpp"

namespace waybill::cli {
namespace {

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
  json::Scan scan;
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
  const After outside = json::opens_container(piece.text.front()) ? After::container : After::other;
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

Error Splitter::fault(ErrorCode code, std::string reason) const { return {code, std::move(reason), lines_.place()}; }

Result<void> Splitter::skip_gap() {
  for (;;) {
    if (mode_ == Mode::json ? json::gap_is_unfinished(rest()) : rest().empty()) {
      const Result<bool> more = read_more();
      if (!more) return more.error();
      if (*more) continue;
    }
    if (rest().empty()) return {};
    const std::size_t size = mode_ == Mode::json ? json::gap_length(rest()) : (is_space(rest().front()) ? 1 : 0);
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
  if (mode_ != Mode::strict_json) {
    Result<bool> more = input_->read_text(held_);
    if (more || more.error().code() != ErrorCode::encoding || !more.error().place().source.empty()) return more;
    return Error(ErrorCode::encoding, more.error().reason(), lines_.place_after(held_));
  }
  const Result<std::string_view> bytes = input_->read_bytes();
  if (!bytes) return bytes.error();
  held_ += *bytes;
  return !bytes->empty();
}

Piece Splitter::take(std::size_t size) {
  const Place start = lines_.place();
  const Piece piece{rest().substr(0, size), start.line, start.column};
  lines_.pass(piece.text);
  taken_ += size;
  return piece;
}

}  // namespace waybill::cli
