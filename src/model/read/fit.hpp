// How well a type would hold a value of a document, found without building anything. Variants choose by it.
#pragma once

#include <compare>
#include <map>

#include "model/read/reading.hpp"

namespace waybill::model {

/// The lesser is the better.
struct Fit {
  /// The flaws, from the least to the worst.
  static constexpr unsigned absent = 1;
  static constexpr unsigned respelled = 2;
  static constexpr unsigned rounded = 4;
  static constexpr unsigned rounded_to_float = 8;
  static constexpr unsigned converted = 16;

  bool impossible = false;
  /// How many keys would be skipped.
  std::size_t lost = 0;
  unsigned flaws = 0;

  /// Whether it holds all that the document says, as that says it.
  [[nodiscard]] bool is_exact() const noexcept { return !impossible && lost == 0 && flaws <= absent; }
  [[nodiscard]] bool is_whole() const noexcept { return !impossible && lost == 0; }
  Fit& operator+=(const Fit& part) noexcept;
  auto operator<=>(const Fit&) const = default;
};

struct Choice {
  std::size_t index = 0;
  Fit fit{.impossible = true};
  /// Another alternative that fits just as well, where that leaves two meanings.
  std::optional<std::size_t> rival{};
};

/// The choices of the variants inside the one that is being read, so that each is made once.
class FitCache : public std::map<std::pair<Position, const Type*>, Choice> {};

// For these, `reading.fits` must be set.

Fit fit_of(Reading& reading, Position at, const Type& type);
/// The alternative that holds the value best.
Choice choose_alternative(Reading& reading, Position at, const Type& variant);

}  // namespace waybill::model
