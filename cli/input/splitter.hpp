// Cuts an input of any length into JSON values or lines, holding only the one that it is on.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "input/text_source.hpp"
#include "text/lines.hpp"

namespace waybill::cli {

struct Piece {
  std::string_view text;  ///< It lasts until the next piece is cut.
  std::size_t line = 1;
  std::size_t column = 1;
};

class Splitter {
 public:
  enum class Mode : std::uint8_t {
    lines,
    json,         ///< Values, which are not checked. What `json::next_document` passes over, this does too.
    strict_json,  ///< The bytes as they are, with only white space passed over.
  };

  /// A piece of more than `most` bytes is an error. With `opens_arrays`, an outermost array gives its elements.
  Splitter(TextSource& input, Mode mode, std::size_t most, bool opens_arrays = false) noexcept
      : input_(&input), mode_(mode), most_(most), opens_arrays_(opens_arrays) {}

  /// Nothing at the end. An error has no source unless it is the input's.
  Result<std::optional<Piece>> next();

  /// Read, but not yet given out.
  [[nodiscard]] std::size_t bytes_held() const noexcept { return rest().size(); }

 private:
  /// What came last, apart from gaps and comments.
  enum class After : std::uint8_t { other, container, opener, element, comma };

  Result<std::optional<Piece>> next_line();
  Result<std::optional<Piece>> next_value();
  Result<std::optional<Piece>> take_value();
  Result<void> skip_gap();
  Result<bool> take_punctuation();
  [[nodiscard]] bool in_array() const noexcept { return after_ >= After::opener; }
  [[nodiscard]] Error fault(ErrorCode code, std::string reason) const;
  Result<bool> read_more();
  Piece take(std::size_t size);
  [[nodiscard]] std::string_view rest() const noexcept { return std::string_view(held_).substr(taken_); }

  TextSource* input_;
  Mode mode_;
  std::size_t most_;
  bool opens_arrays_;
  After after_ = After::other;
  std::string held_;
  std::size_t taken_ = 0;
  LineCounter lines_;
};

}  // namespace waybill::cli
