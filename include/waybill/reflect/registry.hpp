#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include <waybill/reflect/type_of.hpp>

namespace waybill {

namespace detail {
struct RegistryState;
}  // namespace detail

/// The classes that a name in JSON can stand for. It is thread-safe.
class WAYBILL_API Registry {
 public:
  /// An empty registry, apart from the global one.
  Registry();
  Registry(const Registry&) = delete;
  Registry& operator=(const Registry&) = delete;
  ~Registry();

  /// The default. It is one across shared libraries, and `WAYBILL_CLASS` adds to it.
  static Registry& global();

  /// Adds compiled classes, whose code must stay loaded. It may be repeated.
  template <class... Classes>
  void add() {
    static_assert(((detail::Classified<Classes>::form == detail::Form::record) && ...),
                  "Waybill can register only classes with fields: " WAYBILL_DETAIL_REMEDY);
    (add(type_of<Classes>()), ...);
  }

  /// The class of this name, matched as in an envelope.
  [[nodiscard]] Result<const Type*> find(std::string_view name) const;
  /// Those that are registered now, each once.
  [[nodiscard]] std::vector<const Type*> classes() const;

 private:
  friend struct detail::RegistryState;
  explicit Registry(detail::RegistryState& state) noexcept : state_(&state) {}
  void add(const Type& type);

  detail::RegistryState* state_;
};

namespace detail {

/// Keeps a class in the global registry while its code is loaded.
class WAYBILL_API Registration {
 public:
  explicit Registration(const Type& type);
  Registration(const Registration&) = delete;
  Registration& operator=(const Registration&) = delete;
  ~Registration();

 private:
  const Type* type_;
};

template <class T>
bool register_class() {
  static_assert(Classified<T>::form == Form::record || Converted<T>,
                "Waybill can register only classes with fields: " WAYBILL_DETAIL_REMEDY);
  static const Registration registration(type_of<T>());
  if constexpr (!Listed<T>) static const CopyOffer offer(&type_of<T>(), sure_copy<T>(), {});
  return true;
}

/// Naming this registers `T` before `main`, or when its library is loaded.
template <class T>
inline bool registered = register_class<T>();

template <bool* Registered>
struct Registers {};

/// The `base` part of a new object of the named class.
WAYBILL_API Result<void*> create(const Type& base, std::string_view name, const Registry& registry);

}  // namespace detail

/// Adds classes to the global registry: aggregates, and classes whose only file the linker would drop from a static
/// library. It may be repeated.
template <class... Classes>
void register_classes() {
  (detail::register_class<Classes>(), ...);
}

/// A new object of the named class, which must be `Base` or a descendant.
template <class Base>
Result<std::unique_ptr<Base>> create(std::string_view name, const Registry& registry = Registry::global()) {
  const Result<void*> made = detail::create(type_of<Base>(), name, registry);
  if (!made) return made.error();
  return std::unique_ptr<Base>(static_cast<Base*>(*made));
}

/// A new object of any registered class.
WAYBILL_API Result<Object> create_object(std::string_view name, const Registry& registry = Registry::global());

}  // namespace waybill
