#include "codec/cbor/items.hpp"

#include <algorithm>
#include <array>

namespace waybill::cbor {
namespace {

/// Hints about how to show bytes; text that is a URI, a regular expression, a MIME message or a date; lists whose
/// elements are alike; sets; maps; and the mark of a CBOR file.
constexpr std::array<std::uint64_t, 14> transparent_tags{21, 22, 23, 24, 32, 33, 34, 35, 36, 41, 258, 259, 1004, 55799};

}  // namespace

std::string head_of(Major major, std::uint64_t argument) {
  std::array<char, longest_head> bytes{};
  return {bytes.data(), put_head(bytes.data(), major, argument)};
}

Item item_at(const char* at, const char* end) noexcept {
  Item item{head_at(at, end), no_tag, at};
  while (item.head.content != nullptr && item.head.major == Major::tag && item.tag == no_tag &&
         item.head.argument != no_tag) {
    if (std::ranges::find(transparent_tags, item.head.argument) == transparent_tags.end())
      item.tag = item.head.argument;
    item.start = item.head.content;
    item.head = head_at(item.start, end);
  }
  return item;
}

// The bits of such a tag are 010fsell: floating-point, signed, little-endian, and the size.
std::optional<Elements> Elements::of_tag(std::uint64_t tag) noexcept {
  if (tag == no_tag) return Elements();
  if (tag < first_typed_array_tag || tag > last_typed_array_tag || tag == 76) return std::nullopt;
  const bool is_real = (tag & 16U) != 0;
  const auto size = static_cast<std::uint8_t>((is_real ? 2U : 1U) << (tag & 3U));
  if (size > 8) return std::nullopt;
  return Elements{is_real           ? Kind::real
                  : (tag & 8U) != 0 ? Kind::integer
                                    : Kind::natural,
                  size, size == 1 || (tag & 4U) != 0};
}

std::optional<Elements> Elements::of_form(detail::Form form) noexcept {
  using detail::Form;
  if (form == Form::byte) return Elements();
  if (form == Form::float32 || form == Form::float64)
    return Elements{Kind::real, form == Form::float32 ? std::uint8_t{4} : std::uint8_t{8}};
  if (!detail::is_integer(form)) return std::nullopt;
  const unsigned width = (static_cast<unsigned>(form) - static_cast<unsigned>(Form::int8)) % 4;
  return Elements{detail::is_signed(form) ? Kind::integer : Kind::natural, static_cast<std::uint8_t>(1U << width)};
}

std::uint64_t Elements::tag() const noexcept {
  const auto width = static_cast<unsigned>(std::countr_zero(size));
  const unsigned number = kind == Kind::real ? 16 + width - 1 : (kind == Kind::integer ? 8 : 0) + width;
  return first_typed_array_tag + number + (is_little_endian && size != 1 ? 4 : 0);
}

Head Elements::head_at(const char* at) const noexcept {
  std::uint64_t bits = 0;
  std::memcpy(&bits, at, size);
  const unsigned spare = 64 - (8U * size);
  if (!is_little_endian) bits = reversed(bits) >> spare;
  const auto info = static_cast<std::uint8_t>(one_byte + std::countr_zero(size));
  const auto integer = static_cast<std::int64_t>(bits << spare) >> spare;
  if (kind == Kind::integer && integer < 0)
    return {Major::negative, info, static_cast<std::uint64_t>(~integer), at + size};
  return {kind == Kind::real ? Major::simple : Major::positive, info, bits, at + size};
}

}  // namespace waybill::cbor
