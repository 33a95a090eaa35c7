// The counts inside durations and time points, as seconds and back, exactly.
#pragma once

#include <cstdint>
#include <optional>

#include <waybill/reflect/detail/table.hpp>

#include "text/time_text.hpp"

namespace waybill::model {

/// Empty if the time is not a whole number of nanoseconds, or is out of range.
std::optional<Seconds> seconds_in(std::int64_t ticks, detail::Period period) noexcept;

/// Empty if the time is not a whole number of ticks, or if there are too many.
std::optional<std::int64_t> ticks_in(Seconds time, detail::Period period) noexcept;

}  // namespace waybill::model
