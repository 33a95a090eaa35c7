// Which handler takes a message.
#pragma once

#include <array>
#include <cstddef>

#include <waybill/core/result.hpp>
#include <waybill/link/handler.hpp>

#include "link/settings.hpp"

namespace waybill::links {

/// A link's handlers at one moment. A change makes a new router, so a handler can replace itself while it runs.
class Router {
 public:
  explicit Router(const Settings& settings) noexcept : settings_(&settings) {}

  void set(detail::HandlerSlot slot, detail::Handler handler) { slots_.at(index(slot)) = std::move(handler); }
  [[nodiscard]] bool has(detail::HandlerSlot slot) const { return slots_.at(index(slot)).call != nullptr; }
  [[nodiscard]] bool takes_messages() const;
  /// Does nothing without that handler.
  void call(detail::HandlerSlot slot, void* argument, const Delivery* delivery = nullptr) const;

  /// Reads the message and calls its handler.
  Result<void> deliver(const Delivery& delivery) const;

 private:
  static std::size_t index(detail::HandlerSlot slot) noexcept { return static_cast<std::size_t>(slot); }

  Result<void> deliver_unread(const Delivery& delivery) const;

  const Settings* settings_;
  std::array<detail::Handler, 7> slots_;
};

}  // namespace waybill::links
