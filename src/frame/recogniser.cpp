#include "frame/recogniser.hpp"

#include <algorithm>
#include <utility>

#include "text/text.hpp"

namespace waybill {
namespace {

using Cut = Framing::Cut;
using Kind = Rule::Kind;

constexpr std::size_t longest_terminator = 16;

// Others, such as a comma, may turn up inside a value.
bool is_foreign_to_json(std::string_view terminator) noexcept {
  return std::ranges::any_of(terminator, [](char c) { return is_control(c) || static_cast<unsigned char>(c) > 0xF4; });
}

/// Four bytes of size, of a short message of any kind or of a CBOR map of up to 64 MiB.
bool has_size4_header(std::string_view bytes) noexcept {
  const auto byte = [bytes](std::size_t at) { return static_cast<unsigned char>(bytes[at]); };
  return bytes.starts_with(std::string_view("\0\0", 2)) || (bytes.size() > 4 && byte(0) < 4 && byte(4) >> 5 == 5);
}

}  // namespace

std::string_view foreign_protocol(std::string_view bytes) noexcept {
  for (const std::string_view start : {"GET /", "POST /", "PUT /", "HEAD /", "OPTIONS ", "HTTP/1."}) {
    if (bytes.starts_with(start)) return "HTTP";
  }
  const bool tls_record = bytes.size() > 2 && (bytes[0] == 0x15 || bytes[0] == 0x16) && bytes[1] == 3;
  return tls_record && bytes[2] >= 1 && bytes[2] <= 4 ? "TLS" : "";
}

Gap Gap::of_blanks() {
  Gap gap;
  gap.blanks_only_ = true;
  return gap;
}

bool Gap::continues_with(char c) const noexcept {
  if (tail_.size() == longest_terminator || json::opens_container(c)) return false;
  return is_space(c) || (!blanks_only_ && (tail_.empty() || !is_space(tail_.front())));
}

std::size_t Gap::take(std::string_view bytes) {
  std::size_t taken = 0;
  for (; taken < bytes.size() && !closed_; ++taken) {
    if (bytes[taken] == '\0' && tail_.empty()) {
      ++nuls_;
    } else if (continues_with(bytes[taken])) {
      tail_ += bytes[taken];
    } else {
      closed_ = true;
      break;
    }
  }
  size_ += taken;
  return taken;
}

std::string_view Gap::terminator() const noexcept {
  std::string_view tail = tail_;
  if (tail.empty() || !is_space(tail.front())) return tail;
  tail.remove_prefix(std::min(tail.size(), tail.find_first_not_of(" \t")));
  return tail.substr(0, tail.find_first_of(" \t"));
}

Result<Cut> Recogniser::cut(std::string_view bytes, Framing::Search& search) {
  hesitating_ = false;
  switch (stage_) {
    case Stage::first_gap: return wait_for_first_gap(bytes, search.last);
    case Stage::gap: return skip_gap(bytes, search);
    case Stage::value: return cut_value(bytes, search);
    case Stage::stray_frame: return cut_stray_frame(bytes, search);
    default: return guess_header(bytes, search);
  }
}

Result<Cut> Recogniser::guess_header(std::string_view bytes, Framing::Search& search) {
  using Outlook = HeaderGuess::Outlook;
  using Verdict = HeaderGuess::Verdict;
  const Outlook pause = silent_ ? Outlook::silent : Outlook::flowing;
  const Verdict verdict = guess_.judge(bytes, search.last ? Outlook::ended : pause);
  if (verdict == Verdict::nothing_fits || (verdict == Verdict::wait && search.last)) {
    stage_ = Stage::stray_frame;
    return cut_stray_frame(bytes, search);
  }
  hesitating_ = verdict == Verdict::hesitate;
  if (verdict != Verdict::found) return Cut{};

  const Reading winner = guess_.winner();
  width_ = winner.width();
  if (winner.width() == 0) {
    stage_ = Stage::first_gap;
    value_size_ = winner.end();
    return wait_for_first_gap(bytes, search.last);
  }
  adopt(winner.rule());
  if (guess_.order_unknown()) {
    restart_guess();
  } else {
    stage_ = Stage::done;
  }
  return Cut{winner.end(), winner.width(), winner.end() - winner.width()};
}

// A first message that is not JSON costs only itself, if it is plain where it ends. The guessing then starts again.
Result<Cut> Recogniser::cut_stray_frame(std::string_view bytes, Framing::Search& search) {
  const std::size_t width = width_.value_or(has_size4_header(bytes) ? 4 : 0);
  if (width != 0) {
    if (bytes.size() < width) return Cut{};
    const std::size_t size = read_size_header(bytes.data(), width, false);
    if (bytes.size() - width < size) return Cut{0, width, size};
    restart_guess();
    return Cut{width + size, width, size};
  }
  const bool binary = std::ranges::any_of(bytes.substr(0, 4), [](char c) { return is_control(c) && !is_space(c); });
  if (!width_ && (binary || !foreign_protocol(bytes).empty())) {
    return Error(ErrorCode::frame, "sent bytes in which frame=auto finds no JSON message");
  }
  Result<Cut> found = cut_json(bytes, search);
  if (found && found->size != 0) {
    if (!search.last) width_ = 0;
    restart_guess();
  }
  return found;
}

// The first message waits for its terminator or padding, so that the answer to it is in the right rule.
Cut Recogniser::wait_for_first_gap(std::string_view bytes, bool last) {
  gap_.take(bytes.substr(value_size_ + gap_.size()));
  if (!gap_.closed() && !gap_.terminator().ends_with('\n') && !silent_ && !last) {
    hesitating_ = true;
    return Cut{};
  }
  const std::size_t start = guess_.winner().value_start();
  const Cut found{value_size_ + gap_.size(), start, value_size_ - start};
  one_line_ = bytes.substr(start, found.body_size).find('\n') == std::string_view::npos;
  learn_from_gap(last);
  stage_ = gap_.closed() || last ? Stage::value : Stage::gap;
  return found;
}

Result<Cut> Recogniser::skip_gap(std::string_view bytes, Framing::Search& search) {
  const std::size_t taken = gap_.take(bytes);
  learn_from_gap(search.last);
  if (gap_.closed() || search.last) stage_ = Stage::value;
  return taken == 0 ? cut_value(bytes, search) : Cut{taken, 0, 0, true};
}

Result<Cut> Recogniser::cut_value(std::string_view bytes, Framing::Search& search) {
  if (search.scanned == 0 && !terminator_.empty() && !is_space(terminator_.front())) {
    if (bytes.starts_with(terminator_)) return Cut{terminator_.size(), 0, 0, true};
    if (terminator_.starts_with(bytes)) return Cut{};
  }
  const std::size_t resumed_at = search.scanned - std::min(search.scanned, terminator_.size());
  Result<Cut> found = cut_json(bytes, search);
  if (!found || found->filler) return found;

  if (one_line_ && is_foreign_to_json(terminator_)) {
    const std::size_t end =
        bytes.substr(0, found->size == 0 ? bytes.size() : found->size).find(terminator_, resumed_at);
    if (end != std::string_view::npos) {
      const bool turned_pretty = end == 1 && json::opens_container(bytes.front());
      if (!turned_pretty) return Cut{end + terminator_.size(), 0, end};
      one_line_ = false;
    }
  }
  if (found->size != 0 && learning_ && terminator_.empty() && !(search.last && found->size == bytes.size())) {
    value_size_ = found->size;
    gap_ = Gap::of_blanks();
    stage_ = Stage::gap;
  }
  return found;
}

// One NUL ends a message, and more are padding, unless later frames show otherwise.
void Recogniser::learn_from_gap(bool last) {
  const bool whole = gap_.closed() || last;
  const bool first = stride_ == 0;
  if (first || !gap_.terminator().empty()) terminator_ = gap_.terminator();
  const std::size_t stride = value_size_ + gap_.nuls();
  if (!terminator_.empty()) {
    adopt({.kind = Kind::end, .terminator = terminator_});
  } else if (first ? gap_.nuls() > 1 : stride == stride_ && gap_.nuls() != first_nuls_) {
    adopt({.kind = Kind::fixed, .size = stride});
  } else if (first || (whole && stride != stride_)) {
    learning_ = first;
    adopt(gap_.nuls() == 0 ? Rule{.kind = Kind::json} : Rule{.kind = Kind::end, .terminator = std::string(1, '\0')});
  }
  if (first && whole) {
    stride_ = stride;
    first_nuls_ = gap_.nuls();
  }
}

void Recogniser::abandon_frame() {
  hesitating_ = false;
  if (stage_ == Stage::header || stage_ == Stage::stray_frame || stage_ == Stage::first_gap) {
    gap_ = {};
    restart_guess();
  }
}

void Recogniser::restart_guess() {
  stage_ = Stage::header;
  guess_ = width_ ? HeaderGuess(*width_) : HeaderGuess();
}

void Recogniser::adopt(Rule rule) {
  if (rule_ == rule) return;
  rule_ = std::move(rule);
  changed_ = true;
}

bool Recogniser::take_change() noexcept { return std::exchange(changed_, false); }

}  // namespace waybill
