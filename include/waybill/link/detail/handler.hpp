// How a link keeps its users' functions, which need not be copyable. Nothing here is public.
#pragma once

#include <cstdint>
#include <memory>
#include <type_traits>
#include <utility>

#include <waybill/core/result.hpp>
#include <waybill/link/peer.hpp>

namespace waybill::detail {

enum class HandlerSlot : std::uint8_t { message, text, bytes, connect, disconnect, error, ready };

struct Handler {
  std::shared_ptr<void> function;
  /// `delivery` is null for an event that is not a message.
  Result<void> (*call)(void* function, void* argument, const Delivery* delivery) = nullptr;
};

template <class Function, class Argument>
concept Takes = std::is_invocable_v<Function&, Argument> || std::is_invocable_v<Function&, Argument, const Delivery&>;

template <class Function, class... Arguments>
Result<void> outcome_of(Function& function, Arguments&&... arguments) {
  using Returned = std::remove_cvref_t<std::invoke_result_t<Function&, Arguments...>>;
  static_assert(std::is_void_v<Returned> || std::is_same_v<Returned, Result<void>>,
                "a handler returns void or waybill::Result<void>: nothing would look at any other value");
  if constexpr (std::is_same_v<Returned, Result<void>>) {
    return function(std::forward<Arguments>(arguments)...);
  } else {
    function(std::forward<Arguments>(arguments)...);
    return {};
  }
}

template <class Function, class Argument>
Result<void> call_handler(Function& function, Argument&& argument, const Delivery* delivery) {
  if constexpr (std::is_invocable_v<Function&, Argument, const Delivery&>) {
    return outcome_of(function, std::forward<Argument>(argument), *delivery);
  } else {
    return outcome_of(function, std::forward<Argument>(argument));
  }
}

/// Passes the argument as an rvalue, and then the delivery if the function takes it.
template <class Argument, class Function>
Handler message_handler(Function function) {
  static_assert(Takes<Function, Argument>, "a handler takes the message, and optionally a const waybill::Delivery&");
  return {std::make_shared<Function>(std::move(function)), [](void* stored, void* argument, const Delivery* delivery) {
            return call_handler(*static_cast<Function*>(stored), std::move(*static_cast<Argument*>(argument)),
                                delivery);
          }};
}

template <class Argument, class Function>
Handler event_handler(Function function) {
  return {std::make_shared<Function>(std::move(function)), [](void* stored, void* argument, const Delivery*) {
            if constexpr (std::is_void_v<Argument>) {
              return outcome_of(*static_cast<Function*>(stored));
            } else {
              return outcome_of(*static_cast<Function*>(stored), *static_cast<const Argument*>(argument));
            }
          }};
}

}  // namespace waybill::detail
