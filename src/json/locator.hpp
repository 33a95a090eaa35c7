#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include <waybill/core/error.hpp>

#include "text/lines.hpp"

namespace waybill::json {

/// Gives the line, column and path of positions in a document, by going through the text before them. That text must
/// be valid as far as it has been read. All the positions together cost one pass.
class Locator {
 public:
  /// The keys of the `hidden` values are left out of paths.
  Locator(const char* begin, const char* end, std::vector<const char*> hidden);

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

  void follow_to(const char* position);
  void take_token();
  [[nodiscard]] std::string path() const;

  const char* counted_;
  const char* followed_;
  const char* end_;
  LineCounter lines_;
  std::vector<Level> levels_;
  std::vector<const char*> hidden_;
};

}  // namespace waybill::json
