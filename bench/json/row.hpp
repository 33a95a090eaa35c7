#pragma once

#include <iomanip>
#include <iostream>
#include <optional>
#include <string>

namespace bench {

/// One line of the report. rows.py says what the parts mean.
struct Row {
  std::string work;
  std::string unit;
  double waybill = 0;
  std::string peer{};
  double figure = 0;
  std::optional<double> at_least{};
  std::optional<double> at_most{};
};

inline void print(const Row& row) {
  std::cout << R"({"work":)" << std::quoted(row.work) << R"(,"unit":)" << std::quoted(row.unit) << R"(,"waybill":)"
            << row.waybill;
  if (!row.peer.empty()) std::cout << R"(,"peer":)" << std::quoted(row.peer) << R"(,"figure":)" << row.figure;
  if (row.at_least) std::cout << R"(,"at_least":)" << *row.at_least;
  if (row.at_most) std::cout << R"(,"at_most":)" << *row.at_most;
  std::cout << "}\n" << std::flush;
}

}  // namespace bench
