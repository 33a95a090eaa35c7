// Reads booleans, numbers, strings and enums, in every spelling that has one meaning.
#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <string>

#include "model/read/forms.hpp"
#include "model/read/number_text.hpp"
#include "text/names.hpp"
#include "text/numbers/number_reader.hpp"
#include "text/utf8.hpp"

namespace waybill::model {
namespace {

using detail::EnumInfo;

std::optional<bool> truth_in(std::string_view text) {
  for (const std::string_view yes : {"true", "1", "yes", "on"}) {
    if (equal_ignoring_case(text, yes)) return true;
  }
  for (const std::string_view no : {"false", "0", "no", "off"}) {
    if (equal_ignoring_case(text, no)) return false;
  }
  return std::nullopt;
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

/// A scalar of the document, on its way into a value.
struct Found {
  Reading& reading;
  Position at;
  Shape shape;
  Scalar scalar{};

  [[nodiscard]] bool is_number() const noexcept {
    return (shape == integer_shape || shape == real_shape) && !scalar.not_finite;
  }
  /// Whether it is a string that may stand for a number or a boolean.
  [[nodiscard]] bool is_loose_text() const noexcept {
    return shape == string_shape && (!reading.strict || reading.mode.in_key);
  }
  [[nodiscard]] bool mismatch(std::string_view expected) const {
    return reading.source->mismatch(at, expected) != nullptr;
  }
  [[nodiscard]] bool refuse(ErrorCode code, std::string_view reason) const {
    return reading.fail(at, code, concat(reading.shown(at), reason)) != nullptr;
  }
  [[nodiscard]] bool fail(const Error& error) const { return reading.source->fail(at, error) != nullptr; }

  /// The number as JSON spells it, or nothing after a fault.
  [[nodiscard]] std::string_view number(bool integer, std::string& storage) const {
    if (is_number()) return scalar.text;
    const Result<std::string> spelled = is_loose_text() ? number_in_text(scalar.text, integer) : std::string();
    if (!spelled) return (void)fail(spelled.error()), std::string_view();
    if (spelled->empty()) (void)mismatch(integer ? "an integer" : "a number");
    return storage = *spelled;
  }
};

bool take_bool(const Found& found, void* value) {
  if (found.shape == boolean_shape) return store(value, found.scalar.truth), true;
  const bool may_spell = found.is_loose_text() || (found.is_number() && !found.reading.strict);
  const std::optional<bool> truth = may_spell ? truth_in(trimmed(found.scalar.text)) : std::nullopt;
  return truth ? (store(value, *truth), true) : found.mismatch("true or false");
}

bool take_integer(const Found& found, const Type& type, void* value) {
  std::string storage;
  const std::string_view number = found.number(true, storage);
  if (number.empty()) return false;
  bool negative = false;
  std::uint64_t magnitude = 0;
  const Whole whole = whole_number(number, negative, magnitude);
  if (whole == Whole::fraction)
    return found.refuse(ErrorCode::out_of_range, concat(" is not a whole number, which ", type.name(), " needs"));
  if (whole == Whole::yes && found.scalar.rounded) {
    return found.refuse(ErrorCode::out_of_range,
                        " is a floating-point number whose last digits may be rounded; keep it in an integer");
  }
  if (whole == Whole::yes && found.reading.strict && number.find_first_of(".eE") != std::string_view::npos) {
    return found.mismatch("an integer, which in strict mode has no fraction or exponent");
  }
  if (whole == Whole::yes && store_if_fits(type, value, negative, magnitude)) return true;
  const std::string lowest = detail::is_signed(form_of(type)) ? concat("-", highest_of(type) + 1) : "0";
  return found.refuse(ErrorCode::out_of_range,
                      concat(" does not fit ", type.name(), ", which holds ", lowest, " to ", highest_of(type)));
}

bool take_real(const Found& found, const Type& type, void* value) {
  const std::string_view text = found.scalar.text;
  std::optional<double> special = found.scalar.not_finite;
  if (found.shape == string_shape &&
      (!found.reading.strict || text == "NaN" || text == "Infinity" || text == "-Infinity"))
    special = not_finite_in(trimmed(text));
  if (special) return store_real(type, value, *special), true;
  std::string storage;
  const std::string_view number = found.number(false, storage);
  return !number.empty() && (parse_real(type, value, number) ||
                             found.refuse(ErrorCode::out_of_range, concat(" is too large for a ", type.name())));
}

bool take_text(const Found& found, const Type& type, void* value) {
  if (found.shape != string_shape) return found.mismatch("a string");
  const std::string_view text = found.scalar.text;
  if (form_of(type) == Form::string) return static_cast<std::string*>(value)->assign(text), true;
  if (form_of(type) == Form::characters) {
    const std::size_t size = table_of(type).size;
    if (text.size() > size)
      return found.refuse(ErrorCode::out_of_range, concat(" has ", text.size(), " bytes, and at most ", size, " fit"));
    std::memset(value, 0, size);
    return text.copy(static_cast<char*>(value), size), true;
  }
  const auto& operations = operations_of<detail::TextOperations>(type);
  if (operations.unit_size == 1) operations.assign(value, {text.data(), text.size()});
  if (operations.unit_size == 2) assign_units<char16_t>(operations, value, text);
  if (operations.unit_size == 4) assign_units<char32_t>(operations, value, text);
  return true;
}

bool take_numbered(const Found& found, const Type& type, void* value) {
  const EnumInfo& info = detail::enum_info(type);
  if (!info.closed) return take_integer(found, element_of(type), value);
  if (!info.numbered) return found.mismatch(concat("the name of a ", info.name, ", whose schema gives no numbers"));
  std::int64_t bits = 0;
  if (!take_integer(found, type_of<std::int64_t>(), &bits)) return false;
  if (info.entry_for(bits) != nullptr) return detail::store_integer(element_of(type), value, bits), true;
  return found.refuse(ErrorCode::unknown_enumerator, concat(" is not the number of a ", info.name));
}

bool take_enum(const Found& found, const Type& type, void* value) {
  if (found.is_number()) return take_numbered(found, type, value);
  const EnumInfo& info = detail::enum_info(type);
  const bool strict = found.reading.strict;
  if (found.shape != string_shape || (info.numbered && !found.is_loose_text()))
    return found.mismatch(concat(info.numbered ? "the number of a " : "the name of a ", type.name()));
  const std::string_view name = found.scalar.text;
  const bool is_one = !info.flags || info.names.exact(name) != NameIndex::none;
  const Result<std::int64_t> bits = is_one ? enumerator_named(info, name, strict) : flags_named(info, name, strict);
  if (bits) return detail::store_integer(element_of(type), value, static_cast<std::uint64_t>(*bits)), true;
  const bool is_number = found.is_loose_text() && !number_in_text(name, true).value_or("").empty();
  return is_number ? take_numbered(found, type, value) : found.fail(bits.error());
}

}  // namespace

std::uint64_t highest_of(const Type& type) noexcept {
  const bool is_signed = detail::is_signed(form_of(type));
  return form_of(type) == Form::boolean ? 1
                                        : ~std::uint64_t{0} >> (64 - (8 * table_of(type).size) + (is_signed ? 1 : 0));
}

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

Position read_scalar(Reading& reading, Position at, const Type& type, void* value) {
  Found found{reading, at, reading.shape_at(at)};
  const bool is_there = found.shape != no_shape && found.shape < array_shape;
  const Position after = is_there ? reading.source->read_scalar(at, found.scalar) : at;
  if (after == nullptr) return nullptr;
  switch (type.kind()) {
    case Type::Kind::boolean: return take_bool(found, value) ? after : nullptr;
    case Type::Kind::real: return take_real(found, type, value) ? after : nullptr;
    case Type::Kind::string: return take_text(found, type, value) ? after : nullptr;
    case Type::Kind::enumeration: return take_enum(found, type, value) ? after : nullptr;
    default: return take_integer(found, type, value) ? after : nullptr;
  }
}

}  // namespace waybill::model
