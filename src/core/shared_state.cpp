#include "core/shared_state.hpp"

// The name changes whenever the layout of any shared state does, so that copies that disagree keep apart.
// It is inline, since AddressSanitizer refuses an ordinary variable that a program and its plug-in both define.
extern "C" {
#if !defined(_WIN32)
__attribute__((visibility("default")))
#endif
inline std::atomic<void*>
    waybill_shared_state_1[static_cast<std::size_t>(waybill::SharedSlot::count)];
}

std::atomic<void*>& waybill::shared_slot(SharedSlot slot) noexcept {
  return waybill_shared_state_1[static_cast<std::size_t>(slot)];
}
