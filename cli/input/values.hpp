// The values of one input, one at a time: JSON as it comes, or the one item of a CBOR file.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include <waybill/value/value.hpp>

#include "input/input.hpp"
#include "input/splitter.hpp"

namespace waybill::cli {

class InputValues {
 public:
  /// `input` must outlive it. The other arguments are the splitter's, and no line is ever taken for CBOR.
  InputValues(Input& input, Splitter::Mode mode, std::size_t most, bool opens_arrays = false) noexcept
      : input_(&input),
        most_(most),
        opens_arrays_(opens_arrays),
        started_(mode == Splitter::Mode::lines),
        splitter_(input, mode, most, opens_arrays) {}

  /// Nothing at the end. A piece of CBOR has no line. An error has no source unless it is the input's.
  Result<std::optional<Piece>> next();

  /// Whether the pieces are CBOR.
  [[nodiscard]] bool are_cbor() const noexcept { return cbor_; }
  [[nodiscard]] std::size_t bytes_held() const noexcept { return splitter_.bytes_held(); }

 private:
  Result<void> start();
  Result<std::optional<Piece>> next_item();

  Input* input_;
  std::size_t most_;
  bool opens_arrays_;
  bool started_;
  bool cbor_ = false;
  Splitter splitter_;
  std::string first_bytes_;
  Value array_;
  Buffer element_;
  std::size_t given_ = 0;
};

}  // namespace waybill::cli
