// Which form a C++ type has. Containers are recognised by what they can do, so their headers are not needed here.
#pragma once

#include <array>
#include <chrono>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <type_traits>
#include <variant>

#include <waybill/reflect/detail/access.hpp>
#include <waybill/reflect/object.hpp>

namespace waybill::detail {

/// A form, and the types that must be supported for it to be.
template <Form F, class... Inner>
struct Formed {
  static constexpr Form form = F;
  using Parts = TypeList<std::remove_cv_t<Inner>...>;
};

template <class T>
struct Known : Formed<Form::unsupported> {};

// clang-format off
template <> struct Known<bool> : Formed<Form::boolean> {};
template <> struct Known<float> : Formed<Form::float32> {};
template <> struct Known<double> : Formed<Form::float64> {};
template <> struct Known<long double> : Formed<Form::long_double> {};
template <> struct Known<std::byte> : Formed<Form::byte> {};
template <> struct Known<std::monostate> : Formed<Form::nothing> {};
template <> struct Known<std::nullptr_t> : Formed<Form::nothing> {};
template <> struct Known<std::string> : Formed<Form::string> {};
template <> struct Known<std::filesystem::path> : Formed<Form::text> {};
template <> struct Known<Value> : Formed<Form::value> {};
template <> struct Known<Object> : Formed<Form::object> {};
template <> struct Known<UnknownKeys> : Formed<Form::unknown_keys> {};
template <> struct Known<UnknownClass> : Formed<Form::unknown_class> {};
template <class... Ts> struct Known<std::basic_string<Ts...>> : Formed<Form::text> {};
template <std::size_t N> struct Known<char[N]> : Formed<Form::characters> {};
template <class T, std::size_t N> struct Known<T[N]> : Formed<Form::fixed_array, T> {};
template <class T, std::size_t N> struct Known<std::array<T, N>> : Formed<Form::fixed_array, T> {};
template <class T> struct Known<std::array<T, 0>> : Formed<Form::tuple> {};
template <class T> struct Known<std::optional<T>> : Formed<Form::optional, T> {};
template <class A, class B> struct Known<std::pair<A, B>> : Formed<Form::tuple, A, B> {};
template <class... Ts> struct Known<std::tuple<Ts...>> : Formed<Form::tuple, Ts...> {};
template <class... Ts> struct Known<std::variant<Ts...>> : Formed<Form::variant, Ts...> {};
template <class T> requires(!std::is_array_v<T>) struct Known<std::unique_ptr<T>> : Formed<Form::pointer, T> {};
template <class T> requires(!std::is_array_v<T>) struct Known<std::shared_ptr<T>> : Formed<Form::pointer, T> {};
template <class T> requires(!std::is_array_v<T>) struct Known<std::weak_ptr<T>> : Formed<Form::pointer, T> {};
template <class T> requires std::is_class_v<T> struct Known<T*> : Formed<Form::pointer, T> {};
template <class R, class P> struct Known<std::chrono::duration<R, P>> : Formed<Form::duration, R> {};
// Only the system clock has a calendar. A time of any other clock is its distance from that clock's epoch.
template <class Clock, class D> struct Known<std::chrono::time_point<Clock, D>>
    : Formed<std::is_same_v<Clock, std::chrono::system_clock> ? Form::time_point : Form::duration, typename D::rep> {};
// clang-format on

/// `Container<Element, ...>` itself: not a class that derives from one, whose own members would be lost.
template <class T, class Element>
inline constexpr bool is_template_of = false;
template <template <class...> class Container, class Element, class... Rest>
inline constexpr bool is_template_of<Container<Element, Rest...>, Element> = true;

template <class T>
concept MapLike = is_template_of<T, typename T::key_type> && requires(T map, typename T::key_type key) {
  typename T::mapped_type;
  map.at(key);
};
template <class T>
concept SetLike = is_template_of<T, typename T::key_type> &&
                  std::is_same_v<typename T::key_type, typename T::value_type> && requires(T set) { set.clear(); };
template <class T>
concept ListLike = is_template_of<T, typename T::value_type> && requires(T list) {
  list.clear();
  list.pop_back();
};

template <class T>
concept Converted = requires { typename Converter<T>::As; };
template <class T>
concept Listed = requires { Extern<T>::list(); } || Access::has_list<T>();

template <class T>
constexpr auto classify() {
  if constexpr (std::is_const_v<T> || std::is_volatile_v<T> || !requires { sizeof(T); }) {
    return Formed<Form::unsupported>();
  } else if constexpr (Converted<T>) {
    return Formed<Form::converted>();
  } else if constexpr (Known<T>::form != Form::unsupported) {
    return Known<T>();
  } else if constexpr (std::is_integral_v<T> && sizeof(T) <= 8) {
    constexpr int width = static_cast<int>(sizeof(T) > 1) + static_cast<int>(sizeof(T) > 2) + (sizeof(T) / 8);
    return Formed<static_cast<Form>(static_cast<int>(std::is_signed_v<T> ? Form::int8 : Form::uint8) + width)>();
  } else if constexpr (std::is_enum_v<T>) {
    return Formed<Form::enumeration>();
  } else if constexpr (!std::is_class_v<T>) {
    return Formed<Form::unsupported>();
  } else if constexpr (Listed<T> || std::is_aggregate_v<T>) {
    return Formed<Form::record>();
  } else if constexpr (MapLike<T>) {
    return Formed<Form::map, typename T::mapped_type, typename T::key_type>();
  } else if constexpr (SetLike<T>) {
    return Formed<Form::set, typename T::value_type>();
  } else if constexpr (ListLike<T>) {
    return Formed<Form::list, typename T::value_type>();
  } else {
    return Formed<Form::unsupported>();
  }
}

template <class T>
using Classified = decltype(classify<T>());

/// A class counts as supported here. Its members are checked when it is described.
template <class T>
constexpr bool is_supported() {
  return Classified<T>::form != Form::unsupported && []<class... Parts>(TypeList<Parts...> /*parts*/) {
    return (is_supported<Parts>() && ...);
  }(typename Classified<T>::Parts());
}

template <class T>
constexpr Table make_table();

template <class T>
inline constinit const Type type_for{make_table<T>()};

/// Null for an unsupported type, so that the caller's message about it is the only one.
template <class T>
constexpr const Type* type_if_supported() {
  if constexpr (is_supported<T>()) {
    return &type_for<T>;
  } else {
    return nullptr;
  }
}

#if defined(_MSC_VER) && !defined(__clang__)
#define WAYBILL_DETAIL_SIGNATURE __FUNCSIG__
#else
#define WAYBILL_DETAIL_SIGNATURE __PRETTY_FUNCTION__
#endif

#define WAYBILL_DETAIL_REMEDY \
  "describe it with WAYBILL_CLASS or WAYBILL_EXTERN_CLASS, include its definition, or specialise waybill::Converter"

}  // namespace waybill::detail
