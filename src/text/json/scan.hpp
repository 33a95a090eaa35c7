// Finds where a JSON value ends without parsing it. Whatever a lenient reader takes passes, comments included.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "text/json/lexical.hpp"

namespace waybill::json {

/// A scan that can stop at any byte and resume.
class Scan {
 public:
  Scan() noexcept = default;
  Scan(std::size_t scanned, std::uint64_t state) noexcept;

  /// `text` starts with the value's first byte. Gives the value's size, or 0 if it goes on. A broken value ends at a
  /// NUL, or where a line starts with a bracket that cannot belong to it, so that it does not swallow the next.
  std::size_t find_end(std::string_view text) noexcept;

  /// Whether what was scanned cannot be JSON. Not every fault is noticed.
  [[nodiscard]] bool flawed() const noexcept { return flawed_; }
  /// Whether the value is a number or a word, which only the next byte or the end of the input can complete.
  [[nodiscard]] bool in_word() const noexcept { return mode_ == Mode::word; }
  [[nodiscard]] bool in_comment() const noexcept { return mode_ == Mode::line_comment && depth_ == 0; }
  /// Whether the text that ended was a comment between values.
  [[nodiscard]] bool only_comment() const noexcept { return previous_ == '\0' && !flawed_; }

  [[nodiscard]] std::size_t scanned() const noexcept { return scanned_; }
  [[nodiscard]] std::uint64_t state() const noexcept;

 private:
  enum class Mode : std::uint8_t { structure, string, escape, word, slash, line_comment, block_comment, block_star };
  enum class Step : std::uint8_t { go_on, ends_before, ends_after };

  Step step(std::string_view text) noexcept;
  Step in_structure(char c, bool starts_line) noexcept;
  Step in_string(std::string_view text) noexcept;
  [[nodiscard]] Step in_bare_word(std::string_view text) const noexcept;
  Step in_any_comment(char c) noexcept;
  Step leave_comment() noexcept;

  std::size_t scanned_ = 0;
  std::uint32_t depth_ = 0;
  Mode mode_ = Mode::structure;
  char previous_ = '\0';  ///< The last byte outside white space and comments.
  bool flawed_ = false;
};

}  // namespace waybill::json
