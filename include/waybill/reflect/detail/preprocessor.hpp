// Loops and choices for the describing macros.
#pragma once

#define WAYBILL_DETAIL_OPEN(...) __VA_ARGS__
#define WAYBILL_DETAIL_TEXT(...) #__VA_ARGS__
#define WAYBILL_DETAIL_SECOND(...) WAYBILL_DETAIL_SECOND_OF(__VA_ARGS__, ~)
#define WAYBILL_DETAIL_SECOND_OF(first, second, ...) second

// clang-format off
// SPLIT(F, Pair<A, B>, (Base), x, y) is F((Pair<A, B>), (Base), x, y): the class ends where a parenthesis opens.
#define WAYBILL_DETAIL_SPLIT(F, first, next, ...) WAYBILL_DETAIL_UNLESS_BASES(next, 1)(F, (first), next, __VA_ARGS__)
#define WAYBILL_DETAIL_UNLESS_BASES(next, n) WAYBILL_DETAIL_SECOND(WAYBILL_DETAIL_IF_BASES next, WAYBILL_DETAIL_JOIN_##n)
#define WAYBILL_DETAIL_IF_BASES(...) ~, WAYBILL_DETAIL_APPLY,
#define WAYBILL_DETAIL_APPLY(F, ...) F(__VA_ARGS__)
#define WAYBILL_DETAIL_JOIN_1(F, a, b, next, ...) WAYBILL_DETAIL_UNLESS_BASES(next, 2)(F, (WAYBILL_DETAIL_OPEN a, b), next, __VA_ARGS__)
#define WAYBILL_DETAIL_JOIN_2(F, a, b, next, ...) WAYBILL_DETAIL_UNLESS_BASES(next, 3)(F, (WAYBILL_DETAIL_OPEN a, b), next, __VA_ARGS__)
#define WAYBILL_DETAIL_JOIN_3(F, a, b, next, ...) WAYBILL_DETAIL_UNLESS_BASES(next, 4)(F, (WAYBILL_DETAIL_OPEN a, b), next, __VA_ARGS__)
#define WAYBILL_DETAIL_JOIN_4(F, a, b, next, ...) WAYBILL_DETAIL_UNLESS_BASES(next, 5)(F, (WAYBILL_DETAIL_OPEN a, b), next, __VA_ARGS__)
#define WAYBILL_DETAIL_JOIN_5(F, a, b, next, ...) WAYBILL_DETAIL_UNLESS_BASES(next, 6)(F, (WAYBILL_DETAIL_OPEN a, b), next, __VA_ARGS__)
#define WAYBILL_DETAIL_JOIN_6(...) static_assert(false, "Waybill needs the bases in parentheses, even if there are none: (Class, (), members...)")

