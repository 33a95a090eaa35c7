// Members by their paths, such as `joints[2].angle` or `ports["left arm"].rate`. A path uses member names, not keys,
// and passes through pointers, optionals and variants to whatever they hold.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include <waybill/codec/convert.hpp>

namespace waybill {
namespace detail {

WAYBILL_API Result<Reference> locate(Reference object, std::string_view path);
/// Gives `to` the value of `from`, as strict JSON would carry it. `path` is for errors.
WAYBILL_API Result<void> transfer(Reference from, Reference to, Into into, std::string_view path);

/// A container claims to be copyable whatever it holds, so only these are copied by C++ itself.
template <class T>
inline constexpr bool copies_plainly = std::is_trivially_copyable_v<T> || std::is_same_v<T, std::string>;
template <class T>
inline constexpr bool copies_plainly<std::shared_ptr<T>> = true;
template <class T>
inline constexpr bool copies_plainly<std::weak_ptr<T>> = true;

}  // namespace detail

/// A copy of the member as a `T`: its own type, or one that holds its value without loss, such as `Value`.
template <class T, class Holder>
Result<T> get_field(const Holder& object, std::string_view path) {
  const Result<detail::Reference> field = detail::locate(detail::reference_to(object), path);
  if (!field) return field.error();
  if constexpr (detail::copies_plainly<T> && std::is_copy_constructible_v<T>) {
    if (*field->type == type_of<T>()) return detail::as<const T>(field->address);
  }
  return detail::make<T>(
      [&](detail::Reference to, detail::Into into) { return detail::transfer(*field, to, into, path); });
}

/// Gives the member a value of its own type, or one that it can hold without loss. On an error it is unchanged.
template <class Holder, class T>
Result<void> set_field(Holder& object, std::string_view path, T&& value) {
  static_assert(!std::is_const_v<Holder>, "Waybill cannot set a field of a const object");
  using Given = std::remove_cvref_t<T>;
  if constexpr (std::is_same_v<Given, std::nullopt_t>) {
    return set_field(object, path, nullptr);
  } else if constexpr (std::is_convertible_v<T, std::string_view> && !std::is_same_v<Given, std::string> &&
                       !std::is_null_pointer_v<Given>) {
    return set_field(object, path, std::string(value));
  } else {
    const Result<detail::Reference> field = detail::locate(detail::reference_to(object), path);
    if (!field) return field.error();
    if constexpr ((detail::copies_plainly<Given> || !std::is_reference_v<T>) && std::is_assignable_v<Given&, T>) {
      if (*field->type == type_of<Given>()) {
        detail::as<Given>(field->address) = std::forward<T>(value);
        return {};
      }
    }
    return detail::transfer(detail::reference_to(value), *field, detail::Into::existing, path);
  }
}

}  // namespace waybill
