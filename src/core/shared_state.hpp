// State that is one in the process, even where a program and its plug-ins each link their own copy of the static
// library. All copies find it through one symbol, which the package's link options export from programs.
#pragma once

#include <atomic>
#include <cstddef>
#include <memory>

namespace waybill {

enum class SharedSlot : unsigned char { hash_key, registry, count };

std::atomic<void*>& shared_slot(SharedSlot slot) noexcept;

/// Made on first use and never destroyed, since static destructors use it. `State` must hold no pointer to code.
template <class State>
State& shared_state(SharedSlot slot) {
  std::atomic<void*>& shared = shared_slot(slot);
  void* state = shared.load(std::memory_order_acquire);
  if (state == nullptr) {
    auto made = std::make_unique<State>();
    if (shared.compare_exchange_strong(state, made.get(), std::memory_order_acq_rel)) state = made.release();
  }
  return *static_cast<State*>(state);
}

}  // namespace waybill
