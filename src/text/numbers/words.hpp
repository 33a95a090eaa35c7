// The bare words that stand for values.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string_view>

namespace waybill {

/// What JSON has, and outside strict mode `True`, `None`, `nan`, `-inf` and their like.
enum class Word : std::uint8_t { null, yes, no, not_a_number, infinity, minus_infinity };

/// The word that all of `text` spells, in any case.
std::optional<Word> word_in(std::string_view text) noexcept;

/// For one of the last three.
constexpr double value_of(Word word) noexcept {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  if (word == Word::not_a_number) return std::numeric_limits<double>::quiet_NaN();
  return word == Word::infinity ? infinity : -infinity;
}

}  // namespace waybill
