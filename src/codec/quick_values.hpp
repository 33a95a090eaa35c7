// The commonest values in their plainest spelling. Each gives null, with no fault and no change, for anything else,
// which the caller then reads the long way.
#pragma once

#include <limits>
#include <string>
#include <type_traits>

#include "codec/plan.hpp"
#include "json/number_reader.hpp"
#include "json/reader.hpp"

namespace waybill::codec {

template <class Number>
WAYBILL_INLINE const char* quick_number(const json::Reader& reader, const char* at, void* value) noexcept {
  if constexpr (std::is_floating_point_v<Number>) {
    Number number = 0;
    at = json::read_number(at, reader.end(), number);
    if (at != nullptr) store(value, number);
    return at;
  } else {
    const std::uint64_t negative = std::is_signed_v<Number> && reader.peek(at) == '-' ? 1 : 0;
    std::uint64_t magnitude = 0;
    at = json::read_plain_integer(at + negative, reader.end(), magnitude);
    if (at == nullptr || magnitude > std::uint64_t{std::numeric_limits<Number>::max()} + negative) return nullptr;
    store(value, static_cast<Number>((magnitude ^ (0 - negative)) + negative));
    return at;
  }
}

WAYBILL_INLINE const char* quick_bool(const json::Reader& reader, const char* at, void* value) noexcept {
  if (reader.end() - at < 5) return nullptr;
  // Without a branch, since which of the two comes is seldom predictable: "false" is 'f' and then "alse".
  const bool no = *at == 'f';
  static constexpr char words[2][5] = {"true", "alse"};
  at += static_cast<int>(no);
  if (std::memcmp(at, words[static_cast<int>(no)], 4) != 0) return nullptr;
  store(value, !no);
  return at + 4;
}

WAYBILL_INLINE const char* quick_string(const json::Reader& reader, const char* at, void* value) {
  if (reader.peek(at) != '"') return nullptr;
  const char* stop = json::find_special(reader.begin(), ++at, reader.end());
  if (reader.peek(stop) != '"') return nullptr;
  auto& text = *static_cast<std::string*>(value);
  text.clear();
  text.append(at, static_cast<std::size_t>(stop - at));
  return stop + 1;
}

}  // namespace waybill::codec
