// Which size header, if any, precedes a first JSON message. Every reading is followed at once, because a header's bytes
// may look like JSON: 123 is `{`, 91 is `[` and 32 is a space. A size header is right if a container fills exactly the
// length that it gives, trailing blanks and NULs aside.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "frame/builtin.hpp"
#include "text/json/scan.hpp"

namespace waybill {

/// One way to read the bytes. A width of 0 means no header.
class Reading {
 public:
  Reading(std::size_t width, bool little_endian) noexcept : width_(width), little_endian_(little_endian) {}

  /// Takes the same bytes as before, and perhaps more.
  void advance(std::string_view bytes) noexcept;
  void rule_out() noexcept { stage_ = Stage::wrong; }

  [[nodiscard]] bool fits() const noexcept { return stage_ == Stage::fits; }
  [[nodiscard]] bool wrong() const noexcept { return stage_ == Stage::wrong; }
  [[nodiscard]] bool in_value() const noexcept { return stage_ == Stage::value; }
  [[nodiscard]] std::size_t width() const noexcept { return width_; }
  [[nodiscard]] Rule rule() const { return {Rule::Kind::size, width_, little_endian_}; }
  [[nodiscard]] std::size_t value_start() const noexcept { return value_start_; }
  /// The frame's size, once it fits.
  [[nodiscard]] std::size_t end() const noexcept { return at_; }

 private:
  enum class Stage : std::uint8_t { before, value, after, fits, wrong };

  void find_value(std::string_view frame) noexcept;
  void scan_value(std::string_view frame) noexcept;

  std::size_t width_;
  bool little_endian_;
  Stage stage_ = Stage::before;
  std::size_t at_ = 0;
  std::size_t value_start_ = 0;
  json::Scan scan_;
};

class HeaderGuess {
 public:
  /// What else may come: more at any moment, nothing for a while, or nothing at all.
  enum class Outlook : std::uint8_t { flowing, silent, ended };
  enum class Verdict : std::uint8_t { wait, hesitate, found, nothing_fits };

  HeaderGuess() noexcept = default;
  /// Considers only headers of this width.
  explicit HeaderGuess(std::size_t width) noexcept;

  /// Takes the same bytes as before, and perhaps more.
  Verdict judge(std::string_view bytes, Outlook outlook) noexcept;

  /// After `found`.
  [[nodiscard]] const Reading& winner() const noexcept { return readings_[winner_]; }
  /// After `found`: whether the header reads the same in both byte orders, as 257 does in two bytes.
  [[nodiscard]] bool order_unknown() const noexcept;
  /// While no message is whole: a reading that has got as far as the JSON, or null.
  [[nodiscard]] const Reading* front_runner() const noexcept;

 private:
  Verdict found(std::size_t index) noexcept;
  Verdict judge_rivals(std::size_t sized, std::string_view bytes, Outlook outlook) noexcept;
  Verdict judge_bare(Outlook outlook) noexcept;

  std::array<Reading, 8> readings_{
      {{0, false}, {4, false}, {4, true}, {3, false}, {3, true}, {2, false}, {2, true}, {1, false}}};
  std::array<Reading, 8> second_frames_ = readings_;
  std::size_t winner_ = 0;
};

}  // namespace waybill
