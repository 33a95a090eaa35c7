#pragma once

#include <chrono>
#include <cstdint>
#include <ratio>
#include <string>

#include <waybill/reflect/hooks.hpp>

namespace waybill::unreal {

/// Unreal counts time in steps of 100 ns.
using Ticks = std::chrono::duration<std::int64_t, std::ratio<1, 10'000'000>>;

/// Holds every FDateTime, from the year 1 on, which `std::chrono::system_clock::time_point` may not.
/// Like any time of that clock, it counts from 1970.
using DateTime = std::chrono::time_point<std::chrono::system_clock, Ticks>;

/// A duration that is written as Unreal writes it, `+00000001.02:03:04.500000000`, and not as a number.
struct Timespan : Ticks {
  constexpr Timespan() noexcept : Ticks(0) {}
  constexpr Timespan(Ticks ticks) noexcept : Ticks(ticks) {}
  using Ticks::Ticks;
};

}  // namespace waybill::unreal

template <>
struct WAYBILL_API waybill::Converter<waybill::unreal::Timespan> {
  using As = std::string;
  static As to(const unreal::Timespan& span);
  static Result<unreal::Timespan> from(const As& text);
};
