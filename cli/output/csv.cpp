#include "output/csv.hpp"

#include <algorithm>

#include <waybill/codec/convert.hpp>

#include "text/text.hpp"

namespace waybill::cli {
namespace {

bool has_only_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](char c) { return static_cast<unsigned char>(c) < 0x80; });
}

/// Whether a spreadsheet would run this text as a formula, or turn it into a number, a date or a truth value.
bool would_not_stay_text(std::string_view text) {
  if (text.starts_with('\t') || text.starts_with('\r') || text.starts_with('\'')) return true;
  text = trimmed(text);
  // The last four are the full-width forms, which East Asian versions take too.
  for (const std::string_view start :
       {"=", "+", "-", "@", "\xEF\xBC\x9D", "\xEF\xBC\x8B", "\xEF\xBC\x8D", "\xEF\xBC\xA0"}) {
    if (text.starts_with(start)) return true;
  }
  const bool is_numeric = text.find_first_not_of("0123456789.,:/-+%$() eE") == std::string_view::npos &&
                          std::ranges::any_of(text, is_digit);
  return is_numeric || equal_ignoring_case(text, "true") || equal_ignoring_case(text, "false");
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
