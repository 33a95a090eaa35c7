#pragma once

#include <cstdint>

namespace waybill::links {

/// A link goes through these in order.
enum class Phase : std::uint8_t {
  open,
  draining,  ///< No handler starts, and only one that is still running may send. What is queued goes on leaving.
  closed,
};

}  // namespace waybill::links
