#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include <waybill/core/error.hpp>

namespace waybill::json {

/// Gives the line, column and path of positions in a document, by going through the text before them. That text must
/// be valid as far as it has been read. All the positions together cost one pass.
class Locator {
 public:
  /// Lines count from `origin`, and the JSON lies in [begin, end). The keys of the `hidden` values are left out of
  /// paths.
  Locator(const char* origin, const char* begin, const char* end, std::vector<const char*> hidden);

  /// Positions must not decrease from one call to the next.
  Place place_of(const char* position);

 private:
  struct Level {
    bool is_array;
    std::size_t index = 0;
    /// With its quotes. Empty between members.
    std::string_view key{};
    bool hidden = false;

    [[nodiscard]] std::string step() const;
  };

  void count_lines_to(const char* position);
  void follow_to(const char* position);
  void take_token();
  [[nodiscard]] const char* end_of_string(const char* quote) const;
  [[nodiscard]] const char* end_of_comment(const char* slash) const;
  [[nodiscard]] std::string path() const;

  const char* counted_;
  const char* followed_;
  const char* end_;
  std::size_t line_ = 1;
  std::size_t column_ = 1;
  std::vector<Level> levels_;
  std::vector<const char*> hidden_;
};

}  // namespace waybill::json