// EACH(F, x, a, b) is F(x, a) F(x, b). One scan takes 16 names, and defers the rest to the next of 22.
#define WAYBILL_DETAIL_EACH(F, x, ...) __VA_OPT__(WAYBILL_DETAIL_SCAN_2(WAYBILL_DETAIL_0(F, x, __VA_ARGS__)))
#define WAYBILL_DETAIL_0(F, x, a, ...) F(x, a) __VA_OPT__(WAYBILL_DETAIL_1(F, x, __VA_ARGS__))
#define WAYBILL_DETAIL_1(F, x, a, ...) F(x, a) __VA_OPT__(WAYBILL_DETAIL_2(F, x, __VA_ARGS__))
#define WAYBILL_DETAIL_2(F, x, a, ...) F(x, a) __VA_OPT__(WAYBILL_DETAIL_3(F, x, __VA_ARGS__))
#define WAYBILL_DETAIL_3(F, x, a, ...) F(x, a) __VA_OPT__(WAYBILL_DETAIL_4(F, x, __VA_ARGS__))
#define WAYBILL_DETAIL_4(F, x, a, ...) F(x, a) __VA_OPT__(WAYBILL_DETAIL_5(F, x, __VA_ARGS__))
#define WAYBILL_DETAIL_5(F, x, a, ...) F(x, a) __VA_OPT__(WAYBILL_DETAIL_6(F, x, __VA_ARGS__))
#define WAYBILL_DETAIL_6(F, x, a, ...) F(x, a) __VA_OPT__(WAYBILL_DETAIL_7(F, x, __VA_ARGS__))
#define WAYBILL_DETAIL_7(F, x, a, ...) F(x, a) __VA_OPT__(WAYBILL_DETAIL_8(F, x, __VA_ARGS__))
#define WAYBILL_DETAIL_8(F, x, a, ...) F(x, a) __VA_OPT__(WAYBILL_DETAIL_9(F, x, __VA_ARGS__))
#define WAYBILL_DETAIL_9(F, x, a, ...) F(x, a) __VA_OPT__(WAYBILL_DETAIL_10(F, x, __VA_ARGS__))
#define WAYBILL_DETAIL_10(F, x, a, ...) F(x, a) __VA_OPT__(WAYBILL_DETAIL_11(F, x, __VA_ARGS__))
#define WAYBILL_DETAIL_11(F, x, a, ...) F(x, a) __VA_OPT__(WAYBILL_DETAIL_12(F, x, __VA_ARGS__))
#define WAYBILL_DETAIL_12(F, x, a, ...) F(x, a) __VA_OPT__(WAYBILL_DETAIL_13(F, x, __VA_ARGS__))
#define WAYBILL_DETAIL_13(F, x, a, ...) F(x, a) __VA_OPT__(WAYBILL_DETAIL_14(F, x, __VA_ARGS__))
#define WAYBILL_DETAIL_14(F, x, a, ...) F(x, a) __VA_OPT__(WAYBILL_DETAIL_15(F, x, __VA_ARGS__))
#define WAYBILL_DETAIL_15(F, x, a, ...) F(x, a) __VA_OPT__(WAYBILL_DETAIL_AGAIN WAYBILL_DETAIL_LATER(F, x, __VA_ARGS__))
#define WAYBILL_DETAIL_AGAIN() WAYBILL_DETAIL_0
#define WAYBILL_DETAIL_LATER(...) ()(__VA_ARGS__)
#define WAYBILL_DETAIL_SCAN_2(...) WAYBILL_DETAIL_SCAN_1(WAYBILL_DETAIL_SCAN_1(WAYBILL_DETAIL_SCAN_1(WAYBILL_DETAIL_SCAN_1(__VA_ARGS__))))
#define WAYBILL_DETAIL_SCAN_1(...) WAYBILL_DETAIL_SCAN_0(WAYBILL_DETAIL_SCAN_0(WAYBILL_DETAIL_SCAN_0(WAYBILL_DETAIL_SCAN_0(__VA_ARGS__))))
#define WAYBILL_DETAIL_SCAN_0(...) __VA_ARGS__
// clang-format on

/// `waybill_dynamic` overrides a function only where a base is `Polymorphic`, so it cannot be marked. A value that
/// is too wide for its bit-field is caught at run time.
#if defined(__clang__)
#define WAYBILL_DETAIL_QUIETLY(...)                                                           \
  _Pragma("clang diagnostic push") _Pragma("clang diagnostic ignored \"-Wsuggest-override\"") \
      _Pragma("clang diagnostic ignored \"-Winconsistent-missing-override\"")                 \
          __VA_ARGS__ _Pragma("clang diagnostic pop")
#elif defined(__GNUC__)
#define WAYBILL_DETAIL_QUIETLY(...)                                                       \
  _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Wsuggest-override\"") \
      _Pragma("GCC diagnostic ignored \"-Wconversion\"") __VA_ARGS__ _Pragma("GCC diagnostic pop")
#else
#define WAYBILL_DETAIL_QUIETLY(...) __VA_ARGS__
#endif
