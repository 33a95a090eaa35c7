#include "frame/header_guess.hpp"

#include <algorithm>
#include <optional>
#include <span>

#include "text/text.hpp"

namespace waybill {
namespace {

constexpr bool is_blank(char c) noexcept { return is_space(c) || c == '\0'; }

}  // namespace

void Reading::advance(std::string_view bytes) noexcept {
  if (fits() || wrong() || bytes.size() < width_) return;
  const std::uint64_t frame_size =
      width_ == 0 ? UINT64_MAX : width_ + std::uint64_t{read_size_header(bytes.data(), width_, little_endian_)};
  const bool whole = bytes.size() >= frame_size;
  if (whole) bytes = bytes.substr(0, static_cast<std::size_t>(frame_size));

  if (stage_ == Stage::before) find_value(bytes);
  if (stage_ == Stage::value) scan_value(bytes);
  if (stage_ == Stage::after) {
    while (at_ < bytes.size() && is_blank(bytes[at_])) ++at_;
    if (at_ < bytes.size()) rule_out();
  }
  if (whole) stage_ = stage_ == Stage::after ? Stage::fits : Stage::wrong;
}

void Reading::find_value(std::string_view frame) noexcept {
  if (at_ <= width_) {
    const std::string_view body = frame.substr(width_);
    if (body.size() < json::byte_order_mark.size() && json::byte_order_mark.starts_with(body)) return;
    at_ = width_ + (body.starts_with(json::byte_order_mark) ? json::byte_order_mark.size() : 0);
  }
  while (at_ < frame.size() && is_space(frame[at_])) ++at_;
  if (at_ == frame.size()) return;
  value_start_ = at_;
  stage_ = json::opens_container(frame[at_]) ? Stage::value : Stage::wrong;
}

void Reading::scan_value(std::string_view frame) noexcept {
  const std::size_t size = scan_.find_end(frame.substr(value_start_));
  if (scan_.flawed()) {
    rule_out();
  } else if (size != 0) {
    at_ = value_start_ + size;
    stage_ = width_ == 0 ? Stage::fits : Stage::after;
  }
}

HeaderGuess::HeaderGuess(std::size_t width) noexcept {
  for (Reading& reading : readings_) {
    if (reading.width() != width) reading.rule_out();
  }
}

HeaderGuess::Verdict HeaderGuess::judge(std::string_view bytes, Outlook outlook) noexcept {
  for (Reading& reading : readings_) reading.advance(bytes);
  const Reading& bare = readings_[0];
  std::optional<Verdict> undecided;
  for (std::size_t sized = 1; sized < readings_.size(); ++sized) {
    if (!readings_[sized].fits()) continue;
    if (bare.wrong()) return found(sized);
    const Verdict verdict = judge_rivals(sized, bytes, outlook);
    if (verdict == Verdict::found) return verdict;
    if (readings_[sized].fits()) undecided = verdict;
  }
  if (undecided) return *undecided;
  if (bare.fits()) return judge_bare(outlook);
  return std::ranges::all_of(readings_, &Reading::wrong) ? Verdict::nothing_fits : Verdict::wait;
}

// `[` and an object of 91 bytes is a frame of size1, or the start of an array. What follows tells.
HeaderGuess::Verdict HeaderGuess::judge_rivals(std::size_t sized, std::string_view bytes, Outlook outlook) noexcept {
  const std::string_view rest = bytes.substr(readings_[sized].end());
  if (rest.empty()) return outlook == Outlook::flowing ? Verdict::hesitate : found(sized);
  Reading& second_frame = second_frames_[sized];
  second_frame.advance(rest);
  if (second_frame.fits()) return found(sized);
  if (second_frame.wrong()) {
    readings_[sized].rule_out();
    return Verdict::wait;
  }
  if (outlook == Outlook::flowing) return Verdict::hesitate;
  const Reading& bare = readings_[0];
  if (bare.fits() && std::ranges::all_of(bytes.substr(bare.end()), is_blank)) return found(0);
  return outlook == Outlook::ended ? found(sized) : Verdict::wait;
}

// `{}` is a whole message, or the header of one of 31,613 bytes.
HeaderGuess::Verdict HeaderGuess::judge_bare(Outlook outlook) noexcept {
  const std::span<const Reading> sized = std::span(readings_).subspan(1);
  if (outlook == Outlook::ended || std::ranges::all_of(sized, &Reading::wrong)) return found(0);
  if (outlook == Outlook::flowing) return Verdict::hesitate;
  const bool more_is_due = std::ranges::any_of(
      sized, [&](const Reading& reading) { return reading.in_value() && reading.width() >= readings_[0].end(); });
  return more_is_due ? Verdict::wait : found(0);
}

HeaderGuess::Verdict HeaderGuess::found(std::size_t index) noexcept {
  winner_ = index;
  return Verdict::found;
}

bool HeaderGuess::order_unknown() const noexcept {
  return winner_ + 1 < readings_.size() && readings_[winner_ + 1].fits() &&
         readings_[winner_ + 1].width() == winner().width();
}

const Reading* HeaderGuess::front_runner() const noexcept {
  for (const Reading& reading : readings_) {
    if (reading.in_value()) return &reading;
  }
  return nullptr;
}

}  // namespace waybill
