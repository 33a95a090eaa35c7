// Descriptions for what the compiler does not reveal. Each takes up to 342 names.
#pragma once

#include <cstdint>
#include <string_view>
#include <type_traits>

#include <waybill/reflect/registry.hpp>

/// Describes and registers the class that it stands in, in any access section:
/// `WAYBILL_CLASS(Lidar, (Sensor), range, rate);`. Members that are left out are not saved.
#define WAYBILL_CLASS(Class, Bases, ...)                                                                         \
  using WaybillClass = Class;                                                                                    \
  using WaybillRegisters [[maybe_unused]] = ::waybill::detail::Registers<&::waybill::detail::registered<Class>>; \
  [[maybe_unused]] static auto waybill_list() { return WAYBILL_DETAIL_LIST(Class, Bases, __VA_ARGS__); }         \
  WAYBILL_DETAIL_MAY_OVERRIDE([[maybe_unused]] ::waybill::detail::Dynamic waybill_dynamic()                      \
                                  const noexcept { return {this, &::waybill::type_of<Class>(), nullptr}; })      \
  friend struct ::waybill::detail::Access

/// The same at global scope, for a class that you cannot edit: `WAYBILL_EXTERN_CLASS(cv::Point, (), x, y);`
#define WAYBILL_EXTERN_CLASS(Class, Bases, ...)                                   \
  template <>                                                                     \
  struct waybill::detail::Extern<Class> {                                         \
    using WaybillRegisters = Registers<&registered<Class>>;                       \
    static auto list() { return WAYBILL_DETAIL_LIST(Class, Bases, __VA_ARGS__); } \
  }

/// Inside an aggregate, names the members that are neither written nor read. They may be of any type.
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

// The list is a generic lambda, so that the members' types need to be complete only at the end of the file.
#define WAYBILL_DETAIL_LIST(Class, Bases, ...)                                                                   \
  []<class WaybillSelf>(::waybill::detail::ClassSketch& waybill_sketch, WaybillSelf*) {                          \
    ::waybill::detail::Access::add_bases<WaybillSelf>(waybill_sketch,                                            \
                                                      ::waybill::detail::TypeList<WAYBILL_DETAIL_OPEN Bases>()); \
    WAYBILL_DETAIL_EACH(WAYBILL_DETAIL_CHECK, Class, __VA_ARGS__)                                                \
    ::waybill::detail::add_members(waybill_sketch, {WAYBILL_DETAIL_EACH(WAYBILL_DETAIL_MEMBER, , __VA_ARGS__)}); \
  }

#define WAYBILL_DETAIL_CHECK(Class, member)                                                                          \
  static_assert(::waybill::detail::is_supported<decltype(WaybillSelf::member)>(),                                    \
                "Waybill cannot handle " #Class "::" #member ": leave it out of the list, or " WAYBILL_DETAIL_REMEDY \
                " for its type");

#define WAYBILL_DETAIL_MEMBER(unused, member)                                      \
  {#member, ::waybill::detail::type_if_supported<decltype(WaybillSelf::member)>(), \
   ::waybill::detail::offset_of<WaybillSelf, decltype(WaybillSelf::member)>(&WaybillSelf::member)},

#define WAYBILL_DETAIL_IS_MEMBER(unused, member) static_assert(!::std::is_void_v<decltype(member)>);

#define WAYBILL_DETAIL_ENUM(flags, Enum, ...)                                                                      \
  [[maybe_unused]] constexpr ::waybill::detail::EnumOperations waybill_enumerators(::waybill::detail::Tag<Enum>) { \
    return {nullptr, 0,                                                                                            \
            []() -> ::waybill::detail::Run {                                                                       \
              static const ::waybill::detail::Enumerator listed[] = {                                              \
                  WAYBILL_DETAIL_EACH(WAYBILL_DETAIL_ENUMERATOR, Enum, __VA_ARGS__)};                              \
              return {listed, sizeof listed / sizeof *listed};                                                     \
            },                                                                                                     \
            flags};                                                                                                \
  }                                                                                                                \
  static_assert(::std::is_enum_v<Enum>)

#define WAYBILL_DETAIL_ENUMERATOR(Enum, name) {#name, static_cast<::std::int64_t>(Enum::name)},

// EACH(F, x, a, b) is F(x, a) F(x, b). Each step defers the next one to a further scan.
#define WAYBILL_DETAIL_EACH(F, x, ...) __VA_OPT__(WAYBILL_DETAIL_SCAN_4(WAYBILL_DETAIL_STEP(F, x, __VA_ARGS__)))
#define WAYBILL_DETAIL_STEP(F, x, first, ...) \
  F(x, first) __VA_OPT__(WAYBILL_DETAIL_NEXT WAYBILL_DETAIL_CALL(F, x, __VA_ARGS__))
#define WAYBILL_DETAIL_NEXT() WAYBILL_DETAIL_STEP
#define WAYBILL_DETAIL_CALL(...) ()(__VA_ARGS__)
#define WAYBILL_DETAIL_SCAN_4(...) \
  WAYBILL_DETAIL_SCAN_3(WAYBILL_DETAIL_SCAN_3(WAYBILL_DETAIL_SCAN_3(WAYBILL_DETAIL_SCAN_3(__VA_ARGS__))))
#define WAYBILL_DETAIL_SCAN_3(...) \
  WAYBILL_DETAIL_SCAN_2(WAYBILL_DETAIL_SCAN_2(WAYBILL_DETAIL_SCAN_2(WAYBILL_DETAIL_SCAN_2(__VA_ARGS__))))
#define WAYBILL_DETAIL_SCAN_2(...) \
  WAYBILL_DETAIL_SCAN_1(WAYBILL_DETAIL_SCAN_1(WAYBILL_DETAIL_SCAN_1(WAYBILL_DETAIL_SCAN_1(__VA_ARGS__))))
#define WAYBILL_DETAIL_SCAN_1(...) \
  WAYBILL_DETAIL_SCAN_0(WAYBILL_DETAIL_SCAN_0(WAYBILL_DETAIL_SCAN_0(WAYBILL_DETAIL_SCAN_0(__VA_ARGS__))))
#define WAYBILL_DETAIL_SCAN_0(...) __VA_ARGS__
