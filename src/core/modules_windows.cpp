#include "core/modules_windows.hpp"

#ifndef NOMINMAX
#define NOMINMAX
#endif
#include <windows.h>

bool waybill::is_in_executable(const void* address) noexcept {
  constexpr DWORD by_address = GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT;
  HMODULE holder = nullptr;
  return GetModuleHandleExW(by_address, static_cast<LPCWSTR>(address), &holder) != 0 &&
         holder == GetModuleHandleW(nullptr);
}
