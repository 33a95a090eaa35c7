#pragma once

/// Marks what a shared build exports. Everything else is hidden.
#if defined(WAYBILL_SHARED) && !defined(_WIN32)
#define WAYBILL_API __attribute__((visibility("default")))
#else
#define WAYBILL_API
#endif

/// For code that each class of a user's brings and that seldom runs. It is made small, which shortens their builds.
#if defined(__GNUC__)
#define WAYBILL_DETAIL_SELDOM __attribute__((cold))
#else
#define WAYBILL_DETAIL_SELDOM
#endif
