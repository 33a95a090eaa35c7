// Apart from its one caller, so that the macros of windows.h stay out of reflection's sources.
#pragma once

namespace waybill {

/// Whether `address` is in the .exe, and not in a DLL.
bool is_in_executable(const void* address) noexcept;

}  // namespace waybill
