// How a link keeps its users' functions, which need not be copyable. Nothing here is public.
#pragma once

#include <cstdint>
#include <memory>
#include <type_traits>
#include <utility>

#include <waybill/link/peer.hpp>

namespace waybill::detail {

enum class HandlerSlot : std::uint8_t { message, text, bytes, connect, disconnect, error, ready };

struct Handler {
  std::shared_ptr<void> function;
  /// `delivery` is null for an event that is not a message.
  void (*call)(void* function, void* argument, const Delivery* delivery) = nullptr;
};

template <class Function, class Argument>
concept Takes = std::is_invocable_v<Function&, Argument> || std::is_invocable_v<Function&, Argument, const Delivery&>;

template <class Function, class Argument>
void call_handler(Function& function, Argument&& argument, const Delivery* delivery) {
  if constexpr (std::is_invocable_v<Function&, Argument, const Delivery&>) {
    (void)function(std::forward<Argument>(argument), *delivery);
  } else {
    (void)function(std::forward<Argument>(argument));
  }
}

/// Passes the argument as an rvalue, and then the delivery if the function takes it.
template <class Argument, class Function>
Handler message_handler(Function function) {
  static_assert(Takes<Function, Argument>, "a handler takes the message, and optionally a const waybill::Delivery&");
  return {std::make_shared<Function>(std::move(function)), [](void* stored, void* argument, const Delivery* delivery) {
            call_handler(*static_cast<Function*>(stored), std::move(*static_cast<Argument*>(argument)), delivery);
          }};
}

template <class Argument, class Function>
Handler event_handler(Function function) {
  return {std::make_shared<Function>(std::move(function)), [](void* stored, void* argument, const Delivery*) {
            if constexpr (std::is_void_v<Argument>) {
              (void)(*static_cast<Function*>(stored))();
            } else {
              (void)(*static_cast<Function*>(stored))(*static_cast<const Argument*>(argument));
            }
          }};
}

}  // namespace waybill::detail
