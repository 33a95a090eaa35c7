// A link's handlers at one moment. A change makes a new router, so a handler can replace itself while it runs.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "link/takers.hpp"

namespace waybill::links {

class Router {
 public:
  void set(detail::HandlerSlot slot, detail::Handler handler);
  void set(Taker taker);

  [[nodiscard]] bool has(detail::HandlerSlot slot) const noexcept { return slots_[index(slot)].call != nullptr; }
  /// Does nothing without that handler.
  void call(detail::HandlerSlot slot, void* argument, const Delivery* delivery = nullptr) const {
    const detail::Handler& handler = slots_[index(slot)];
    if (handler.call != nullptr) handler.call(handler.function.get(), argument, delivery);
  }

  [[nodiscard]] Takers takers() const noexcept { return takers_; }
  [[nodiscard]] bool takes_messages() const noexcept;
  [[nodiscard]] bool wants_latest() const noexcept { return wants_latest_; }
  /// From 1. It grows with each change to the takers.
  [[nodiscard]] std::uint64_t edition() const noexcept { return edition_; }

 private:
  static std::size_t index(detail::HandlerSlot slot) noexcept { return static_cast<std::size_t>(slot); }

  std::array<detail::Handler, 7> slots_;
  std::vector<std::shared_ptr<const Taker>> takers_;
  bool wants_latest_ = false;
  std::uint64_t edition_ = 1;
};

}  // namespace waybill::links
