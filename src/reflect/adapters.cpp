#include <waybill/reflect/detail/adapters.hpp>

#include "text/text.hpp"
#include "text/time_text.hpp"

namespace waybill::detail {
namespace {

using std::chrono::year_month_day;

/// A value-initialised date is none of the calendar's.
constexpr std::string_view no_date = "0000-00-00";
constexpr std::int64_t seconds_a_day = 86'400;

}  // namespace

Result<void> check_bits(std::string_view text, std::size_t most) {
  if (text.find_first_not_of("01") != std::string_view::npos || (text.empty() && most != 0)) {
    return Error(ErrorCode::type_mismatch, concat(in_quotes(text), " is no set of bits; write it like \"0101\""));
  }
  if (text.size() <= most) return {};
  return Error(ErrorCode::out_of_range, concat("expected at most ", most, " bits, found ", text.size()));
}

Result<std::string> Adapter<year_month_day>::to(const year_month_day& date) {
  if (date == year_month_day()) return std::string(no_date);
  if (!date.ok()) {
    return Error(ErrorCode::out_of_range, concat("there is no day ", unsigned{date.day()}, " in month ",
                                                 unsigned{date.month()}, " of ", int{date.year()}));
  }
  const std::string text = time_text({std::chrono::sys_days(date).time_since_epoch().count() * seconds_a_day, 0});
  return text.substr(0, text.find('T'));
}

Result<year_month_day> Adapter<year_month_day>::from(const std::string& text) {
  if (text == no_date) return year_month_day();
  const Result<Seconds> time = parse_time(text);
  if (!time) return time.error();
  if (time->nanoseconds != 0 || time->whole % seconds_a_day != 0) {
    return Error(ErrorCode::out_of_range, concat(in_quotes(text), " has a time of day, which a date would lose"));
  }
  const std::chrono::sys_seconds moment{std::chrono::seconds(time->whole)};
  const std::chrono::sys_days first = std::chrono::year::min() / 1 / 1;
  const std::chrono::sys_days last = std::chrono::year::max() / 12 / 31;
  if (moment < first || moment > last)
    return Error(ErrorCode::out_of_range, concat(in_quotes(text), " does not fit a date"));
  return year_month_day(std::chrono::floor<std::chrono::days>(moment));
}

}  // namespace waybill::detail
