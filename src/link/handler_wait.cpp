#include "link/handler_wait.hpp"

#include <map>
#include <mutex>

namespace waybill::links {
namespace {

struct Awaited {
  const Dispatcher* dispatcher;
  std::thread::id runner;
};

struct HandlerWaits {
  std::mutex mutex;
  std::map<std::thread::id, Awaited> by_waiter;
};

// Never destroyed, because a global link closes after the statics that were made later.
HandlerWaits& handler_waits() {
  static auto* const waits = new HandlerWaits;  // NOLINT(*-owning-memory, *-non-const-global-variables)
  return *waits;
}

}  // namespace

HandlerWait::HandlerWait(const Dispatcher& dispatcher, std::thread::id runner) {
  if (runner == std::thread::id()) return;
  HandlerWaits& waits = handler_waits();
  const std::lock_guard lock(waits.mutex);
  std::thread::id last = runner;
  while (waits.by_waiter.contains(last)) last = waits.by_waiter.at(last).runner;
  is_circular_ = last == std::this_thread::get_id();
  if (!is_circular_) waits.by_waiter.emplace(std::this_thread::get_id(), Awaited{&dispatcher, runner});
}

HandlerWait::~HandlerWait() {
  HandlerWaits& waits = handler_waits();
  const std::lock_guard lock(waits.mutex);
  waits.by_waiter.erase(std::this_thread::get_id());
}

void HandlerWait::end_all_for(const Dispatcher& dispatcher) {
  HandlerWaits& waits = handler_waits();
  const std::lock_guard lock(waits.mutex);
  std::erase_if(waits.by_waiter, [&](const auto& wait) { return wait.second.dispatcher == &dispatcher; });
}

}  // namespace waybill::links
