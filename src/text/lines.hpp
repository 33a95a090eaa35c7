#pragma once

#include <cstddef>
#include <string_view>

#include <waybill/core/error.hpp>

#include "text/utf8.hpp"

namespace waybill {

constexpr bool ends_line(char c) noexcept { return c == '\n' || c == '\r'; }

/// The line and column after some UTF-8, which may come in pieces. A line ends with LF, CR LF or CR.
class LineCounter {
 public:
  void pass(std::string_view text) noexcept {
    for (const char c : text) {
      if (ends_line(c)) {
        line_ += c == '\n' && after_return_ ? 0 : 1;
        column_ = 1;
      } else if (!is_continuation(c)) {
        ++column_;
      }
      after_return_ = c == '\r';
    }
  }

  [[nodiscard]] Place place() const { return {.line = line_, .column = column_}; }
  [[nodiscard]] Place place_after(std::string_view text) const {
    LineCounter ahead = *this;
    ahead.pass(text);
    return ahead.place();
  }

 private:
  std::size_t line_ = 1;
  std::size_t column_ = 1;
  bool after_return_ = false;
};

}  // namespace waybill
