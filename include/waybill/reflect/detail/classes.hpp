// The operations of a class with fields.
#pragma once

#include <cstddef>
#include <memory>
#include <type_traits>
#include <typeinfo>

#include <waybill/reflect/detail/aggregate.hpp>

#if defined(__cpp_rtti) || defined(_CPPRTTI)
#define WAYBILL_DETAIL_RTTI(...) &typeid(__VA_ARGS__)
#else
#define WAYBILL_DETAIL_RTTI(...) nullptr
#endif

/// `waybill_dynamic` overrides a function only where a base is `Polymorphic`, so it cannot be marked.
#if defined(__clang__)
#define WAYBILL_DETAIL_MAY_OVERRIDE(...)                                                      \
  _Pragma("clang diagnostic push") _Pragma("clang diagnostic ignored \"-Wsuggest-override\"") \
      _Pragma("clang diagnostic ignored \"-Winconsistent-missing-override\"")                 \
          __VA_ARGS__ _Pragma("clang diagnostic pop")
#elif defined(__GNUC__)
#define WAYBILL_DETAIL_MAY_OVERRIDE(...)                                                  \
  _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Wsuggest-override\"") \
      __VA_ARGS__ _Pragma("GCC diagnostic pop")
#else
#define WAYBILL_DETAIL_MAY_OVERRIDE(...) __VA_ARGS__
#endif

namespace waybill::detail {

#if defined(__GNUC__) && !defined(_WIN32)
__attribute__((visibility("hidden")))
#endif
inline char this_module = 0;

template <class T>
void describe(ClassSketch& sketch) {
  if constexpr (requires { Extern<T>::list(); }) {
    Extern<T>::list()(sketch, static_cast<T*>(nullptr));
  } else if constexpr (Access::has_list<T>()) {
    Access::list<T>(sketch);
  } else {
    describe_aggregate<T>(sketch, bases_of<T>(std::index_sequence<>()));
  }
  if constexpr (Access::has_key_hook<T>()) set_key_hook(sketch, &Access::key<T>);
  ClassOptions<T> options(sketch);
  Access::set_options(options);
}

template <class T>
Dynamic dynamic_of(const void* address) {
  const T* object = static_cast<const T*>(address);
#if defined(__cpp_rtti) || defined(_CPPRTTI)
  return {dynamic_cast<const void*>(object), nullptr, &typeid(*object)};
#else
  static_assert(std::is_base_of_v<Polymorphic, T> || std::is_final_v<T>,
                "Without RTTI, Waybill needs the root of a hierarchy to derive from waybill::Polymorphic");
  if constexpr (Access::has_list<T>()) {
    return Access::dynamic(*object);
  } else {
    return {object, &type_of<T>(), nullptr};
  }
#endif
}

/// The C++ class of every run-time class that extends `Base`. The added variables follow it in memory.
template <class Base>
class Extended final : public Base {
 public:
  Extended(const Type& type, void (*finish)(const Type&, void*)) : Base(), type_(&type), finish_(finish) {}
  Extended(const Extended&) = delete;
  Extended& operator=(const Extended&) = delete;
  ~Extended() override { finish_(*type_, this); }
  // NOLINTNEXTLINE(misc-new-delete-overloads): the memory comes from ::operator new, and is larger than the class.
  static void operator delete(void* object) { ::operator delete(object); }

  // NOLINTNEXTLINE(modernize-use-override)
  WAYBILL_DETAIL_MAY_OVERRIDE([[nodiscard]] Dynamic waybill_dynamic() const noexcept { return {this, type_, nullptr}; })

 private:
  const Type* type_;
  void (*finish_)(const Type&, void*);
};

template <class T>
inline constexpr ExtensionOperations extension_operations{
    sizeof(Extended<T>), WAYBILL_DETAIL_RTTI(Extended<T>),
    [](void* where, const Type& type, void (*finish)(const Type&, void*)) { ::new (where) Extended<T>(type, finish); },
    [](const void* object) { return static_cast<const Extended<T>*>(object)->waybill_dynamic().type; }};

#if defined(__GNUC__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdelete-non-virtual-dtor"
#endif
/// `object` is exactly a `T`, so its destructor need not be virtual.
template <class T>
void dispose(const Type& /*type*/, void* object) {
  delete static_cast<T*>(object);
}
#if defined(__GNUC__)
#pragma GCC diagnostic pop
#endif

template <class T>
constexpr ClassOperations make_class_operations() {
  ClassOperations made{.describe = &describe<T>, .module = &this_module, .abstract = std::is_abstract_v<T>};
  if constexpr (Access::can_create<T>() && std::is_destructible_v<T>) {
    made.create = &Access::create<T>;
    made.dispose = &dispose<T>;
    if constexpr (requires(T& object) { object.weak_from_this(); }) {
      made.share = [](void* object) -> std::shared_ptr<void> { return std::shared_ptr<T>(static_cast<T*>(object)); };
    }
  }
  if constexpr (std::is_polymorphic_v<T>) {
    made.dynamic = &dynamic_of<T>;
    made.rtti = WAYBILL_DETAIL_RTTI(T);
    if constexpr (std::has_virtual_destructor_v<T> && std::is_default_constructible_v<T> && !std::is_final_v<T> &&
                  alignof(T) <= alignof(std::max_align_t)) {
      made.extension = &extension_operations<T>;
    }
  }
  return made;
}

template <class T>
inline constexpr ClassOperations class_operations = make_class_operations<T>();

}  // namespace waybill::detail
