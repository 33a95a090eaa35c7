// Descriptions for what the compiler does not reveal. Each takes up to 352 names.
#pragma once

#include <cstdint>
#include <string_view>
#include <type_traits>

#include <waybill/reflect/detail/bit_fields.hpp>
#include <waybill/reflect/detail/preprocessor.hpp>
#include <waybill/reflect/registry.hpp>

/// Describes and registers the class that it stands in, in any access section:
/// `WAYBILL_CLASS(Lidar, (Sensor), range, rate);`. Members that are left out are not saved.
/// With C++26 reflection, `WAYBILL_CLASS(Lidar);` takes every base and member.
#define WAYBILL_CLASS(Class, ...) \
  WAYBILL_DETAIL_SECOND(~__VA_OPT__(, WAYBILL_DETAIL_WITH_LIST), WAYBILL_DETAIL_WITHOUT_LIST)(Class, __VA_ARGS__)

/// The same at global scope, for a class that you cannot edit: `WAYBILL_EXTERN_CLASS(cv::Point, (), x, y);`
#define WAYBILL_EXTERN_CLASS(...) WAYBILL_DETAIL_SPLIT(WAYBILL_DETAIL_EXTERN, __VA_ARGS__)

/// Inside a class that has no list, names the members that are neither written nor read. They may be of any type.
#define WAYBILL_SKIP(...)                                                  \
  [[maybe_unused]] static constexpr ::std::string_view waybill_skipped() { \
    WAYBILL_DETAIL_EACH(WAYBILL_DETAIL_IS_MEMBER, , __VA_ARGS__)           \
    return #__VA_ARGS__;                                                   \
  }                                                                        \
  friend struct ::waybill::detail::Access

/// Lists enumerators, for an enum with some outside -128..255. It goes in the enum's namespace or the global one.
#define WAYBILL_ENUM(Enum, ...) WAYBILL_DETAIL_ENUM(false, Enum, __VA_ARGS__)
/// The same for an enum of flags, whose combinations are written as `"Read|Write"`.
#define WAYBILL_FLAGS(Enum, ...) WAYBILL_DETAIL_ENUM(true, Enum, __VA_ARGS__)

/// Makes an enum be written as its number. Its names are still read. It goes where `WAYBILL_ENUM` does.
#define WAYBILL_NUMBERED(Enum)                                                      \
  [[maybe_unused]] constexpr void waybill_numbered(::waybill::detail::Tag<Enum>) {} \
  static_assert(::waybill::detail::is_numbered<Enum>(),                             \
                "Waybill would not find this WAYBILL_NUMBERED: put it in the enum's namespace or the global one")

#define WAYBILL_DETAIL_WITH_LIST(...) WAYBILL_DETAIL_SPLIT(WAYBILL_DETAIL_CLASS, __VA_ARGS__)
#define WAYBILL_DETAIL_WITHOUT_LIST(Class, ...) WAYBILL_DETAIL_INSIDE((Class), ::waybill::detail::ReflectedList())
#define WAYBILL_DETAIL_CLASS(Class, ...) WAYBILL_DETAIL_INSIDE(Class, WAYBILL_DETAIL_LIST(Class, __VA_ARGS__))

// From here on, `Class` is in parentheses.
#define WAYBILL_DETAIL_INSIDE(Class, ...)                                              \
  using WaybillClass = WAYBILL_DETAIL_OPEN Class;                                      \
  using WaybillRegisters [[maybe_unused]] =                                            \
      ::waybill::detail::Registers<&::waybill::detail::registered<WaybillClass>>;      \
  WAYBILL_DETAIL_QUIETLY(                                                              \
      [[maybe_unused]] static auto waybill_list() { return __VA_ARGS__; }              \
      [[maybe_unused]] ::waybill::detail::Dynamic waybill_dynamic() const noexcept {   \
        static_assert(::std::is_same_v<decltype(this), const WaybillClass*>,           \
                      "Waybill: WAYBILL_CLASS must name the class that it stands in"); \
        return {this, &::waybill::type_of<WaybillClass>(), nullptr};                   \
      })                                                                               \
  friend struct ::waybill::detail::Access

