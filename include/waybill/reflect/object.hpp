#pragma once

#include <utility>

#include <waybill/reflect/hooks.hpp>

namespace waybill {

namespace detail {
struct ObjectAccess;
class CopyOffer;
/// Naming `offer` lets a `T` be copied by its own constructor. See copying.hpp.
template <class T>
struct CopyOffers {
  static const CopyOffer offer;
};
template <const CopyOffer* Offer>
struct Offers {};
WAYBILL_API void* upcast(Reference object, const Type& base);
}  // namespace detail

/// Owns one object of any class, compiled or defined at run time. It works wherever a compiled object does.
/// The registry of a run-time class must outlive its objects.
class WAYBILL_API Object {
 public:
  /// Holds nothing, and is `null` in JSON.
  Object() noexcept = default;
  /// Copies the object and all that it owns, with the same sharing. If a part cannot be copied, it fails as
  /// `Result::value()` does.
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
  /// Whether both are of one class, and their fields are equal. Pointers compare by what they point to.
  bool operator==(const Object& other) const;
  /// The class of what it holds.
  [[nodiscard]] const Type& type() const noexcept;

  /// What it holds, if that is a `T` or derives from one. Otherwise null.
  template <class T>
  [[nodiscard]] T* as() {
    using Copies [[maybe_unused]] = detail::Offers<&detail::CopyOffers<std::remove_cv_t<T>>::offer>;
    return static_cast<T*>(detail::upcast(held_, type_of<T>()));
  }
  template <class T>
  [[nodiscard]] const T* as() const {
    return const_cast<Object*>(this)->as<T>();
  }

 private:
  friend struct detail::ObjectAccess;
  [[nodiscard]] Result<Object> copy() const;

  detail::Reference held_;
};

}  // namespace waybill
