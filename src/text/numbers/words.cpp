#include "text/numbers/words.hpp"

#include <array>
#include <utility>

#include "text/text.hpp"

namespace waybill {

std::optional<Word> word_in(std::string_view text) noexcept {
  static constexpr std::array<std::pair<std::string_view, Word>, 7> words{{
      {"null", Word::null},
      {"none", Word::null},
      {"true", Word::yes},
      {"false", Word::no},
      {"nan", Word::not_a_number},
      {"inf", Word::infinity},
      {"infinity", Word::infinity},
  }};
  const bool negative = text.starts_with('-');
  const bool has_sign = negative || text.starts_with('+');
  if (has_sign) text.remove_prefix(1);
  // Microsoft's runtime prints nan(ind) and nan(snan).
  if (equal_ignoring_case(text.substr(0, 4), "nan(") && text.ends_with(')')) text = "nan";
  for (const auto& [spelling, word] : words) {
    if (!equal_ignoring_case(text, spelling) || (has_sign && word < Word::not_a_number)) continue;
    return word == Word::infinity && negative ? Word::minus_infinity : word;
  }
  return std::nullopt;
}

}  // namespace waybill
