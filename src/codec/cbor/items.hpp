// The heads that CBOR's items start with, and what its tags mean.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>

#include "core/inlining.hpp"
#include "model/tables.hpp"

namespace waybill::cbor {

using model::load;
using model::store;

/// The top three bits of a head's first byte.
enum class Major : std::uint8_t { positive, negative, bytes, text, array, map, tag, simple };

/// Its other five. Up to 23, they are the argument itself.
enum Info : std::uint8_t {
  no = 20,
  yes,
  null,
  undefined,
  one_byte,
  two_bytes,
  four_bytes,
  eight_bytes,
  indefinite = 31
};

enum Tag : std::uint64_t {
  date_text_tag = 0,
  epoch_tag = 1,
  big_positive_tag = 2,
  big_negative_tag = 3,
  decimal_tag = 4,
  row_major_tag = 40,
  first_typed_array_tag = 64,
  last_typed_array_tag = 87,
  days_tag = 100,
  column_major_tag = 1040,
  no_tag = ~std::uint64_t{0},
};

inline constexpr char end_of_items = '\xFF';
inline constexpr std::size_t longest_head = 9;

struct Head {
  Major major;
  std::uint8_t info;
  /// A number, a length, a tag, or the bits of a floating-point number.
  std::uint64_t argument;
  /// What follows the head. Null if the bytes end inside it, or if it is none.
  const char* content;
};

constexpr char first_byte(Major major, unsigned info) noexcept {
  return static_cast<char>((static_cast<unsigned>(major) << 5) | info);
}

/// Between the machine's order of bytes and CBOR's, which is the reverse.
template <class Word>
WAYBILL_INLINE Word reversed(Word word) noexcept {
#if defined(__GNUC__)
  return static_cast<Word>(__builtin_bswap64(word) >> (64 - (8 * sizeof word)));
#else
  return static_cast<Word>(_byteswap_uint64(word) >> (64 - (8 * sizeof word)));
#endif
}

WAYBILL_INLINE Head head_at(const char* at, const char* end) noexcept {
  if (at == end) return {};
  const auto first = static_cast<std::uint8_t>(*at++);
  Head head{static_cast<Major>(first >> 5), static_cast<std::uint8_t>(first & 31U), first & 31U, at};
  if (head.info < one_byte) return head;
  if (head.info > eight_bytes)
    return head.info == indefinite && head.major >= Major::bytes && head.major <= Major::map ? head : Head();
  const std::ptrdiff_t size = 1 << (head.info - one_byte);
  if (end - at < size) return {};
  std::uint64_t bits = 0;
  if (end - at >= 8) {
    bits = load<std::uint64_t>(at);
  } else {
    std::memcpy(&bits, at, static_cast<std::size_t>(size));
  }
  return {head.major, head.info, reversed(bits) >> (64 - (8 * size)), at + size};
}

/// With the argument in a word of fixed width, so that neither writing nor reading it has a branch to guess.
template <class Word>
WAYBILL_INLINE char* put_wide_head(char* at, Major major, Word argument) noexcept {
  *at = first_byte(major, one_byte + static_cast<unsigned>(std::countr_zero(sizeof argument)));
  store(at + 1, reversed(argument));
  return at + 1 + sizeof argument;
}

/// In the fewest bytes.
WAYBILL_INLINE char* put_head(char* at, Major major, std::uint64_t argument) noexcept {
  if (argument < one_byte) return *at = first_byte(major, static_cast<unsigned>(argument)), at + 1;
  if (argument <= 0xFF) return put_wide_head(at, major, static_cast<std::uint8_t>(argument));
  if (argument <= 0xFFFF) return put_wide_head(at, major, static_cast<std::uint16_t>(argument));
  return argument <= 0xFFFFFFFF ? put_wide_head(at, major, static_cast<std::uint32_t>(argument))
                                : put_wide_head(at, major, argument);
}

std::string head_of(Major major, std::uint64_t argument);
inline std::string text_item(std::string_view text) { return head_of(Major::text, text.size()).append(text); }

/// A value as the data model sees it: past the tags that change nothing, such as those of sets and of URIs.
struct Item {
  Head head;
  std::uint64_t tag = no_tag;
  /// Where `head` starts.
  const char* start = nullptr;
};

Item item_at(const char* at, const char* end) noexcept;

/// The elements of a typed array (RFC 8746), or of a byte string.
struct Elements {
  enum class Kind : std::uint8_t { natural, integer, real };

  Kind kind = Kind::natural;
  std::uint8_t size = 1;
  bool is_little_endian = true;

  /// Nothing for any other tag, and for numbers of 128 bits. `no_tag` gives bytes.
  static std::optional<Elements> of_tag(std::uint64_t tag) noexcept;
  /// As this machine has numbers of this form.
  static std::optional<Elements> of_form(detail::Form form) noexcept;
  [[nodiscard]] std::uint64_t tag() const noexcept;
  /// The element at `at`, as the head that it would have alone.
  [[nodiscard]] Head head_at(const char* at) const noexcept;
  bool operator==(const Elements&) const = default;
};

}  // namespace waybill::cbor
