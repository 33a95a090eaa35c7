#pragma once

/// Marks what a shared build exports. Everything else is hidden.
#if defined(WAYBILL_SHARED) && !defined(_WIN32)
#define WAYBILL_API __attribute__((visibility("default")))
#else
#define WAYBILL_API
#endif
