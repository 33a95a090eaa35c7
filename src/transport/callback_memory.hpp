#pragma once

#include <array>
#include <cstddef>
#include <new>

namespace waybill::transport {

/// Room for one Asio operation at a time, so that a read allocates nothing. Asio's own cache lasts only for one call
/// of the loop. The callback must keep this memory's owner alive.
class CallbackMemory {
 public:
  template <class T>
  struct Allocator {
    using value_type = T;

    explicit Allocator(CallbackMemory* from) noexcept : memory(from) {}
    template <class Other>
    Allocator(const Allocator<Other>& other) noexcept : memory(other.memory) {}  // NOLINT(*-explicit-*): for rebinding

    T* allocate(std::size_t count) { return static_cast<T*>(memory->take(count * sizeof(T))); }
    void deallocate(T* pointer, std::size_t /*count*/) noexcept { memory->give_back(pointer); }
    friend bool operator==(const Allocator&, const Allocator&) = default;

    CallbackMemory* memory;
  };

  Allocator<char> allocator() noexcept { return Allocator<char>(this); }

 private:
  void* take(std::size_t size) {
    if (taken_ || size > bytes_.size()) return ::operator new(size);
    taken_ = true;
    return bytes_.data();
  }
  void give_back(void* pointer) noexcept {
    if (pointer == bytes_.data()) {
      taken_ = false;
    } else {
      ::operator delete(pointer);
    }
  }

  alignas(std::max_align_t) std::array<char, 256> bytes_{};
  bool taken_ = false;
};

}  // namespace waybill::transport
