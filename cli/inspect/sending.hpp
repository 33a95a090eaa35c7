// Sends what the page asks for, and says what became of it.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <waybill/link/link.hpp>

#include "inspect/capture.hpp"
#include "inspect/roster.hpp"

namespace waybill::inspect {

/// Why compact JSON does not fit its class.
struct Misfit {
  std::string path{};
  std::string reason{};
  std::uint64_t column = 0;  ///< In characters from 1, or 0.
};

struct Verdict {
  bool checked = false;  ///< Whether the schema has a class for the message.
  std::optional<Misfit> misfit{};
};

/// Reads compact JSON as the class that it names, or else as `assumed_class`. Any thread may call it.
using Checker = std::function<Verdict(std::string_view json, std::string_view assumed_class)>;

struct Order {
  Format format = Format::json;
  std::string_view message{};
  std::uint64_t peer = 0;  ///< A peer's id, or 0 for all.
  std::string_view assumed_class{};
  bool check = true;
  /// Milliseconds since 1970. The page gives up soon after, so a request that waited in a stopped process does nothing.
  std::optional<double> deadline{};
};

struct Refusal {
  std::string peer{};
  std::string reason{};
};

struct Receipt {
  Verdict verdict{};  ///< With a misfit, nothing was sent.
  std::vector<std::string> sent{};
  std::vector<Refusal> refused{};
};

struct Sender {
  Link& link;
  Roster& roster;
  Capture& capture;
  Conventions conventions;
  Checker checker;  ///< Empty with no schema.

  /// An error means that nothing was sent. What was sent goes into the capture.
  [[nodiscard]] Result<Receipt> send(const Order& order) const;
};

}  // namespace waybill::inspect
