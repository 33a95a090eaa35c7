// One structured binding for each number of members from 0 to 256, counted in hexadecimal.
#pragma once

#include <cstddef>

#include <waybill/reflect/detail/preprocessor.hpp>

namespace waybill::detail {

inline constexpr std::size_t most_bound = 256;

/// `fits<T, More...>` is whether `T` has at least `Count` members and can then take `More`. Empty braces stand for
/// exactly one member each, even an array. `bind` calls `use` with the members.
template <std::size_t Count>
struct Binding;

template <>
struct Binding<0> {
  template <class T, class... More>
  static constexpr bool fits = requires { T{More()...}; };

  template <class T, class Use>
  static constexpr auto bind(T& /*object*/, Use use) {
    return use();
  }
};

// clang-format off
// WAYBILL_DETAIL_ROW_n(F, h) is F(h0), ..., F(hn). WAYBILL_DETAIL_ROWS_n(F) is the n full rows before row n.
#define WAYBILL_DETAIL_ROW_0(F, h) F(h##0)
#define WAYBILL_DETAIL_ROW_1(F, h) WAYBILL_DETAIL_ROW_0(F, h), F(h##1)
#define WAYBILL_DETAIL_ROW_2(F, h) WAYBILL_DETAIL_ROW_1(F, h), F(h##2)
#define WAYBILL_DETAIL_ROW_3(F, h) WAYBILL_DETAIL_ROW_2(F, h), F(h##3)
#define WAYBILL_DETAIL_ROW_4(F, h) WAYBILL_DETAIL_ROW_3(F, h), F(h##4)
#define WAYBILL_DETAIL_ROW_5(F, h) WAYBILL_DETAIL_ROW_4(F, h), F(h##5)
#define WAYBILL_DETAIL_ROW_6(F, h) WAYBILL_DETAIL_ROW_5(F, h), F(h##6)
#define WAYBILL_DETAIL_ROW_7(F, h) WAYBILL_DETAIL_ROW_6(F, h), F(h##7)
#define WAYBILL_DETAIL_ROW_8(F, h) WAYBILL_DETAIL_ROW_7(F, h), F(h##8)
#define WAYBILL_DETAIL_ROW_9(F, h) WAYBILL_DETAIL_ROW_8(F, h), F(h##9)
#define WAYBILL_DETAIL_ROW_a(F, h) WAYBILL_DETAIL_ROW_9(F, h), F(h##a)
#define WAYBILL_DETAIL_ROW_b(F, h) WAYBILL_DETAIL_ROW_a(F, h), F(h##b)
#define WAYBILL_DETAIL_ROW_c(F, h) WAYBILL_DETAIL_ROW_b(F, h), F(h##c)
#define WAYBILL_DETAIL_ROW_d(F, h) WAYBILL_DETAIL_ROW_c(F, h), F(h##d)
#define WAYBILL_DETAIL_ROW_e(F, h) WAYBILL_DETAIL_ROW_d(F, h), F(h##e)
#define WAYBILL_DETAIL_ROW_f(F, h) WAYBILL_DETAIL_ROW_e(F, h), F(h##f)
#define WAYBILL_DETAIL_ROWS_0(F)
#define WAYBILL_DETAIL_ROWS_1(F) WAYBILL_DETAIL_ROWS_0(F) WAYBILL_DETAIL_ROW_f(F, 0),
#define WAYBILL_DETAIL_ROWS_2(F) WAYBILL_DETAIL_ROWS_1(F) WAYBILL_DETAIL_ROW_f(F, 1),
#define WAYBILL_DETAIL_ROWS_3(F) WAYBILL_DETAIL_ROWS_2(F) WAYBILL_DETAIL_ROW_f(F, 2),
#define WAYBILL_DETAIL_ROWS_4(F) WAYBILL_DETAIL_ROWS_3(F) WAYBILL_DETAIL_ROW_f(F, 3),
#define WAYBILL_DETAIL_ROWS_5(F) WAYBILL_DETAIL_ROWS_4(F) WAYBILL_DETAIL_ROW_f(F, 4),
#define WAYBILL_DETAIL_ROWS_6(F) WAYBILL_DETAIL_ROWS_5(F) WAYBILL_DETAIL_ROW_f(F, 5),
#define WAYBILL_DETAIL_ROWS_7(F) WAYBILL_DETAIL_ROWS_6(F) WAYBILL_DETAIL_ROW_f(F, 6),
#define WAYBILL_DETAIL_ROWS_8(F) WAYBILL_DETAIL_ROWS_7(F) WAYBILL_DETAIL_ROW_f(F, 7),
#define WAYBILL_DETAIL_ROWS_9(F) WAYBILL_DETAIL_ROWS_8(F) WAYBILL_DETAIL_ROW_f(F, 8),
#define WAYBILL_DETAIL_ROWS_a(F) WAYBILL_DETAIL_ROWS_9(F) WAYBILL_DETAIL_ROW_f(F, 9),
#define WAYBILL_DETAIL_ROWS_b(F) WAYBILL_DETAIL_ROWS_a(F) WAYBILL_DETAIL_ROW_f(F, a),
#define WAYBILL_DETAIL_ROWS_c(F) WAYBILL_DETAIL_ROWS_b(F) WAYBILL_DETAIL_ROW_f(F, b),
#define WAYBILL_DETAIL_ROWS_d(F) WAYBILL_DETAIL_ROWS_c(F) WAYBILL_DETAIL_ROW_f(F, c),
#define WAYBILL_DETAIL_ROWS_e(F) WAYBILL_DETAIL_ROWS_d(F) WAYBILL_DETAIL_ROW_f(F, d),
#define WAYBILL_DETAIL_ROWS_f(F) WAYBILL_DETAIL_ROWS_e(F) WAYBILL_DETAIL_ROW_f(F, e),
#define WAYBILL_DETAIL_NAME(n) m##n
#define WAYBILL_DETAIL_BRACES(n) {}
#define WAYBILL_DETAIL_UP_TO(F, h, l) WAYBILL_DETAIL_ROWS_##h(F) WAYBILL_DETAIL_ROW_##l(F, h)
#define WAYBILL_DETAIL_BINDING(h, l) WAYBILL_DETAIL_BINDING_OF(0x##h##l + 1, (WAYBILL_DETAIL_UP_TO(WAYBILL_DETAIL_NAME, h, l)), h, l)

#define WAYBILL_DETAIL_BINDING_OF(count, names, h, l)                                             \
  template <>                                                                              \
  struct Binding<count> {                                                                  \
    template <class T, class... More>                                                      \
    static constexpr bool fits = requires { T{WAYBILL_DETAIL_UP_TO(WAYBILL_DETAIL_BRACES, h, l), More()...}; }; \
    template <class T, class Use>                                                          \
    static constexpr auto bind(T& object, Use use) {                                       \
      auto& [WAYBILL_DETAIL_OPEN names] = object;                                                 \
      return use names;                                                                    \
    }                                                                                      \
  };

#define WAYBILL_DETAIL_BINDINGS(h) \
  WAYBILL_DETAIL_BINDING(h, 0) WAYBILL_DETAIL_BINDING(h, 1) WAYBILL_DETAIL_BINDING(h, 2) WAYBILL_DETAIL_BINDING(h, 3) \
  WAYBILL_DETAIL_BINDING(h, 4) WAYBILL_DETAIL_BINDING(h, 5) WAYBILL_DETAIL_BINDING(h, 6) WAYBILL_DETAIL_BINDING(h, 7) \
  WAYBILL_DETAIL_BINDING(h, 8) WAYBILL_DETAIL_BINDING(h, 9) WAYBILL_DETAIL_BINDING(h, a) WAYBILL_DETAIL_BINDING(h, b) \
  WAYBILL_DETAIL_BINDING(h, c) WAYBILL_DETAIL_BINDING(h, d) WAYBILL_DETAIL_BINDING(h, e) WAYBILL_DETAIL_BINDING(h, f)

WAYBILL_DETAIL_BINDINGS(0) WAYBILL_DETAIL_BINDINGS(1) WAYBILL_DETAIL_BINDINGS(2) WAYBILL_DETAIL_BINDINGS(3)
WAYBILL_DETAIL_BINDINGS(4) WAYBILL_DETAIL_BINDINGS(5) WAYBILL_DETAIL_BINDINGS(6) WAYBILL_DETAIL_BINDINGS(7)
WAYBILL_DETAIL_BINDINGS(8) WAYBILL_DETAIL_BINDINGS(9) WAYBILL_DETAIL_BINDINGS(a) WAYBILL_DETAIL_BINDINGS(b)
WAYBILL_DETAIL_BINDINGS(c) WAYBILL_DETAIL_BINDINGS(d) WAYBILL_DETAIL_BINDINGS(e) WAYBILL_DETAIL_BINDINGS(f)
// clang-format on

}  // namespace waybill::detail
