// Numbers that are no plain integers: floating-point ones of each width, big ones, and times.
#pragma once

#include "codec/cbor/items.hpp"
#include "text/time_text.hpp"

namespace waybill::cbor {

/// The longest big number, in bytes. To convert one takes time in proportion to the square of its length.
inline constexpr std::size_t longest_big_number = 512;

inline bool is_real(const Head& head) noexcept { return head.major == Major::simple && head.info >= two_bytes; }
inline bool is_integer(const Head& head) noexcept { return head.major <= Major::negative; }
/// Exactly.
double real_in(const Head& head) noexcept;

/// In decimal. `magnitude` is big-endian. If it is negative, the number is -1 less that.
std::string integer_text(std::string_view magnitude, bool negative);
std::string integer_text(const Head& head);

/// The item for a number as JSON spells it: an integer or a double where that holds it, and otherwise a big number or a
/// decimal fraction. Nothing if it is too long. With `is_exact`, it must read back with just these digits.
std::optional<std::string> item_for_number(std::string_view text, bool is_exact);

/// A number of seconds, as a time. Nothing if it is out of range.
std::optional<Seconds> seconds_in(const Head& head);

}  // namespace waybill::cbor
