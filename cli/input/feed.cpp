#include "input/feed.hpp"

#include <cerrno>
#include <system_error>
#include <utility>

#include <waybill/codec/json_text.hpp>

#include "output/excerpt.hpp"
#include "system.hpp"
#include "text/lines.hpp"
#include "text/text.hpp"
#include "text/utf8.hpp"

namespace waybill::cli {
namespace {

using Message = std::optional<std::string_view>;

Error at_offset(ErrorCode code, std::string reason, std::string_view line, std::size_t offset) {
  return {code, std::move(reason), LineCounter().place_after(line.substr(0, offset))};
}

/// Takes `0a1b`, `0A 1B`, `0a:1b` and `0x0a, 0x1b`.
Result<void> append_hex(std::string_view line, Buffer& out) {
  for (std::size_t at = 0; at < line.size();) {
    if (std::string_view(" \t:,-").find(line[at]) != std::string_view::npos) {
      ++at;
      continue;
    }
    if (equal_ignoring_case(line.substr(at, 2), "0x")) at += 2;
    const int high = at < line.size() ? hex_value(line[at]) : -1;
    const int low = at + 1 < line.size() ? hex_value(line[at + 1]) : -1;
    if (high < 0 || low < 0)
      return at_offset(ErrorCode::syntax, "expected two hexadecimal digits for a byte", line, at);
    const auto byte = static_cast<char>((high * 16) + low);
    out.append({&byte, 1});
    at += 2;
  }
  return {};
}

Result<void> append_text(std::string_view line, Buffer& out) {
  if (const std::size_t at = find_invalid_utf8(line); at != std::string_view::npos) {
    return at_offset(
        ErrorCode::encoding,
        concat("the byte ", line[at], " is not valid UTF-8; save the text as UTF-8, or send bytes with --hex"), line,
        at);
  }
  out.append(line);
  return {};
}

Error spool_error() {
  return {ErrorCode::io,
          concat("cannot keep the messages to repeat in a temporary file: ", std::generic_category().message(errno))};
}

}  // namespace

Feed::Feed(const Arguments& arguments, Documents& documents, const DocumentRules& rules, std::size_t max_message)
    : arguments_(&arguments),
      documents_(&documents),
      rules_(rules),
      max_message_(max_message),
      names_(arguments.operands.begin() + 1, arguments.operands.end()) {
  if (names_.empty()) names_.emplace_back("-");
}

Result<void> Feed::check_files() {
  for (const std::string& name : names_) {
    const Result<std::optional<std::uint64_t>> size = probe_input(name);
    if (!size) return size.error();
    total_bytes_ = total_bytes_ && *size ? std::optional(*total_bytes_ + **size) : std::nullopt;
    if (name == "-") typed_ = is_terminal(standard_input);
  }
  return {};
}

Result<Message> Feed::next() {
  while (!stopped_ && pass_ == 1) {
    const Result<std::optional<Piece>> piece = next_piece();
    if (!piece) return piece.error();
    if (!*piece) break;
    place_.line = (*piece)->line;
    place_.column = (*piece)->column;
    if (const Result<void> prepared = prepare((*piece)->text); !prepared) {
      refuse(prepared.error(), excerpt_of((*piece)->text, prepared.error().place(), place_.line));
      continue;
    }
    if (const Result<void> kept = keep_for_repeats(); !kept) return kept.error();
    first_pass_messages_ = ++given_;
    return Message(message_.view());
  }
  return stopped_ || !spool_ ? Message() : next_repeat();
}

Result<std::optional<Piece>> Feed::next_piece() {
  for (;;) {
    if (values_) {
      Result<std::optional<Piece>> piece = values_->next();
      if (!piece && (piece.error().line() != 0 || values_->are_cbor() || piece.error().code() == ErrorCode::limit))
        return piece.error().in(place_.source);
      if (!piece || *piece) return piece;
      bytes_done_ += input_->bytes_read();
      values_.reset();
      input_.reset();
    }
    if (names_begun_ == names_.size()) return std::optional<Piece>();
    const std::string& name = names_[names_begun_++];
    const bool lines = arguments_->text || arguments_->hex;
    if (name == "-" && typed_)
      note(concat("Type ", lines ? "lines" : "JSON", " to send. End with ", end_of_input_key, "."));
    const Splitter::Mode json = rules_.strict ? Splitter::Mode::strict_json : Splitter::Mode::json;
    // As text, a message may be longer than it is on the link: indented, or in hexadecimal.
    values_.emplace(input_.emplace(name, keep_waiting_), lines ? Splitter::Mode::lines : json, 4 * max_message_,
                    arguments_->each);
    place_.source = input_name(name);
  }
}

Result<void> Feed::prepare(std::string_view text) {
  message_.clear();
  if (arguments_->hex) return append_hex(text, message_);
  if (arguments_->text) return append_text(text, message_);
  std::vector<Error> warnings;
  const Result<void> rewritten = rewrite(text, warnings);
  for (const Error& warning : warnings) warnings_.show(placed_in_whole(warning, place_));
  if (rewritten) {
    check_envelope();
    return {};
  }
  const Error& error = rewritten.error();
  const bool is_prose = error.code() == ErrorCode::syntax && !values_->are_cbor() && is_letter(text.front());
  std::string advice = is_prose ? "; to send lines of text, add --text" : "";
  // A value that is never closed takes in the lines after it, so the fault shows far from its cause.
  if (error.code() == ErrorCode::syntax && error.line() > 1) {
    advice += concat(" (in the value that starts at line ", place_.line, ")");
  }
  return Error(error.code(), error.reason() + advice, error.place());
}

Result<void> Feed::rewrite(std::string_view piece, std::vector<Error>& warnings) {
  if (!values_->are_cbor()) return documents_->rewrite(piece, message_, warnings);
  const Result<std::string_view> json = documents_->as_json(piece, as_json_);
  return json ? documents_->rewrite(*json, message_, warnings, piece) : json.error();
}

// Unreal reads only defaults from the wrong form, and says nothing.
void Feed::check_envelope() {
  if (rules_.cbor) return;
  if (rules_.schema.empty() && !rules_.tag.empty()) return check_tag();
  if (!rules_.schema.empty() || rules_.envelope.value_or(Envelope::automatic) == Envelope::automatic) return;
  const bool wanted = rules_.envelope == Envelope::always;
  if (documents_->class_name(message_.view()).has_value() == wanted) return;
  warnings_.show({ErrorCode::unknown_class,
                  wanted ? "this is sent with no envelope, despite envelope=always; name its class with --type"
                         : "this is sent in its envelope, despite envelope=never; only --schema takes one off",
                  place_});
}

void Feed::check_tag() {
  if (!rules_.type.empty()) return;
  const std::string_view message = message_.view();
  if (documents_->class_name(message) && !has_envelope(message, {.strict = true, .tag = rules_.tag})) return;
  warnings_.show({ErrorCode::unknown_class,
                  concat("this is sent without the tag ", in_quotes(rules_.tag), "; name its class with --type"),
                  place_});
}

void Feed::refuse(const Error& error, std::string_view excerpt) {
  ++errors_;
  stopped_ = !arguments_->keep_going && !typed_;
  if (throttle_.admits()) report(pass_ == 1 ? placed_in_whole(error, place_) : error, excerpt);
}

Result<void> Feed::keep_for_repeats() {
  if (!arguments_->loop && arguments_->repeat.value_or(1) == 1) return {};
  if (!spool_) spool_.reset(temporary_file());
  const std::size_t size = message_.size();
  const bool kept = spool_ && std::fwrite(&size, sizeof size, 1, spool_.get()) == 1 &&
                    (size == 0 || std::fwrite(message_.data(), size, 1, spool_.get()) == 1);
  return kept ? Result<void>() : spool_error();
}

Result<Message> Feed::next_repeat() {
  if (given_ % first_pass_messages_ == 0) {
    if (pass_ == arguments_->repeat) return Message();
    ++pass_;
    if (std::fseek(spool_.get(), 0, SEEK_SET) != 0) return spool_error();
  }
  std::size_t size = 0;
  if (std::fread(&size, sizeof size, 1, spool_.get()) != 1) return spool_error();
  message_.resize(size);
  if (size != 0 && std::fread(message_.data(), size, 1, spool_.get()) != 1) return spool_error();
  ++given_;
  return Message(message_.view());
}

std::optional<double> Feed::fraction() const {
  if (arguments_->loop) return std::nullopt;
  const auto passes = static_cast<double>(arguments_->repeat.value_or(1));
  if (pass_ > 1) return static_cast<double>(given_) / static_cast<double>(first_pass_messages_) / passes;
  if (total_bytes_.value_or(0) == 0) return std::nullopt;
  const std::uint64_t read = bytes_done_ + (input_ ? input_->bytes_read() : 0);
  const std::uint64_t unused = std::min<std::uint64_t>(read, values_ ? values_->bytes_held() : 0);
  return static_cast<double>(read - unused) / static_cast<double>(*total_bytes_) / passes;
}

}  // namespace waybill::cli
