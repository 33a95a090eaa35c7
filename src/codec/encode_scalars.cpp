// Writes enums, times, and the less common strings and numbers.
#include <algorithm>
#include <bit>
#include <charconv>

#include "codec/encoder.hpp"
#include "codec/ticks.hpp"
#include "reflect/instances.hpp"
#include "text/utf8.hpp"

namespace waybill::codec {
namespace {

/// `Read|Write`, or nothing if some bit has no name.
std::string flag_names(const detail::EnumInfo& info, std::int64_t value) {
  std::string names;
  std::int64_t left = value;
  for (const detail::EnumInfo::Entry& entry : info.entries) {
    if ((entry.value & ~value) != 0 || (entry.value & left) == 0) continue;
    names += concat(names.empty() ? "" : "|", entry.name);
    left &= ~entry.value;
  }
  return left == 0 ? names : std::string();
}

/// The units are copied, since `wchar_t` is not the same type as either of its size.
template <class Unit>
bool append_units(std::string& text, detail::Run units) {
  std::basic_string<Unit> copy(units.count, 0);
  std::memcpy(copy.data(), units.first, units.count * sizeof(Unit));
  return append_as_utf8(text, copy);
}

}  // namespace

char* Encoder::write_enum(char* at, const Type& type, const void* value) {
  const Type& number = *table_of(type).element;
  const detail::EnumInfo& info = detail::enum_info(type);
  const std::int64_t bits = detail::load_integer(form_of(number), value);
  // Unreal keeps flags in an integer, and would read their names as 0.
  if (!info.flags || !for_unreal()) {
    if (const detail::EnumInfo::Entry* entry = info.entry_for(bits)) return write_string(at, entry->name);
    if (const std::string names = info.flags ? flag_names(info, bits) : ""; !names.empty()) {
      return write_string(at, names);
    }
  }
  return form_of(number) == Form::uint64 ? write(at, number, value) : write_wide_integer(at, bits);
}

char* Encoder::write_text(char* at, const Type& type, const void* text) {
  if (form_of(type) == Form::characters) {
    const std::string_view all(static_cast<const char*>(text), table_of(type).size);
    return write_string(at, all.substr(0, all.find_last_not_of('\0') + 1));
  }
  const auto& operations = operations_of<detail::TextOperations>(type);
  const detail::Run units = operations.units(text);
  if (operations.unit_size == 1)
    return write_string(at, std::string_view(static_cast<const char*>(units.first), units.count));
  std::string utf8;
  if (operations.unit_size == 2 ? append_units<char16_t>(utf8, units) : append_units<char32_t>(utf8, units)) {
    return write_string(at, utf8);
  }
  return fail(ErrorCode::encoding, concat("after ", in_quotes(utf8),
                                          ", this string has a unit that is no character, such "
                                          "as half of a surrogate pair"));
}

// A time that ISO 8601 cannot hold exactly is written as its count, like a duration.
char* Encoder::write_time(char* at, const Type& type, const void* time) {
  const Type& number = *table_of(type).element;
  if (!detail::is_integer(form_of(number))) return write(at, number, time);
  const std::int64_t ticks = detail::load_integer(form_of(number), time);
  const std::optional<Seconds> seconds = seconds_in(ticks, operations_of<detail::Period>(type));
  if (!seconds || (ticks < 0 && !detail::is_signed(form_of(number)))) return write(at, number, time);
  const std::string text = time_text(*seconds);
  if (for_unreal() && (!is_digit(text[0]) || text.starts_with("0000"))) {
    return fail(ErrorCode::out_of_range, concat("Unreal cannot read ", text, "; its years run from 1 to 9999"));
  }
  return write_string(at, text);
}

char* Encoder::write_long_double(char* at, const void* number) {
  const auto value = load<long double>(number);
  if (!std::isfinite(value)) return write_non_finite(at, static_cast<double>(value));
  return std::to_chars(at, at + number_room, value).ptr;
}

}  // namespace waybill::codec
