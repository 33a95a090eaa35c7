#include "output/csv.hpp"

#include <algorithm>
#include <array>

#include <waybill/codec/convert.hpp>

#include "text/text.hpp"

namespace waybill::cli {
namespace {

bool has_only_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](char c) { return static_cast<unsigned char>(c) < 0x80; });
}

/// Whether the word can be part of a number, or of a date or a time in English.
bool goes_with_digits(std::string_view word, bool follows_digit) {
  for (const std::string_view month : {"january", "february", "march", "april", "may", "june", "july", "august",
                                       "september", "october", "november", "december"}) {
    if (word.size() >= 3 && equal_ignoring_case(word, month.substr(0, word.size()))) return true;
  }
  const auto is = [&](std::string_view other) { return equal_ignoring_case(word, other); };
  return is("e") || (follows_digit && (is("am") || is("pm") || is("a") || is("p")));
}

/// Such as `1e5`, `Jan 5`, `SEPT2`, `3 pm` or a price.
bool is_like_number_or_date(std::string_view text) {
  constexpr std::string_view marks = ".,:/-+%$() ";
  // The euro, the pound and the yen.
  constexpr std::array<std::string_view, 3> currencies{"\xE2\x82\xAC", "\xC2\xA3", "\xC2\xA5"};
  bool has_digit = false;
  while (!text.empty()) {
    auto size = static_cast<std::size_t>(std::ranges::find_if_not(text, is_letter) - text.begin());
    if (size != 0 && !goes_with_digits(text.substr(0, size), has_digit)) return false;
    has_digit = has_digit || is_digit(text[0]);
    if (is_digit(text[0]) || marks.find(text[0]) != std::string_view::npos) size = 1;
    for (const std::string_view currency : currencies) {
      if (text.starts_with(currency)) size = currency.size();
    }
    if (size == 0) return false;
    text.remove_prefix(size);
  }
  return has_digit;
}

/// Whether a spreadsheet would run this text as a formula, or turn it into a number, a date, a truth value or an error.
bool would_not_stay_text(std::string_view text) {
  if (text.starts_with('\t') || text.starts_with('\r') || text.starts_with('\'')) return true;
  text = trimmed(text);
  // The last four are the full-width forms, which East Asian versions take too.
  for (const std::string_view start :
       {"=", "+", "-", "@", "\xEF\xBC\x9D", "\xEF\xBC\x8B", "\xEF\xBC\x8D", "\xEF\xBC\xA0"}) {
    if (text.starts_with(start)) return true;
  }
  for (const std::string_view value : {"true", "false", "#N/A", "#DIV/0!", "#NAME?", "#NULL!", "#NUM!", "#REF!",
                                       "#VALUE!", "#SPILL!", "#CALC!", "#ERROR!"}) {
    if (equal_ignoring_case(text, value)) return true;
  }
  return is_like_number_or_date(text);
}

void append_text(std::string& out, std::string_view text) {
  // Some spreadsheets part cells at a semicolon or a tab as well.
  const bool needs_quotes = text.empty() || text.find_first_of(",;\t\"\r\n") != std::string_view::npos;
  if (needs_quotes) out += '"';
  if (would_not_stay_text(text)) out += '\'';
  for (const char c : text) out.append(c == '"' ? 2 : 1, c);
  if (needs_quotes) out += '"';
}

}  // namespace

template <class Visit>
void CsvTable::walk(const Value& value, Visit& visit) {
  const std::size_t size = path_.size();
  for (const auto [key, member] : value.members()) {
    const bool is_plain = !key.empty() && key.find_first_of(".[]\"") == std::string_view::npos;
    path_ += is_plain ? concat(size == 0 ? "" : ".", key) : concat('[', to_json(Value(key)).value_or("\"\""), ']');
    walk(member, visit);
    path_.resize(size);
  }
  for (std::size_t index = 0; index < value.elements().size(); ++index) {
    path_ += concat('[', index, ']');
    walk(value[index], visit);
    path_.resize(size);
  }
  if (!value.is_object() && !value.is_array()) visit(value);
}

bool CsvTable::survey(const Value& row) {
  std::size_t left = 0;
  bool fits = true;
  // A new column goes beside the one before it in this row, so that a list which grows stays together.
  const auto add = [&](const Value& value) {
    if (is_ascii_ && value.is_string()) is_ascii_ = has_only_ascii(*value.get<std::string_view>());
    if (const auto known = numbers_.find(path_); known != numbers_.end()) {
      left = known->second;
    } else if (fits = fits && numbers_.size() < most_columns; fits) {
      is_ascii_ = is_ascii_ && has_only_ascii(path_);
      columns_.push_back({path_, columns_[left].next});
      left = numbers_[path_] = columns_[left].next = columns_.size() - 1;
    }
  };
  walk(row, add);
  return fits;
}

void CsvTable::write_heading(std::string& out) {
  out += numbers_.contains("time") ? "(time)" : "time";
  for (std::size_t column = columns_[0].next; column != 0; column = columns_[column].next) {
    append_text(out += ',', columns_[column].path);
  }
  out += '\n';
}

void CsvTable::write_row(std::string_view time, const Value& row, std::string& out) {
  cells_.assign(columns_.size(), nullptr);
  const auto place = [&](const Value& value) {
    if (const auto known = numbers_.find(path_); known != numbers_.end()) cells_[known->second] = &value;
  };
  walk(row, place);
  out += time;
  for (std::size_t column = columns_[0].next; column != 0; column = columns_[column].next) {
    out += ',';
    const Value* cell = cells_[column];
    if (cell == nullptr || cell->is_null()) continue;
    const std::string text = cell->is_string() ? *cell->get<std::string>() : to_json(*cell).value_or("");
    // A number that is not finite comes back as a string.
    if (cell->is_string() || text.starts_with('"')) {
      append_text(out, cell->is_string() ? text : text.substr(1, text.size() - 2));
    } else {
      out += text;
    }
  }
  out += '\n';
}

}  // namespace waybill::cli
