// A link's handlers at one moment. A change makes a new table, so a handler can replace itself while it runs.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "link/protocol.hpp"
#include "link/receive/routes.hpp"

namespace waybill::links {

class HandlerTable {
 public:
  void set(detail::HandlerSlot slot, detail::Handler handler);
  void set(ClassHandler handler);
  void set(std::shared_ptr<const Service> service) noexcept { service_ = std::move(service); }

  [[nodiscard]] bool has(detail::HandlerSlot slot) const noexcept { return slots_[index(slot)].call != nullptr; }
  /// Does nothing without that handler.
  Result<void> call(detail::HandlerSlot slot, void* argument, const Delivery* delivery = nullptr) const {
    const detail::Handler& handler = slots_[index(slot)];
    return handler.call != nullptr ? handler.call(handler.function.get(), argument, delivery) : Result<void>();
  }

  /// None, if `on_message` takes their place.
  [[nodiscard]] ClassHandlers class_handlers() const noexcept {
    return has(detail::HandlerSlot::message) ? ClassHandlers() : ClassHandlers(class_handlers_);
  }
  [[nodiscard]] const Service* service() const noexcept { return service_.get(); }
  [[nodiscard]] bool takes_messages() const noexcept;
  [[nodiscard]] bool wants_latest() const noexcept { return wants_latest_; }

 private:
  static std::size_t index(detail::HandlerSlot slot) noexcept { return static_cast<std::size_t>(slot); }

  std::array<detail::Handler, 7> slots_;
  std::vector<std::shared_ptr<const ClassHandler>> owned_;
  std::vector<const ClassHandler*> class_handlers_;
  std::shared_ptr<const Service> service_;
  bool wants_latest_ = false;
};

}  // namespace waybill::links
