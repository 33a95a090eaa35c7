// How a link keeps the functions that serve calls, and those that take their answers. Nothing here is public.
#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <string_view>
#include <type_traits>
#include <utility>

#include <waybill/link/detail/typed_handler.hpp>
#include <waybill/link/reply.hpp>

namespace waybill::detail {

/// The delivery that a method's handler gets.
class Invocation : public Delivery {
 public:
  explicit Invocation(const Delivery& delivery) noexcept : Delivery(delivery) {}
  Invocation(const Invocation&) = delete;
  Invocation& operator=(const Invocation&) = delete;

  /// A null type stands for `void`.
  virtual void answer(Reference result) const = 0;
  /// Instead of that.
  [[nodiscard]] virtual std::shared_ptr<Responder> answer_later() const = 0;

 protected:
  ~Invocation() = default;
};

struct Method {
  TypedHandler function;
  const Type* result = nullptr;  ///< Null for `void`.
};

template <class T>
const Type* type_unless_void() noexcept {
  if constexpr (std::is_void_v<T>) {
    return nullptr;
  } else {
    return &type_of<T>();
  }
}

template <class T>
struct ValueOf : std::type_identity<T> {};
template <class T>
struct ValueOf<Result<T>> : std::type_identity<T> {};
template <class T>
struct ValueOf<Reply<T>> : std::type_identity<T> {};

template <class Returned, class First, class Second>
std::remove_cvref_t<Second> second_parameter(std::function<Returned(First, Second)>);

/// Calls the function with the delivery too, if it takes that.
template <class Function, class Request>
decltype(auto) call_method(Function& function, Request&& request, const Delivery& delivery) {
  if constexpr (std::is_invocable_v<Function&, Request>) {
    return function(std::forward<Request>(request));
  } else {
    return function(std::forward<Request>(request), delivery);
  }
}

template <class T, class Function>
Method method_that_answers_at_once(Function function) {
  using Request = std::conditional_t<Takes<Function, T&&>, T&&, T&>;
  using Returned =
      std::remove_cvref_t<decltype(call_method(function, std::declval<Request>(), std::declval<Delivery>()))>;
  using Answer = typename ValueOf<Returned>::type;
  auto serve = [function = std::move(function)](T&& request, const Delivery& delivery) mutable -> Result<void> {
    const auto& invocation = static_cast<const Invocation&>(delivery);
    if constexpr (std::is_void_v<Returned>) {
      call_method(function, static_cast<Request>(request), delivery);
      invocation.answer({});
    } else if constexpr (std::is_same_v<Returned, Answer>) {
      const Answer& result = call_method(function, static_cast<Request>(request), delivery);
      invocation.answer(reference_to(result));
    } else {
      const Returned& result = call_method(function, static_cast<Request>(request), delivery);
      if (!result) return result.error();
      if constexpr (std::is_void_v<Answer>) {
        invocation.answer({});
      } else {
        invocation.answer(reference_to(*result));
      }
    }
    return {};
  };
  return {typed_handler<T>(std::move(serve)), type_unless_void<Answer>()};
}

template <class T, class Function>
Method method_that_answers_later(Function function) {
  using Later = decltype(second_parameter(std::function(std::move(function))));
  using Answer = typename ValueOf<Later>::type;
  static_assert(
      std::is_same_v<Later, Reply<Answer>>,
      "the handler of serve<T> takes a const T&, and optionally a const waybill::Delivery& or a waybill::Reply");
  auto serve = [function = std::move(function)](T&& request, const Delivery& delivery) mutable {
    Later reply(static_cast<const Invocation&>(delivery).answer_later());
    return outcome_of(function, std::move(request), std::move(reply));
  };
  return {typed_handler<T>(std::move(serve)), type_unless_void<Answer>()};
}

template <class T, class Function>
Method method_of(Function function) {
  if constexpr (Takes<Function, T&&> || Takes<Function, T&>) {
    return method_that_answers_at_once<T>(std::move(function));
  } else {
    return method_that_answers_later<T>(std::move(function));
  }
}

struct Call {
  std::optional<std::string_view> method;  ///< Without one, the name of the request's class.
  Reference request;
  const Peer* to;  ///< Null for the only peer.
  std::chrono::nanoseconds time;
};

/// Takes the answer to one call.
struct Callback {
  const Type* type = nullptr;  ///< Null for `void`.
  void* function = nullptr;
  /// It gets an error, or else an object that it may move from.
  Result<void> (*call)(void* function, void* object, const Error* error) = nullptr;
  std::shared_ptr<void> owner{};
};

template <class T, class Function>
Callback callback_to(Function& function) {
  static_assert(std::is_invocable_v<Function&, Result<T>>, "the callback of call_async<T> takes a waybill::Result<T>");
  return {type_unless_void<T>(), &function, [](void* stored, [[maybe_unused]] void* object, const Error* error) {
            Function& callee = *static_cast<Function*>(stored);
            if (error != nullptr) return outcome_of(callee, Result<T>(*error));
            if constexpr (std::is_void_v<T>) {
              return outcome_of(callee, Result<void>());
            } else {
              return outcome_of(callee, Result<T>(std::in_place, std::move(*static_cast<T*>(object))));
            }
          }};
}

template <class T, class Function>
Callback owning_callback(Function function) {
  auto owner = std::make_shared<Function>(std::move(function));
  Callback callback = callback_to<T>(*owner);
  callback.owner = std::move(owner);
  return callback;
}

template <class T>
Reference request_of(const T& request) noexcept {
  static_assert(is_class<T> || !std::is_convertible_v<const T&, std::string_view> || std::is_same_v<T, std::string>,
                "a request is an object: to name the method, use call(name, request, time)");
  return reference_to(request);
}

}  // namespace waybill::detail
