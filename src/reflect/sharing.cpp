// References let a small document make a chain of owners of any length, which plain destructors would follow on the
// stack. So once a destruction has gone deep, the rest of it waits for the outermost deleter of the thread.
#include <cstdint>
#include <vector>

#include "reflect/instances.hpp"

namespace waybill::detail {
namespace {

/// Up to this depth, an object is destroyed inside its owner's destructor, as C++ would do it.
constexpr std::uintptr_t most_stack = std::uintptr_t{64} << 10;

struct Destruction {
  std::uintptr_t stack_start;
  std::vector<std::pair<SharedDeleter, void*>> waiting;
};

thread_local Destruction* under_way = nullptr;

std::uintptr_t stack_position() noexcept {
#if defined(__GNUC__)
  return reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));  // Under ASan, locals may be on the heap.
#else
  const char local = 0;
  return reinterpret_cast<std::uintptr_t>(&local);
#endif
}

}  // namespace

void SharedDeleter::operator()(void* object) const noexcept {
  if (under_way != nullptr) {
    if (under_way->stack_start - stack_position() < most_stack) return dispose(*type, object);
    under_way->waiting.emplace_back(*this, object);
    return;
  }
  Destruction destruction{stack_position(), {}};
  under_way = &destruction;
  dispose(*type, object);
  while (!destruction.waiting.empty()) {
    const auto [deleter, next] = destruction.waiting.back();
    destruction.waiting.pop_back();
    deleter.dispose(*deleter.type, next);
  }
  under_way = nullptr;
}

std::shared_ptr<void> share_instance(Reference object) {
  const ClassOperations& operations = class_operations_of(*object.type);
  if (operations.share != nullptr) return operations.share(object.address);
  return {object.address, SharedDeleter{object.type, operations.dispose}};
}

}  // namespace waybill::detail
