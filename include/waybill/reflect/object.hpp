#pragma once

#include <utility>

#include <waybill/reflect/hooks.hpp>

namespace waybill {

namespace detail {
struct ObjectAccess;
WAYBILL_API void* upcast(Reference object, const Type& base);
}  // namespace detail

/// Owns one object of any class, compiled or defined at run time. It works wherever a compiled object does.
/// The registry of a run-time class must outlive its objects.
class WAYBILL_API Object {
 public:
  /// Holds nothing, and is `null` in JSON.
  Object() noexcept = default;
  /// Copies what would be saved. If the object cannot be written, it fails as `Result::value()` does.
  Object(const Object& other) : Object(other.copy().value()) {}
  Object(Object&& other) noexcept : held_(std::exchange(other.held_, {})) {}
  Object& operator=(const Object& other) { return *this = Object(other); }
  Object& operator=(Object&& other) noexcept {
    Object taken(std::move(other));
    std::swap(held_, taken.held_);
    return *this;
  }
  ~Object();

  explicit operator bool() const noexcept { return held_.address != nullptr; }
  /// The class of what it holds.
  [[nodiscard]] const Type& type() const noexcept;

  /// What it holds, if that is a `T` or derives from one. Otherwise null.
  template <class T>
  [[nodiscard]] T* as() {
    return static_cast<T*>(detail::upcast(held_, type_of<T>()));
  }
  template <class T>
  [[nodiscard]] const T* as() const {
    return static_cast<const T*>(detail::upcast(held_, type_of<T>()));
  }

 private:
  friend struct detail::ObjectAccess;
  [[nodiscard]] Result<Object> copy() const;

  detail::Reference held_;
};

}  // namespace waybill
