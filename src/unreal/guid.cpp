#include <waybill/unreal/guid.hpp>

#include <algorithm>
#include <array>

#include "core/path.hpp"
#include "text/text.hpp"

namespace waybill {

using unreal::Guid;

Result<Guid> Guid::parse(std::string_view text) {
  std::string_view bare = trimmed(text);
  if ((bare.starts_with('{') && bare.ends_with('}')) || (bare.starts_with('(') && bare.ends_with(')'))) {
    bare = bare.substr(1, bare.size() - 2);
  }
  std::array<std::uint32_t, 4> parts{};
  std::size_t digits = 0;
  for (; !bare.empty() && digits < 32 && hex_value(bare[0]) >= 0; ++digits) {
    parts[digits / 8] = (parts[digits / 8] << 4) | static_cast<std::uint32_t>(hex_value(bare[0]));
    const bool ends_group = digits % 4 == 3 && bare.size() > 2 && bare[1] == '-';
    bare.remove_prefix(ends_group ? 2 : 1);
  }
  if (digits == 32 && bare.empty()) return Guid{parts[0], parts[1], parts[2], parts[3]};
  return Error(ErrorCode::type_mismatch, concat(in_quotes(text), " is not a Guid, which has 32 hexadecimal digits"));
}

std::string Guid::to_string() const {
  std::string text;
  text.reserve(32);
  for (const std::uint32_t part : {a, b, c, d}) {
    for (int shift = 28; shift >= 0; shift -= 4) text += "0123456789ABCDEF"[(part >> shift) & 15U];
  }
  return text;
}

Result<Guid> Converter<Guid>::from_object(const Value& parts) {
  std::array<std::uint32_t, 4> numbers{};
  std::array<bool, 4> given{};
  for (const auto [key, value] : parts.members()) {
    const std::size_t index = key.size() == 1 ? std::string_view("abcd").find(to_lower(key[0])) : numbers.size();
    if (index >= numbers.size() || given[index]) break;
    // Unreal reflects the parts as signed.
    const Result<std::int32_t> as_signed = value.get<std::int32_t>();
    const Result<std::uint32_t> number =
        as_signed ? static_cast<std::uint32_t>(*as_signed) : value.get<std::uint32_t>();
    if (!number) return within_path(key_step(key), number.error());
    numbers[index] = *number;
    given[index] = true;
  }
  if (parts.size() == numbers.size() && std::ranges::count(given, false) == 0) {
    return Guid{numbers[0], numbers[1], numbers[2], numbers[3]};
  }
  return Error(ErrorCode::type_mismatch, "this object is not a Guid, which has the keys a, b, c and d, and no other");
}

}  // namespace waybill
