// Members by their paths, such as `joints[2].angle` or `ports["left arm"].rate`. A path uses member names, not keys,
// and passes through pointers, optionals and variants to whatever they hold.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include <waybill/model/values.hpp>

namespace waybill {
namespace detail {

WAYBILL_API Result<Reference> locate(Reference object, std::string_view path);
/// Gives `to` the value of `from`, as a strict document would carry it. `path` is for errors.
WAYBILL_API Result<void> transfer(Reference from, Reference to, Into into, std::string_view path);
/// Sets `pointer` to a base part of `pointee`. False, with no change, unless it is a pointer to such a base that can
/// take an object which is held as `given`.
WAYBILL_API bool point_at(Reference pointer, Reference pointee, Ownership given, const std::shared_ptr<void>& owner);

/// Whether `pointer` took the very object that the last argument holds, as C++ would assign it.
template <class T>
bool hand_over(Reference /*pointer*/, const T& /*other*/) {
  return false;
}
template <class T>
  requires(!std::is_const_v<T>)
bool hand_over(Reference pointer, const std::shared_ptr<T>& shared) {
  return point_at(pointer, {&type_of<T>(), shared.get()}, Ownership::shared, shared);
}
template <class T>
  requires(!std::is_const_v<T>)
bool hand_over(Reference pointer, std::unique_ptr<T>&& unique) {
  return point_at(pointer, {&type_of<T>(), unique.get()}, Ownership::unique, {}) && unique.release() != nullptr;
}

/// A container claims to be copyable whatever it holds, so only these are copied by C++ itself.
template <class T>
inline constexpr bool copies_plainly = std::is_trivially_copyable_v<T> || std::is_same_v<T, std::string>;
template <class T>
inline constexpr bool copies_plainly<std::shared_ptr<T>> = true;
template <class T>
inline constexpr bool copies_plainly<std::weak_ptr<T>> = true;

}  // namespace detail

/// A copy of the member as a `T`: its own type, or one that holds its value without loss, such as `Value`. A raw
/// pointer points to the very object that a pointer member does.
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
/// A `unique_ptr` or `shared_ptr` to a subclass is moved or shared into a pointer of the same kind.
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
    const detail::Reference given = detail::reference_to(value);
    if (detail::hand_over(*field, std::forward<T>(value))) return {};
    return detail::transfer(given, *field, detail::Into::existing, path);
  }
}

}  // namespace waybill
