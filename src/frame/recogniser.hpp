// frame=auto for one peer. JSON with no size header is always cut where the value ends, so what lies between values
// decides only the rule to answer in, and a wrong idea of it can be mended later at no cost to any message.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "frame/builtin.hpp"
#include "frame/header_guess.hpp"

namespace waybill {

/// The bytes between two JSON values: NULs, then perhaps a terminator.
class Gap {
 public:
  /// One that takes only NULs and white space, so that anything else is reported as a bad message.
  static Gap of_blanks();

  /// Gives how many of `bytes` belong to it.
  std::size_t take(std::string_view bytes);

  [[nodiscard]] bool closed() const noexcept { return closed_; }
  [[nodiscard]] std::size_t size() const noexcept { return size_; }
  [[nodiscard]] std::size_t nuls() const noexcept { return nuls_; }
  /// Empty if there is none, or only spaces.
  [[nodiscard]] std::string_view terminator() const noexcept;

 private:
  [[nodiscard]] bool continues_with(char c) const noexcept;

  std::size_t size_ = 0;
  std::size_t nuls_ = 0;
  std::string tail_;
  bool closed_ = false;
  bool blanks_only_ = false;
};

class Recogniser {
 public:
  /// As `Framing::cut`.
  Result<Framing::Cut> cut(std::string_view bytes, Framing::Search& search);

  /// More bytes have come, so any silence is over.
  void wake() noexcept { silent_ = hesitating_ = false; }
  void settle() noexcept { silent_ = true; }
  [[nodiscard]] bool hesitating() const noexcept { return hesitating_; }
  /// Forgets the frame in progress, whose bytes were dropped.
  void abandon_frame();

  [[nodiscard]] const std::optional<Rule>& rule() const noexcept { return rule_; }
  /// True once after each change of `rule()`.
  bool take_change() noexcept;
  /// Whether the rule is certain, and cuts all further frames by itself.
  [[nodiscard]] bool done() const noexcept { return stage_ == Stage::done; }

 private:
  enum class Stage : std::uint8_t { header, first_gap, gap, value, stray_frame, done };

  Result<Framing::Cut> guess_header(std::string_view bytes, Framing::Search& search);
  Result<Framing::Cut> cut_stray_frame(std::string_view bytes, Framing::Search& search);
  Framing::Cut wait_for_first_gap(std::string_view bytes, bool last);
  Result<Framing::Cut> skip_gap(std::string_view bytes, Framing::Search& search);
  Result<Framing::Cut> cut_value(std::string_view bytes, Framing::Search& search);
  void learn_from_gap(bool last);
  void restart_guess();
  void adopt(Rule rule);

  Stage stage_ = Stage::header;
  HeaderGuess guess_;
  std::optional<std::size_t> width_;  ///< Of the header, once known.
  std::optional<Rule> rule_;
  Gap gap_;
  std::string terminator_;
  std::size_t value_size_ = 0;  ///< Of the value before the gap.
  std::size_t stride_ = 0;      ///< Of the first value and its gap.
  std::size_t first_nuls_ = 0;
  bool learning_ = true;
  bool one_line_ = true;  ///< No value has held the terminator, so it can end a broken one.
  bool changed_ = false;
  bool silent_ = false;
  bool hesitating_ = false;
};

/// `HTTP` or `TLS` if that is how `bytes` start, else empty.
std::string_view foreign_protocol(std::string_view bytes) noexcept;

}  // namespace waybill
