// Reads booleans, numbers, strings, enums and times, in every spelling that has one meaning.
#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <string>

#include "codec/decoder.hpp"
#include "codec/number_text.hpp"
#include "codec/quick_values.hpp"
#include "codec/ticks.hpp"
#include "text/names.hpp"
#include "text/utf8.hpp"

namespace waybill::codec {
namespace {

using detail::EnumInfo;
using json::Word;

std::optional<bool> truth_in(std::string_view text) {
  for (const std::string_view yes : {"true", "1", "yes", "on"}) {
    if (equal_ignoring_case(text, yes)) return true;
  }
  for (const std::string_view no : {"false", "0", "no", "off"}) {
    if (equal_ignoring_case(text, no)) return false;
  }
  return std::nullopt;
}

std::uint64_t highest_of(const Type& type) noexcept {
  const bool is_signed = detail::is_signed(form_of(type));
  return form_of(type) == Form::boolean ? 1
                                        : ~std::uint64_t{0} >> (64 - (8 * table_of(type).size) + (is_signed ? 1 : 0));
}

/// False, with `value` untouched, if it does not fit.
bool store_if_fits(const Type& type, void* value, bool negative, std::uint64_t magnitude) noexcept {
  const std::uint64_t most_negative = detail::is_signed(form_of(type)) ? highest_of(type) + 1 : 0;
  if (magnitude > (negative ? most_negative : highest_of(type))) return false;
  detail::store_integer(type, value, negative ? 0 - magnitude : magnitude);
  return true;
}

void store_real(const Type& type, void* value, double real) noexcept {
  if (form_of(type) == Form::float32) store(value, static_cast<float>(real));
  if (form_of(type) == Form::float64) store(value, real);
  if (form_of(type) == Form::long_double) store(value, static_cast<long double>(real));
}

// `from_chars` refuses subnormal numbers, and MinGW's goes through a double. `strtold` wants the locale's point, so the
// point moves into the exponent.
bool parse_long_double(std::string_view number, long double& out) noexcept {
  const std::size_t mark = std::min(number.find_first_of("eE"), number.size());
  std::string digits(number.substr(0, mark));
  const std::string exponent(number.substr(std::min(mark + 1, number.size())));
  long long power = std::max(std::strtoll(exponent.c_str(), nullptr, 10), -(1LL << 62));
  if (const std::size_t point = digits.find('.'); point != std::string::npos) {
    power -= static_cast<long long>(digits.erase(point, 1).size() - point);
  }
  out = std::strtold((digits + 'e' + std::to_string(power)).c_str(), nullptr);
  return std::isfinite(out);
}

/// False if it is too large.
bool parse_real(const Type& type, void* value, std::string_view number) noexcept {
  const char* end = number.data() + number.size();
  if (form_of(type) == Form::float32) {
    float single = 0;
    return read_number(number.data(), end, single) != nullptr && (store(value, single), true);
  }
  if (long double wide = 0; form_of(type) == Form::long_double && parse_long_double(number, wide)) {
    return store(value, wide), true;
  }
  double real = 0;
  return read_number(number.data(), end, real) != nullptr && (store_real(type, value, real), true);
}

template <class Unit>
void assign_units(const detail::TextOperations& operations, void* value, std::string_view utf8) {
  std::basic_string<Unit> units;
  while (!utf8.empty()) {
    const char32_t c = take_code_point(utf8);
    if (sizeof(Unit) == 2 && c >= 0x10000) units += high_surrogate_of(c);
    units += static_cast<Unit>(sizeof(Unit) == 2 && c >= 0x10000 ? low_surrogate_of(c) : c);
  }
  operations.assign(value, {units.data(), units.size()});
}

/// `Park` for `EGear::Park`, or for `Gear.Park` as Python and C# spell it, but not for `Drive.Park` or `Drive/Park`.
std::string_view without_enum_scope(const EnumInfo& info, std::string_view name) {
  if (const std::size_t colons = name.rfind("::"); colons != std::string_view::npos) {
    const auto continues = [](char c) { return is_identifier_byte(c) || c == ':'; };
    return std::ranges::all_of(name.substr(0, colons), continues) ? name.substr(colons + 2) : name;
  }
  const std::size_t point = name.find('.');
  const std::string scope = point != std::string_view::npos ? fold(name.substr(0, point)) : std::string();
  const std::string own = fold(info.name);
  return !scope.empty() && (scope == own || scope == 'e' + own || own == 'e' + scope) ? name.substr(point + 1) : name;
}

Result<std::int64_t> enumerator_named(const EnumInfo& info, std::string_view name, bool strict) {
  std::uint32_t found = info.names.exact(name);
  const std::string_view bare = without_enum_scope(info, trimmed(name));
  if (!strict && found == NameIndex::none) found = info.names.exact(bare);
  if (!strict && found == NameIndex::none) found = info.names.loose(name);
  if (!strict && found == NameIndex::none) found = info.names.loose(bare);
  if (found < info.entries.size()) return info.entries[found].value;
  std::vector<std::string_view> names;
  if (found == NameIndex::several) {
    for (const std::uint32_t entry : info.names.all_loose(bare)) names.push_back(info.entries[entry].name);
    return Error(ErrorCode::ambiguous,
                 concat(in_quotes(name), " could mean ", listed(names, "or"), "; spell it exactly"));
  }
  for (const EnumInfo::Entry& entry : info.entries) names.push_back(entry.name);
  std::string advice = did_you_mean(bare, names);
  if (advice.empty())
    advice = names.empty() ? "; list its enumerators with WAYBILL_ENUM" : "; expected " + listed(names, "or");
  return Error(ErrorCode::unknown_enumerator, concat(in_quotes(name), " is not a ", info.name, advice));
}

/// `Read|Write`, or `Read, Write` as .NET writes it.
Result<std::int64_t> flags_named(const EnumInfo& info, std::string_view names, bool strict) {
  std::int64_t value = 0;
  while (!names.empty()) {
    const std::string_view first = names.substr(0, names.find_first_of("|,"));
    const Result<std::int64_t> flag = enumerator_named(info, first, strict);
    if (!flag) return flag.error();
    value |= *flag;
    names.remove_prefix(std::min(first.size() + 1, names.size()));
  }
  return value;
}

/// A number stands for a time only where its unit is beyond doubt: in Unix's seconds or JavaScript's milliseconds, or
/// because no text could stand for that count, which is then how it is written.
bool may_be_count(const Type& type, const void* value) {
  const Form form = form_of(*table_of(type).element);
  const auto& period = operations_of<detail::Period>(type);
  const bool customary = period.numerator == 1 && (period.denominator == 1 || period.denominator == 1000);
  if (customary || !detail::is_integer(form)) return true;
  const std::int64_t ticks = detail::load_integer(form, value);
  return !seconds_in(ticks, period) || (ticks < 0 && !detail::is_signed(form));
}

/// False if the time is out of range, or is not a whole number of ticks.
bool store_ticks(const Type& type, void* value, Seconds time) {
  const std::optional<std::int64_t> ticks = ticks_in(time, operations_of<detail::Period>(type));
  const auto bits = static_cast<std::uint64_t>(ticks.value_or(0));
  return ticks && store_if_fits(*table_of(type).element, value, *ticks < 0, *ticks < 0 ? 0 - bits : bits);
}

/// Unreal's `min`, `max` or `now`, in a type that cannot hold them exactly: the nearest that it can.
void store_nearest(const Type& type, void* value, Seconds time) {
  const Type& number = *table_of(type).element;
  const auto& period = operations_of<detail::Period>(type);
  const long double seconds = static_cast<long double>(time.whole) + (time.nanoseconds / 1e9L);
  const long double size = std::abs(seconds * period.denominator / period.numerator);
  const bool negative = time.whole < 0;
  if (size < 0x1p63L && store_if_fits(number, value, negative, static_cast<std::uint64_t>(size))) return;
  const std::uint64_t lowest = detail::is_signed(form_of(number)) ? highest_of(number) + 1 : 0;
  store_if_fits(number, value, negative, negative ? lowest : highest_of(number));
}

}  // namespace

const char* Decoder::read_bool(const char* at, void* value) {
  Word word{};
  if (const char* after = try_word(at, word); after != nullptr && (word == Word::yes || word == Word::no)) {
    return store(value, word == Word::yes), after;
  }
  std::string_view text;
  const char* after = skip_number(at, end());
  if (after != nullptr && !strict()) text = {at, after};
  if (peek(at) == '"' && takes_text()) after = read_string(at, text);
  const std::optional<bool> truth = after != nullptr ? truth_in(trimmed(text)) : std::nullopt;
  return truth ? (store(value, *truth), after) : mismatch(at, "true or false");
}

const char* Decoder::read_number_text(const char* at, const Type& type, std::string& storage,
                                      std::string_view& number) {
  const bool integer = !detail::is_real(form_of(type));
  const std::string_view expected = integer ? "an integer" : "a number";
  if (const char* after = skip_number(at, end())) return number = {at, after}, after;
  if (peek(at) != '"' || !takes_text()) return mismatch(at, expected);
  std::string_view text;
  const char* after = read_string(at, text);
  if (after == nullptr) return nullptr;
  Result<std::string> spelled = number_in_text(text, integer);
  if (!spelled) return fail(at, spelled.error());
  number = storage = std::move(*spelled);
  return number.empty() ? mismatch(at, expected) : after;
}

const char* Decoder::read_integer(const char* at, const Type& type, void* value) {
  bool negative = peek(at) == '-';
  std::uint64_t magnitude = 0;
  const char* after = read_plain_integer(at + (negative ? 1 : 0), end(), magnitude);
  if (after != nullptr && store_if_fits(type, value, negative, magnitude)) return after;

  std::string storage;
  std::string_view number;
  after = read_number_text(at, type, storage, number);
  if (after == nullptr) return nullptr;
  const Whole whole = whole_number(number, negative, magnitude);
  if (whole == Whole::fraction) {
    return fail(at, ErrorCode::out_of_range,
                concat(shown(at), " is not a whole number, which ", type.name(), " needs"));
  }
  if (whole == Whole::yes && strict() && number.find_first_of(".eE") != std::string_view::npos) {
    return mismatch(at, "an integer, which in strict mode has no fraction or exponent");
  }
  if (whole == Whole::yes && store_if_fits(type, value, negative, magnitude)) return after;
  const std::string lowest = detail::is_signed(form_of(type)) ? concat("-", highest_of(type) + 1) : "0";
  return fail(at, ErrorCode::out_of_range,
              concat(shown(at), " does not fit ", type.name(), ", which holds ", lowest, " to ", highest_of(type)));
}

const char* Decoder::read_real(const char* at, const Type& type, void* value) {
  std::optional<Word> word;
  const char* after = nullptr;
  if (std::string_view text; peek(at) == '"') {
    after = read_string(at, text);
    if (after == nullptr) return nullptr;
    if (!strict() || text == "NaN" || text == "Infinity" || text == "-Infinity") word = json::word_in(trimmed(text));
  } else if (!is_digit(peek(at))) {
    after = try_word(at, word.emplace());
  }
  if (after != nullptr && word >= Word::not_a_number) {
    constexpr double infinity = std::numeric_limits<double>::infinity();
    if (word == Word::not_a_number) return store_real(type, value, std::numeric_limits<double>::quiet_NaN()), after;
    return store_real(type, value, word == Word::infinity ? infinity : -infinity), after;
  }
  std::string storage;
  std::string_view number;
  after = read_number_text(at, type, storage, number);
  if (after == nullptr || parse_real(type, value, number)) return after;
  return fail(at, ErrorCode::out_of_range, concat(shown(at), " is too large for a ", type.name()));
}

const char* Decoder::read_text(const char* at, const Type& type, void* value) {
  if (peek(at) != '"') return mismatch(at, "a string");
  auto* string = form_of(type) == Form::string ? static_cast<std::string*>(value) : nullptr;
  std::string_view text;
  const char* after = read_string(at, text, string);
  if (after == nullptr) return nullptr;
  if (string != nullptr) {
    if (text.data() != string->data()) string->assign(text);
  } else if (form_of(type) == Form::characters) {
    const std::size_t size = table_of(type).size;
    if (text.size() > size) {
      return fail(at, ErrorCode::out_of_range,
                  concat(shown(at), " has ", text.size(), " bytes, and at most ", size, " fit"));
    }
    std::memset(value, 0, size);
    text.copy(static_cast<char*>(value), size);
  } else {
    const auto& operations = operations_of<detail::TextOperations>(type);
    if (operations.unit_size == 1) operations.assign(value, {text.data(), text.size()});
    if (operations.unit_size == 2) assign_units<char16_t>(operations, value, text);
    if (operations.unit_size == 4) assign_units<char32_t>(operations, value, text);
  }
  return after;
}

const char* Decoder::read_enum(const char* at, const Type& type, void* value) {
  const Type& number = *table_of(type).element;
  const auto read_numbered = [&]() -> const char* {
    const EnumInfo& info = detail::enum_info(type);
    if (!info.closed) return read_integer(at, number, value);
    std::int64_t bits = 0;
    const char* after = read_integer(at, type_of<std::int64_t>(), &bits);
    if (after == nullptr) return nullptr;
    if (info.entry_for(bits) != nullptr) return detail::store_integer(number, value, bits), after;
    return fail(at, ErrorCode::unknown_enumerator, concat(shown(at), " is not the number of a ", info.name));
  };
  if (is_digit(peek(at)) || peek(at) == '-') return read_numbered();
  if (peek(at) != '"') return mismatch(at, concat("the name of a ", type.name()));
  std::string_view name;
  const char* after = read_string(at, name);
  if (after == nullptr) return nullptr;
  const EnumInfo& info = detail::enum_info(type);
  if (const std::uint32_t exact = info.names.exact(name); exact < info.entries.size()) [[likely]] {
    return detail::store_integer(number, value, static_cast<std::uint64_t>(info.entries[exact].value)), after;
  }
  const Result<std::int64_t> found =
      info.flags ? flags_named(info, name, strict()) : enumerator_named(info, name, strict());
  if (found) return detail::store_integer(number, value, static_cast<std::uint64_t>(*found)), after;
  if (takes_text() && !number_in_text(name, true).value_or("").empty()) return read_numbered();
  return fail(at, found.error());
}

// A number is the count of ticks, and so is text that spells one, except for a date: 20310403 could be either.
const char* Decoder::read_time(const char* at, const Type& type, void* value) {
  const Type& number = *table_of(type).element;
  const bool is_point = form_of(type) == Form::time_point;
  const auto read_count = [&]() -> const char* {
    alignas(long double) std::byte count[sizeof(long double)] = {};
    const char* after = read(at, number, count);
    if (after == nullptr) return nullptr;
    if (!is_point || may_be_count(type, count)) return std::memcpy(value, count, table_of(number).size), after;
    return fail(at, ErrorCode::ambiguous,
                concat(shown(at),
                       " is ambiguous as a time, since it does not tell its unit or its epoch; "
                       "write it like \"2031-04-25T14:30:00Z\""));
  };
  if (is_point && peek(at) != '"' && peek(at) != '-' && !is_digit(peek(at)) && !detail::is_real(form_of(number))) {
    return mismatch(at, "a date and time");
  }
  if (peek(at) != '"' || (!is_point && strict())) return read_count();
  std::string_view text;
  const char* after = read_string(at, text);
  if (after == nullptr) return nullptr;
  const Result<Seconds> time = is_point ? parse_time(text) : parse_time_span(text);
  if (!time) {
    const bool is_count = (!is_point || in_map_key_) && !number_in_text(text, false).value_or("0").empty();
    const bool is_word = detail::is_real(form_of(number)) && json::word_in(text);
    return is_count || is_word ? read_count() : fail(at, time.error());
  }
  const auto& period = operations_of<detail::Period>(type);
  if (detail::is_real(form_of(number))) {
    const long double seconds = static_cast<long double>(time->whole) + (time->nanoseconds / 1e9L);
    return store_real(number, value, static_cast<double>(seconds * period.denominator / period.numerator)), after;
  }
  if (store_ticks(type, value, *time)) return after;
  if (const std::string word = fold(text); word == "min" || word == "max" || word == "now") {
    return store_nearest(type, value, *time), after;
  }
  const bool before_unix = is_point && time->whole < 0 && time->nanoseconds == 0 && period.denominator > 10'000'000;
  return fail(at, ErrorCode::out_of_range,
              concat(shown(at), " does not fit this ", type.name(), ", which counts whole ticks of ", period.numerator,
                     period.denominator == 1 ? "" : concat("/", period.denominator), " s in ",
                     detail::is_signed(form_of(number)) ? "an " : "a ", number.name(),
                     before_unix ? "; waybill::unreal::DateTime holds every year from 1" : ""));
}

}  // namespace waybill::codec
