#include "text/time_text.hpp"

#include <array>
#include <chrono>
#include <utility>

#include "text/calendar.hpp"
#include "text/date_reader.hpp"
#include "text/time_scanner.hpp"

namespace waybill {
namespace {

using calendar::floor_div;
using calendar::floor_mod;
using calendar::seconds_per_day;
using Number = TimeScanner::Number;

struct Clock {
  std::int64_t hour = 0;
  std::int64_t minute = 0;
  std::int64_t second = 0;
  std::uint32_t nanoseconds = 0;
};

/// RFC 2822's names and a few others, with their hours east of UTC. Names that several zones share, such as CST and
/// IST, are left out.
constexpr std::array<std::pair<std::string_view, int>, 14> zones{{{"Z", 0},
                                                                  {"UT", 0},
                                                                  {"UTC", 0},
                                                                  {"GMT", 0},
                                                                  {"EST", -5},
                                                                  {"EDT", -4},
                                                                  {"CDT", -5},
                                                                  {"MST", -7},
                                                                  {"MDT", -6},
                                                                  {"PST", -8},
                                                                  {"PDT", -7},
                                                                  {"CET", 1},
                                                                  {"CEST", 2},
                                                                  {"JST", 9}}};

/// Takes what stands between the date and the time of day, and says whether one follows.
bool take_clock_start(TimeScanner& scanner) {
  // Unreal's dash, as in 2020.01.02-03.04.05, is not that of an offset.
  if (scanner.peek() == '-') return scanner.peek(3) == '.' && scanner.take("-");
  scanner.take(",");
  scanner.take_spaces();
  if (scanner.take("at")) scanner.take_spaces();
  if (is_digit(scanner.peek(1))) scanner.take_one_of("T_");
  return is_digit(scanner.peek());
}

/// The hours to add for AM or PM, if one is there.
std::optional<int> take_half_day(TimeScanner& scanner) {
  TimeScanner ahead = scanner;
  ahead.take_spaces();
  const char half = ahead.take_one_of("ap");
  ahead.take(".");
  if (half == '\0' || !ahead.take("m") || is_letter(ahead.peek())) return std::nullopt;
  ahead.take(".");
  scanner = ahead;
  return half == 'p' ? 12 : 0;
}

/// Takes `14:30:05`, `14.30.05`, `143005` or a start of them, and gives the number of parts. 0 means none of these.
int take_clock_parts(TimeScanner& scanner, Clock& clock) {
  const Number first = scanner.take_number();
  if (first.digits == 4 || first.digits == 6) {
    const std::int64_t all = first.digits == 4 ? first.value * 100 : first.value;
    clock = {all / 10'000, all / 100 % 100, all % 100};
    return static_cast<int>(first.digits / 2);
  }
  if (first.digits > 2) return 0;
  clock.hour = first.value;
  const char separator = scanner.take_one_of(":.");
  if (separator == '\0') return 1;
  const Number minutes = scanner.take_number();
  clock.minute = minutes.value;
  if (minutes.digits != 2) return 0;
  // In ISO 8601, 14.30 is a fraction of an hour.
  if (!scanner.take({&separator, 1})) return separator == ':' ? 2 : 0;
  const Number second = scanner.take_number();
  clock.second = second.value;
  return second.digits == 2 ? 3 : 0;
}

Result<Clock> take_clock(TimeScanner& scanner) {
  Clock clock;
  if (!take_clock_start(scanner)) return clock;
  const int parts = take_clock_parts(scanner, clock);
  // 14-20 is more likely to be hours and minutes, as in a file's name, than an hour and an offset.
  if (parts == 0 || (parts == 1 && scanner.peek() == '-')) return not_a_time();
  if (parts == 3) {
    const std::optional<std::uint32_t> fraction = scanner.take_fraction();
    if (!fraction) return Error(ErrorCode::out_of_range, "is finer than a nanosecond");
    clock.nanoseconds = *fraction;
  }
  if (const std::optional<int> half_day = take_half_day(scanner)) {
    if (clock.hour < 1 || clock.hour > 12) {
      return Error(ErrorCode::out_of_range, "is not a time: with AM or PM, hours run from 1 to 12");
    }
    clock.hour = (clock.hour % 12) + *half_day;
  }
  if (clock.second == 60) return Error(ErrorCode::out_of_range, "has a leap second, which the clock does not count");
  const bool end_of_day = clock.hour == 24 && clock.minute == 0 && clock.second == 0 && clock.nanoseconds == 0;
  if ((clock.hour > 23 && !end_of_day) || clock.minute > 59 || clock.second > 59) {
    return Error(ErrorCode::out_of_range, "is not a time: a day runs from 00:00:00 to 23:59:59");
  }
  return clock;
}

/// `09`, `0900` or `09:00`, in seconds.
Result<std::int64_t> take_offset_size(TimeScanner& scanner) {
  Number hours = scanner.take_number();
  Number minutes{0, 2};
  if (scanner.take(":")) {
    minutes = scanner.take_number();
  } else if (hours.digits == 4) {
    minutes.value = hours.value % 100;
    hours = {hours.value / 100, 2};
  }
  if (hours.digits == 0 || hours.digits > 2 || minutes.digits != 2) return not_a_time();
  if (hours.value > 23 || minutes.value > 59) return Error(ErrorCode::out_of_range, "has an offset beyond 23:59");
  return (hours.value * 3600) + (minutes.value * 60);
}

/// A remark after an offset adds nothing: `(Japan Standard Time)`, `[Asia/Tokyo]`, `JST`.
bool is_zone_remark(std::string_view text) {
  return (text.starts_with('(') && text.ends_with(')')) || (text.starts_with('[') && text.ends_with(']')) ||
         (text.size() >= 3 && std::ranges::all_of(text, is_upper));
}

/// Reads all that is left, as seconds east of UTC.
Result<std::int64_t> take_zone(TimeScanner& scanner) {
  scanner.take_spaces();
  const std::string_view name = scanner.take_word();
  const auto* const zone = std::find_if(zones.data(), zones.data() + zones.size(),
                                        [&](const auto& known) { return equal_ignoring_case(known.first, name); });
  if (!name.empty() && zone == zones.data() + zones.size()) {
    if (!is_zone_remark(name)) return not_a_time();
    return Error(ErrorCode::ambiguous, concat("is ambiguous: ", in_quotes(name),
                                              " does not tell the offset from UTC; write one such as +09:00"));
  }
  std::int64_t offset = name.empty() ? 0 : zone->second * std::int64_t{3600};
  scanner.take_spaces();
  const char sign = offset == 0 ? scanner.take_one_of("+-") : '\0';
  if (sign != '\0') {
    const Result<std::int64_t> size = take_offset_size(scanner);
    if (!size) return size.error();
    offset = sign == '-' ? -*size : *size;
    scanner.take_spaces();
  }
  if (!scanner.done() && (sign == '\0' || !is_zone_remark(scanner.rest()))) return not_a_time();
  return offset;
}

std::pair<std::int64_t, std::int64_t> day_and_second(std::int64_t seconds) noexcept {
  return {floor_div(seconds, seconds_per_day), floor_mod(seconds, seconds_per_day)};
}

Result<Seconds> take_time(TimeScanner scanner) {
  const Result<std::int64_t> days = take_date(scanner);
  if (!days) return days.error();
  const Result<Clock> clock = take_clock(scanner);
  if (!clock) return clock.error();
  const Result<std::int64_t> offset = take_zone(scanner);
  if (!offset) return offset.error();

  auto moment = day_and_second((clock->hour * 3600) + (clock->minute * 60) + clock->second - *offset);
  moment.first += *days;
  if (moment < day_and_second(INT64_MIN) || moment > day_and_second(INT64_MAX)) {
    return Error(ErrorCode::out_of_range, "is too far from 1970 for 64 bits of seconds");
  }
  // The midnight of the earliest day is itself out of range, so the sum must be free to wrap.
  const std::uint64_t whole = (static_cast<std::uint64_t>(moment.first) * seconds_per_day) + moment.second;
  return Seconds{static_cast<std::int64_t>(whole), clock->nanoseconds};
}

Seconds now() {
  const auto since_epoch = std::chrono::system_clock::now().time_since_epoch();
  const auto whole = std::chrono::floor<std::chrono::seconds>(since_epoch);
  return {whole.count(), static_cast<std::uint32_t>(std::chrono::nanoseconds(since_epoch - whole).count())};
}

}  // namespace

Result<Seconds> parse_time(std::string_view text) {
  const std::string_view bare = trimmed(text);
  // The ends of FDateTime, which counts in steps of 100 ns.
  if (equal_ignoring_case(bare, "min")) return Seconds{calendar::days_of({1, 1, 1}) * seconds_per_day, 0};
  if (equal_ignoring_case(bare, "max")) {
    return Seconds{(calendar::days_of({10'000, 1, 1}) * seconds_per_day) - 1, 999'999'900};
  }
  if (equal_ignoring_case(bare, "now")) return now();
  Result<Seconds> time = take_time(TimeScanner(bare));
  if (!time) return Error(time.error().code(), concat(in_quotes(text), " ", time.error().reason()));
  return time;
}

std::string time_text(Seconds time) {
  const auto [days, second] = day_and_second(time.whole);
  const calendar::Date date = calendar::date_of(days);
  const bool expanded = date.year < 0 || date.year > 9999;
  std::string text;
  text.reserve(30);
  if (expanded) text += date.year < 0 ? '-' : '+';
  append_padded(text, date.year < 0 ? -date.year : date.year, expanded ? 6 : 4);
  append_padded(text += '-', date.month, 2);
  append_padded(text += '-', date.day, 2);
  append_clock(text += 'T', second);
  if (time.nanoseconds != 0) {
    append_padded(text += '.', time.nanoseconds, 9);
    while (text.ends_with("000")) text.resize(text.size() - 3);
  }
  text += 'Z';
  return text;
}

}  // namespace waybill
