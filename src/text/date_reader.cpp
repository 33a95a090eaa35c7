#include "text/date_reader.hpp"

#include <array>
#include <span>

namespace waybill {
namespace {

using calendar::Date;
using Number = TimeScanner::Number;

constexpr std::array<std::string_view, 12> months{"January",   "February", "March",    "April",
                                                  "May",       "June",     "July",     "August",
                                                  "September", "October",  "November", "December"};
constexpr std::array<std::string_view, 7> weekdays{"Monday", "Tuesday",  "Wednesday", "Thursday",
                                                   "Friday", "Saturday", "Sunday"};

/// More than 64 bits of seconds can hold, and few enough for the calendar's arithmetic.
constexpr std::int64_t most_years = 1'000'000'000'000;

constexpr std::string_view year_sign = "\xE5\xB9\xB4";
constexpr std::string_view month_sign = "\xE6\x9C\x88";
constexpr std::string_view day_sign = "\xE6\x97\xA5";

/// Takes one of `names`, or its first three or more letters. Counts from 1, and gives 0 if there is none.
std::int64_t take_name(TimeScanner& scanner, std::span<const std::string_view> names) {
  TimeScanner ahead = scanner;
  const std::string_view word = ahead.take_word();
  for (std::size_t i = 0; word.size() >= 3 && i < names.size(); ++i) {
    if (!equal_ignoring_case(word, names[i].substr(0, word.size()))) continue;
    scanner = ahead;
    return static_cast<std::int64_t>(i) + 1;
  }
  return 0;
}

void take_gap(TimeScanner& scanner) {
  scanner.take(".");
  scanner.take_one_of(",-/");
  scanner.take_spaces();
}

void take_ordinal_suffix(TimeScanner& scanner) {
  for (const std::string_view suffix : {"st", "nd", "rd", "th"}) {
    if (scanner.take(suffix)) return;
  }
}

bool is_short(const Number& number) noexcept { return number.digits == 1 || number.digits == 2; }

Result<Date> date_from(const Number& year, std::int64_t month, const Number& day) {
  if (!is_short(day)) return not_a_time();
  if (is_short(year)) return Error(ErrorCode::ambiguous, "has no year of four digits: write it as YYYY-MM-DD");
  if (year.digits < 4) return not_a_time();
  return Date{std::clamp(year.value, -most_years, most_years), month, day.value};
}

/// `April 25th, 2031` and `Apr 25 10:00:00 2031`, after the month.
Result<Date> take_month_first(TimeScanner& scanner, std::int64_t month) {
  take_gap(scanner);
  const Number day = scanner.take_number();
  take_ordinal_suffix(scanner);
  take_gap(scanner);
  const std::string_view rest = scanner.rest();
  const Number year = scanner.take_number();
  if (scanner.peek() != ':') return date_from(year, month, day);

  const std::size_t space = rest.rfind(' ');
  TimeScanner last(rest.substr(space + 1));
  const Number late_year = last.take_number();
  if (space == std::string_view::npos || !last.done()) return not_a_time();
  scanner = TimeScanner(rest.substr(0, space));
  return date_from(late_year, month, day);
}

std::string iso_text(const Date& date) {
  std::string text;
  append_padded(text, date.year, 4);
  append_padded(text += '-', date.month, 2);
  append_padded(text += '-', date.day, 2);
  return text;
}

/// `25 April 2031`, `25/04/2031` and `4/25/2031`, after the first number.
Result<Date> take_year_last(TimeScanner& scanner, const Number& first) {
  take_ordinal_suffix(scanner);
  take_gap(scanner);
  scanner.take("of ");
  const std::int64_t month = take_name(scanner, months);
  const Number second = month == 0 ? scanner.take_number() : Number{};
  take_gap(scanner);
  const Number year = scanner.take_number();
  if (month != 0) return date_from(year, month, first);
  if (!is_short(second)) return not_a_time();

  Result<Date> date = first.value > 12 ? date_from(year, second.value, first) : date_from(year, first.value, second);
  if (!date || date->day > 12 || date->day == date->month || date->day == 0 || date->month == 0) return date;
  const Date swapped{date->year, date->day, date->month};
  return Error(ErrorCode::ambiguous,
               concat("is ambiguous: it could be ", swapped.day, " ", months[swapped.month - 1], " or ", date->day, " ",
                      months[date->month - 1], "; write ", iso_text(swapped), " or ", iso_text(*date)));
}

/// ISO 8601's `2031-W17-5`, after the W. Week 1 holds 4 January, and a week belongs to the year of its Thursday.
Result<Date> take_week_date(TimeScanner& scanner, std::int64_t year) {
  Number week = scanner.take_number();
  Number day = scanner.take("-") ? scanner.take_number() : Number{};
  if (week.digits == 3 && day.digits == 0) {
    day = {week.value % 10, 1};
    week = {week.value / 10, 2};
  }
  if (week.digits != 2 || day.value < 1 || day.value > 7) return not_a_time();
  const std::int64_t fourth = calendar::days_of({year, 1, 4});
  const std::int64_t monday = fourth - calendar::weekday_of(fourth) + (7 * (week.value - 1));
  if (calendar::date_of(monday + 3).year != year) return not_a_time();
  return calendar::date_of(monday + day.value - 1);
}

/// ISO 8601's `2031-115`.
Result<Date> ordinal_date(std::int64_t year, std::int64_t day) {
  const Date date = calendar::date_of(calendar::days_of({year, 1, day}));
  if (date.year != year) return not_a_time();
  return date;
}

/// `2031-04-25`, `2031/4/25`, `2031-Apr-25` and the like, after the year.
Result<Date> take_year_first(TimeScanner& scanner, const Number& year) {
  const bool dashed = scanner.peek() == '-';
  if (!scanner.take(year_sign)) take_gap(scanner);
  if (year.digits == 4 && scanner.take("W")) return take_week_date(scanner, year.value);
  std::int64_t month = take_name(scanner, months);
  if (month == 0) {
    const Number number = scanner.take_number();
    if (dashed && year.digits == 4 && number.digits == 3) return ordinal_date(year.value, number.value);
    if (!is_short(number)) return not_a_time();
    month = number.value;
  }
  if (!scanner.take(month_sign)) take_gap(scanner);
  const Number day = scanner.take_number();
  scanner.take(day_sign);
  return date_from(year, month, day);
}

Result<Date> take_any_date(TimeScanner& scanner) {
  if (const std::int64_t month = take_name(scanner, months); month != 0) return take_month_first(scanner, month);
  const char sign = scanner.take_one_of("+-");
  Number first = scanner.take_number();
  if (sign == '\0' && is_short(first)) return take_year_last(scanner, first);
  if (sign == '\0' && first.digits == 8 && scanner.peek() != '-') {
    return Date{first.value / 10'000, first.value / 100 % 100, first.value % 100};
  }
  if (first.digits < 4) return not_a_time();
  if (sign == '-') first.value = -first.value;
  return take_year_first(scanner, first);
}

}  // namespace

Error not_a_time() { return {ErrorCode::type_mismatch, "is not a date or time: write it like 2031-04-25T14:30:00Z"}; }

Result<std::int64_t> take_date(TimeScanner& scanner) {
  const std::int64_t weekday = take_name(scanner, weekdays);
  if (weekday != 0) take_gap(scanner);
  const Result<Date> date = take_any_date(scanner);
  if (!date) return date.error();
  if (date->month < 1 || date->month > 12) {
    return Error(ErrorCode::out_of_range, concat("is not a date: there is no month ", date->month));
  }
  const std::int64_t days = calendar::days_of(*date);
  if (calendar::date_of(days) != *date) {
    return Error(ErrorCode::out_of_range,
                 concat("is not a date: ", months[date->month - 1], " ", date->year, " has no day ", date->day));
  }
  if (weekday != 0 && weekday - 1 != calendar::weekday_of(days)) {
    return Error(ErrorCode::ambiguous, concat("is ambiguous: that date is a ", weekdays[calendar::weekday_of(days)],
                                              "; correct or remove the weekday"));
  }
  return days;
}

}  // namespace waybill
