// How a link keeps a function that takes objects. Nothing here is public.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <type_traits>
#include <utility>

#include <waybill/link/detail/handler.hpp>
#include <waybill/reflect/type_of.hpp>

namespace waybill::detail {

/// What a handler does with an object, and so what its argument points to.
enum class Holding : std::uint8_t {
  borrowed,  ///< The object, for the length of the call.
  moved,     ///< Likewise, but it is moved from, and so must not be of a descendant.
  unique,    ///< The object, which the handler now owns.
  shared,    ///< A `std::shared_ptr` to it.
};

struct TypedHandler : Handler {
  const Type* type = nullptr;
  const Type* shared_pointer = nullptr;  ///< To `type`, if that is a class.
  Holding holding = Holding::borrowed;
};

/// What `on_latest` adds to a handler.
struct Latest {
  /// A pointer to the member whose values tell objects apart, or null.
  std::shared_ptr<const void> key{};
  Reference (*key_of)(const void* key, const void* object) = nullptr;
};

template <class T, class Member, class Owner>
Latest latest_by(Member Owner::* member) {
  static_assert(std::is_base_of_v<Owner, T> && !std::is_function_v<Member>, "the key is a data member of the class");
  return {std::make_shared<Member Owner::*>(member), [](const void* key, const void* object) {
            return reference_to(static_cast<const T*>(object)->**static_cast<Member Owner::* const*>(key));
          }};
}

template <class T>
inline constexpr bool is_class = Classified<T>::form == Form::record;

template <class T, class Function>
constexpr Holding holding_of() {
  if constexpr (Takes<Function, T&&> || Takes<Function, T&>) {
    return Holding::borrowed;
  } else if constexpr (Takes<Function, std::shared_ptr<T>>) {
    return Holding::shared;
  } else {
    static_assert(Takes<Function, std::unique_ptr<T>>,
                  "the handler of on<T> takes a const T&, a T, a std::unique_ptr<T> or a std::shared_ptr<T>, and "
                  "optionally a const waybill::Delivery&");
    return Holding::unique;
  }
}

template <class T, class Function>
Result<void> call_with_object(void* stored, void* argument, const Delivery* delivery) {
  Function& function = *static_cast<Function*>(stored);
  constexpr Holding holding = holding_of<T, Function>();
  if constexpr (Takes<Function, T&&>) {
    return call_handler(function, std::move(*static_cast<T*>(argument)), delivery);
  } else if constexpr (holding == Holding::borrowed) {
    return call_handler(function, *static_cast<T*>(argument), delivery);
  } else if constexpr (!is_class<T>) {
    return call_handler(function, std::make_unique<T>(std::move(*static_cast<T*>(argument))), delivery);
  } else if constexpr (holding == Holding::shared) {
    return call_handler(function, std::move(*static_cast<std::shared_ptr<T>*>(argument)), delivery);
  } else {
    return call_handler(function, std::unique_ptr<T>(static_cast<T*>(argument)), delivery);
  }
}

/// The class behind an owning pointer, and otherwise `T`.
template <class T>
struct Owned : std::remove_cv<T> {};
template <class T>
struct Owned<std::unique_ptr<T>> : std::remove_cv<T> {};
template <class T>
struct Owned<std::shared_ptr<T>> : std::remove_cv<T> {};

template <class Asked, class Function>
TypedHandler typed_handler(Function function) {
  using T = typename Owned<Asked>::type;
  TypedHandler handler{{std::make_shared<Function>(std::move(function)), &call_with_object<T, Function>},
                       &type_of<T>()};
  if constexpr (is_class<T>) {
    handler.shared_pointer = &type_of<std::shared_ptr<T>>();
    handler.holding = holding_of<T, Function>();
  }
  return handler;
}

template <class T>
TypedHandler receiver_into(std::optional<T>& received) {
  TypedHandler handler = typed_handler<T>([&received](T&& object) { received.emplace(std::move(object)); });
  if (handler.holding == Holding::borrowed) handler.holding = Holding::moved;
  return handler;
}

template <class T>
Reference message_of(const T& object) noexcept {
  static_assert(
      is_class<T> || !std::is_convertible_v<const T&, std::string_view>,
      "send writes an object as JSON: for text use send_text, and for JSON that is already written, send_json");
  return reference_to(object);
}

}  // namespace waybill::detail
