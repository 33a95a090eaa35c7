// Where the entries of a capture come from.
#pragma once

#include <cstdint>
#include <string>

#include <waybill/core/result.hpp>

#include "inspect/reports.hpp"
#include "inspect/sending.hpp"

namespace waybill::inspect {

/// What the timeline asks of a recording.
struct Command {
  enum class Action : std::uint8_t { play, pause, forward, back, seek };

  Action action = Action::pause;
  double amount = 0;   ///< To play, the speed. To seek, milliseconds from the start.
  std::string name{};  ///< To step, the class to stop at. Empty for any.
};

/// A live link or a recording. It fills its capture from a thread of its own, and is safe from any thread.
class Feed {
 public:
  virtual ~Feed() = default;

  /// An update with no entries.
  [[nodiscard]] virtual Update status() const = 0;
  virtual Result<Receipt> send(const Order& /*order*/) {
    return Error(ErrorCode::unsupported, "A recording takes no messages.");
  }
  virtual Result<void> control(const Command& /*command*/) {
    return Error(ErrorCode::unsupported, "This link has no timeline.");
  }
  /// Stops, and tells the terminal how it went. False if something failed.
  virtual bool finish() = 0;
};

}  // namespace waybill::inspect
