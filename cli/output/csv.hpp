// JSON as the rows of a table, with a column for the path of each value.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include <waybill/value/value.hpp>

namespace waybill::cli {

class CsvTable {
 public:
  /// With the time, as many as a spreadsheet has.
  static constexpr std::size_t most_columns = 16'383;

  /// Adds the columns that this row needs. False once there are too many.
  bool survey(const Value& row);
  [[nodiscard]] bool is_ascii() const noexcept { return is_ascii_; }

  void write_heading(std::string& out);
  /// After the heading. Only values that have a column are written.
  void write_row(std::string_view time, const Value& row, std::string& out);

 private:
  struct Column {
    std::string path;
    std::size_t next = 0;  ///< The column on its right, or 0.
  };

  template <class Visit>
  void walk(const Value& value, Visit& visit);

  std::vector<Column> columns_{1};  ///< The first is the time's.
  std::unordered_map<std::string, std::size_t> numbers_;
  std::vector<const Value*> cells_;
  std::string path_;
  bool is_ascii_ = true;
};

}  // namespace waybill::cli