#define WAYBILL_DETAIL_EXTERN(Class, ...)                                                          \
  template <>                                                                                      \
  struct waybill::detail::Extern<WAYBILL_DETAIL_OPEN Class> {                                      \
    using WaybillRegisters = Registers<&registered<WAYBILL_DETAIL_OPEN Class>>;                    \
    WAYBILL_DETAIL_QUIETLY(static auto list() { return WAYBILL_DETAIL_LIST(Class, __VA_ARGS__); }) \
  }

// The list is a generic lambda, so that the members' types need to be complete only at the end of the file.
#define WAYBILL_DETAIL_LIST(Class, Bases, ...)                                                                    \
  []<class WaybillSelf>(::waybill::detail::ClassSketch& waybill_sketch, WaybillSelf*) {                           \
    ::waybill::detail::add_bases<WaybillSelf>(waybill_sketch,                                                     \
                                              ::waybill::detail::TypeList<WAYBILL_DETAIL_OPEN Bases>());          \
    WAYBILL_DETAIL_EACH(WAYBILL_DETAIL_MEMBER, WAYBILL_DETAIL_TEXT Class, __VA_ARGS__)                            \
    return ::waybill::detail::Listing<::waybill::detail::TypeList<WAYBILL_DETAIL_OPEN Bases> WAYBILL_DETAIL_EACH( \
        WAYBILL_DETAIL_TYPE, , __VA_ARGS__)>();                                                                   \
  }

#define WAYBILL_DETAIL_TYPE(unused, member) , decltype(WaybillSelf::member)

#define WAYBILL_DETAIL_MEMBER(class_name, member)                                                                    \
  {                                                                                                                  \
    using WaybillMember = decltype(WaybillSelf::member);                                                             \
    static_assert(::waybill::detail::is_supported<WaybillMember>(),                                                  \
                  "Waybill cannot handle " class_name "::" #member                                                   \
                  ": leave it out of the list, or " WAYBILL_DETAIL_REMEDY " for its type");                          \
    if constexpr (requires { ::waybill::detail::offset_of<WaybillSelf, WaybillMember>(&WaybillSelf::member); }) {    \
      ::waybill::detail::add_member(waybill_sketch, #member, ::waybill::detail::type_if_supported<WaybillMember>(),  \
                                    ::waybill::detail::offset_of<WaybillSelf, WaybillMember>(&WaybillSelf::member)); \
    } else {                                                                                                         \
      ::waybill::detail::add_bit_field<WaybillSelf, WaybillMember, ::waybill::detail::is_named_as_boolean(#member)>( \
          waybill_sketch, #member, [](auto& waybill_self, auto... waybill_value) {                                   \
            return ((waybill_self.member = waybill_value), ..., WaybillMember(waybill_self.member));                 \
          });                                                                                                        \
    }                                                                                                                \
  }

#define WAYBILL_DETAIL_IS_MEMBER(unused, member) static_assert(!::std::is_void_v<decltype(member)>);

#define WAYBILL_DETAIL_ENUM(flags, Enum, ...)                                                                      \
  [[maybe_unused]] constexpr ::waybill::detail::EnumOperations waybill_enumerators(::waybill::detail::Tag<Enum>) { \
    return {nullptr, 0,                                                                                            \
            []() -> ::waybill::detail::Run {                                                                       \
              static const ::waybill::detail::Enumerator waybill_listed[] = {                                      \
                  WAYBILL_DETAIL_EACH(WAYBILL_DETAIL_ENUMERATOR, Enum, __VA_ARGS__)};                              \
              return {waybill_listed, sizeof waybill_listed / sizeof *waybill_listed};                             \
            },                                                                                                     \
            flags};                                                                                                \
  }                                                                                                                \
  static_assert(::waybill::detail::has_enumerator_list<Enum>(),                                                    \
                "Waybill would not find this list of " #Enum ": put it in the enum's namespace or the global one")

#define WAYBILL_DETAIL_ENUMERATOR(Enum, name) {#name, static_cast<::std::int64_t>(Enum::name)},
