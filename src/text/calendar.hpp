// The proleptic Gregorian calendar, for years far beyond std::chrono's ±32,767.
#pragma once

#include <cstdint>

namespace waybill::calendar {

inline constexpr std::int64_t seconds_per_day = 86'400;
inline constexpr std::uint32_t nanoseconds_per_second = 1'000'000'000;

struct Date {
  std::int64_t year = 1970;
  std::int64_t month = 1;
  std::int64_t day = 1;

  friend bool operator==(const Date&, const Date&) = default;
};

constexpr std::int64_t floor_mod(std::int64_t a, std::int64_t b) noexcept { return ((a % b) + b) % b; }
constexpr std::int64_t floor_div(std::int64_t a, std::int64_t b) noexcept { return (a / b) - (a % b < 0 ? 1 : 0); }

// Counting years from 1 March puts the leap day last, and then every five months have 153 days.
constexpr std::int64_t days_before_month(std::int64_t months_from_march) noexcept {
  return ((153 * months_from_march) + 2) / 5;
}
constexpr std::int64_t first_of_march(std::int64_t year) noexcept {
  constexpr std::int64_t in_year_zero = -719'468;
  return in_year_zero + (365 * year) + floor_div(year, 4) - floor_div(year, 100) + floor_div(year, 400);
}

/// Days since 1 January 1970. A day beyond its month runs on into the next.
constexpr std::int64_t days_of(const Date& date) noexcept {
  return first_of_march(date.month <= 2 ? date.year - 1 : date.year) + days_before_month((date.month + 9) % 12) +
         date.day - 1;
}

constexpr Date date_of(std::int64_t days) noexcept {
  constexpr std::int64_t days_in_400_years = 146'097;
  std::int64_t year = floor_div((days - first_of_march(0)) * 400, days_in_400_years) + 1;
  while (first_of_march(year) > days) --year;
  const std::int64_t day = days - first_of_march(year);
  const std::int64_t month = ((5 * day) + 2) / 153;
  return {month < 10 ? year : year + 1, ((month + 2) % 12) + 1, day - days_before_month(month) + 1};
}

/// 0 is Monday.
constexpr std::int64_t weekday_of(std::int64_t days) noexcept { return floor_mod(days + 3, 7); }

}  // namespace waybill::calendar
