// Hints for the few functions whose place in the machine code decides the speed of reading and writing.
#pragma once

#if defined(__GNUC__) && defined(__OPTIMIZE__)
#define WAYBILL_INLINE [[gnu::always_inline]] inline
#define WAYBILL_INLINE_LAMBDA __attribute__((always_inline))
#else
#define WAYBILL_INLINE inline
#define WAYBILL_INLINE_LAMBDA
#endif

#if defined(__GNUC__)
#define WAYBILL_APART [[gnu::noinline]]
#define WAYBILL_COLD [[gnu::noinline, gnu::cold]]
#define WAYBILL_UNREACHABLE() __builtin_unreachable()
#else
#define WAYBILL_APART __declspec(noinline)
#define WAYBILL_COLD __declspec(noinline)
#define WAYBILL_UNREACHABLE() __assume(false)
#endif
