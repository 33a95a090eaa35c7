#include "model/read/number_text.hpp"

#include <algorithm>

#include "text/numbers/number_reader.hpp"
#include "text/numbers/words.hpp"
#include "text/text.hpp"

namespace waybill::model {
namespace {

std::string_view take_digits(std::string_view& text) {
  const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
  text.remove_prefix(digits.size());
  return digits;
}

bool take(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

/// Appends each group of three digits that follows `separator`, and counts them.
int take_groups(std::string_view& text, std::string_view separator, std::string& digits) {
  int groups = 0;
  for (std::string_view rest = text; take(rest, separator); ++groups) {
    const std::string_view group = take_digits(rest);
    if (group.size() != 3) break;
    digits += group;
    text = rest;
  }
  return groups;
}

Error two_meanings(std::string_view text, std::string_view mark) {
  return {ErrorCode::ambiguous, concat(in_quotes(text), " is ambiguous: its ", mark,
                                       " could mark decimals or thousands; "
                                       "write the number with a decimal point only, and without quotes")};
}

}  // namespace

std::optional<double> not_finite_in(std::string_view text) noexcept {
  const std::optional<Word> word = word_in(text);
  return word >= Word::not_a_number ? std::optional(value_of(*word)) : std::nullopt;
}

Result<std::string> number_in_text(std::string_view text, bool integer_expected) {
  std::string_view rest = trimmed(text);
  const bool negative = take(rest, "-") || take(rest, "\xE2\x88\x92");
  if (!negative) take(rest, "+");
  std::string whole(take_digits(rest));
  const bool may_group = !whole.empty() && whole.size() <= 3 && whole[0] != '0';
  int groups = 0;
  for (const std::string_view separator : {",", " ", "'", "\xC2\xA0", "\xE2\x80\xAF"}) {
    if (!may_group || groups != 0) break;
    groups = take_groups(rest, separator, whole);
    if (separator == "," && groups == 1 && !rest.starts_with('.')) return two_meanings(text, "comma");
  }
  const bool has_point = take(rest, ".");
  const std::string_view fraction = has_point ? take_digits(rest) : std::string_view();
  if (whole.empty() && fraction.empty()) return std::string();
  if (rest.size() > 1 && rest[0] == ',' && is_digit(rest[1])) return two_meanings(text, "comma");
  if (integer_expected && may_group && groups == 0 && fraction.size() == 3 && rest.empty())
    return two_meanings(text, "point");

  whole.erase(0, whole.find_first_not_of('0'));
  std::string number =
      concat(negative ? "-" : "", whole.empty() ? "0" : whole, fraction.empty() ? "" : ".", fraction, rest);
  const char* end = number.data() + number.size();
  return skip_number(number.data(), end) == end ? number : std::string();
}

}  // namespace waybill::model
