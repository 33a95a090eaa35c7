#include "text/json/scan.hpp"

#include "text/bytes.hpp"
#include "text/lines.hpp"
#include "text/text.hpp"

namespace waybill::json {
namespace {

constexpr bool value_may_follow(char previous) noexcept {
  return previous == '\0' || previous == ':' || previous == ',' || previous == '[';
}

constexpr bool may_follow(char previous, char c) noexcept {
  if (previous == '{') return c == '"' || c == '}';
  if (previous == '"' || closes_container(previous)) return c == ':' || c == ',' || closes_container(c);
  return !is_control(c) && (!opens_container(c) || value_may_follow(previous));
}

bool is_scalar(std::string_view word) noexcept {
  return is_digit(word.front()) || word.front() == '-' || word == "true" || word == "false" || word == "null";
}

}  // namespace

Scan::Scan(std::size_t scanned, std::uint64_t state) noexcept
    : scanned_(scanned),
      depth_(static_cast<std::uint32_t>(state)),
      mode_(static_cast<Mode>(state >> 32 & 0xFF)),
      previous_(static_cast<char>(state >> 40 & 0xFF)),
      flawed_((state >> 48) != 0) {}

std::uint64_t Scan::state() const noexcept {
  return depth_ | static_cast<std::uint64_t>(mode_) << 32 | std::uint64_t{static_cast<unsigned char>(previous_)} << 40 |
         std::uint64_t{flawed_ ? 1U : 0U} << 48;
}

std::size_t Scan::find_end(std::string_view text) noexcept {
  // A copy stays in registers: stores to the members could otherwise change the text, for all the compiler knows.
  Scan scan = *this;
  Step result = Step::go_on;
  while (result == Step::go_on && scan.scanned_ < text.size()) {
    result = scan.step(text);
    if (result != Step::ends_before) ++scan.scanned_;
  }
  *this = scan;
  return result == Step::go_on ? 0 : scanned_;
}

inline Scan::Step Scan::step(std::string_view text) noexcept {
  const char c = text[scanned_];
  if (c == '\0' && scanned_ > 0) {
    flawed_ = flawed_ || (!in_word() && !in_comment());
    return Step::ends_before;
  }
  switch (mode_) {
    case Mode::structure: return in_structure(c, scanned_ > 0 && text[scanned_ - 1] == '\n');
    case Mode::string: return in_string(text);
    case Mode::escape: mode_ = Mode::string; return Step::go_on;
    case Mode::word: return in_bare_word(text);
    default: return in_any_comment(c);
  }
}

inline Scan::Step Scan::in_structure(char c, bool starts_line) noexcept {
  if (is_space(c)) return Step::go_on;
  if (c == '/') {
    mode_ = Mode::slash;
    return Step::go_on;
  }
  // In text this is part of a wide space, and no token. In a guess at a size header it speaks against JSON.
  if (depth_ != 0 && static_cast<signed char>(c) < 0) {
    flawed_ = true;
    return Step::go_on;
  }
  if (!may_follow(previous_, c)) {
    flawed_ = true;
    if (starts_line && opens_container(c)) return Step::ends_before;
  }
  previous_ = c;
  if (c == '"') {
    mode_ = Mode::string;
  } else if (opens_container(c)) {
    ++depth_;
  } else if (depth_ == 0) {
    mode_ = Mode::word;
  } else if (closes_container(c) && --depth_ == 0) {
    return Step::ends_after;
  }
  return Step::go_on;
}

inline Scan::Step Scan::in_string(std::string_view text) noexcept {
  if (text[scanned_ - 1] == '\n' && opens_container(text[scanned_])) return Step::ends_before;
  const auto plain = [](char c) { return c != '"' && c != '\\' && static_cast<unsigned char>(c) >= 0x20; };
  while (scanned_ + 1 < text.size() && plain(text[scanned_])) ++scanned_;
  const char c = text[scanned_];
  if (c == '"') {
    mode_ = Mode::structure;
    return depth_ == 0 ? Step::ends_after : Step::go_on;
  }
  if (c == '\\') mode_ = Mode::escape;
  if (c == '\n' || c == '\0') flawed_ = true;
  return c == '\0' ? Step::ends_before : Step::go_on;
}

// A line of prose is one bad message, not one for each word.
inline Scan::Step Scan::in_bare_word(std::string_view text) const noexcept {
  const char c = text[scanned_];
  if (ends_line(c) || opens_container(c)) return Step::ends_before;
  return (is_space(c) || c == '"') && is_scalar(text.substr(0, scanned_)) ? Step::ends_before : Step::go_on;
}

inline Scan::Step Scan::in_any_comment(char c) noexcept {
  if (mode_ == Mode::line_comment) return ends_line(c) ? leave_comment() : Step::go_on;
  if (mode_ == Mode::block_star && c == '/') return leave_comment();
  if (mode_ != Mode::slash) {
    mode_ = c == '*' ? Mode::block_star : Mode::block_comment;
  } else if (c == '/' || c == '*') {
    mode_ = c == '/' ? Mode::line_comment : Mode::block_comment;
  } else {
    flawed_ = true;
    mode_ = depth_ == 0 ? Mode::word : Mode::structure;
    --scanned_;  // This byte is no part of a comment, so it is looked at again.
  }
  return Step::go_on;
}

inline Scan::Step Scan::leave_comment() noexcept {
  mode_ = Mode::structure;
  return depth_ == 0 ? Step::ends_after : Step::go_on;
}

}  // namespace waybill::json
