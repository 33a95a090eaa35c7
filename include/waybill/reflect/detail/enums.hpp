// The enumerators of an enum: as listed, or else as the compiler spells each value from -128 to 255.
#pragma once

#include <type_traits>
#include <utility>

#include <waybill/reflect/detail/classify.hpp>

// An enum with no fixed underlying type holds only the bits that its enumerators need. Before version 20, Clang
// complains of a wider constant instead of treating it as a substitution failure.
#if defined(__clang__)
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wunknown-warning-option"
#pragma clang diagnostic ignored "-Wenum-constexpr-conversion"
#elif defined(__GNUC__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wconversion"
#endif

namespace waybill::detail {

template <auto... Values>
const char* values_spelling() {
  return WAYBILL_DETAIL_SIGNATURE;
}

/// The widest of `Bound`, and of each bound a bit narrower, that `E` can hold.
template <class E, int Bound>
constexpr int widest() {
  if constexpr (Bound == 0 || requires { typename std::integral_constant<E, static_cast<E>(Bound)>; }) {
    return Bound;
  } else {
    return widest<E, Bound / 2>();
  }
}

template <class E, int First, int... Offsets>
constexpr EnumOperations scanned_enum(std::integer_sequence<int, Offsets...> /*offsets*/) {
  return {&values_spelling<static_cast<E>(First + Offsets)...>, First, nullptr, false};
}

template <class E>
constexpr bool has_enumerator_list() {
  return requires { waybill_enumerators(Tag<E>()); };
}

template <class E>
constexpr EnumOperations make_enum_operations() {
  using Number = std::underlying_type_t<E>;
  // Looking a name up makes the compiler instantiate the enumerators of a class template's enum.
  static_assert(!requires { E::waybill_enumerators; });
  if constexpr (has_enumerator_list<E>()) {
    return waybill_enumerators(Tag<E>());
  } else {
    constexpr int top = std::is_signed_v<Number> && sizeof(Number) == 1 ? 127 : 255;
    constexpr int first = std::is_signed_v<Number> ? widest<E, -128>() : 0;
    constexpr int last = std::is_same_v<Number, bool> ? 1 : widest<E, top>();
    return scanned_enum<E, first>(std::make_integer_sequence<int, last - first + 1>());
  }
}

template <class E>
constexpr bool is_numbered() {
  return requires { waybill_numbered(Tag<E>()); };
}

template <class E>
inline constexpr EnumOperations enum_operations = [] {
  EnumOperations operations = make_enum_operations<E>();
  operations.numbered = is_numbered<E>();
  return operations;
}();

}  // namespace waybill::detail

#if defined(__GNUC__)
#pragma GCC diagnostic pop
#endif
