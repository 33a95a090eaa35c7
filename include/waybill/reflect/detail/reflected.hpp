// Finds a class's bases and members through C++26 reflection, where the compiler has it.
#pragma once

#include <cstddef>
#include <utility>

#include <waybill/reflect/detail/bases.hpp>
#include <waybill/reflect/detail/bit_fields.hpp>
#include <waybill/reflect/detail/member_names.hpp>
#include <waybill/reflect/detail/preprocessor.hpp>

namespace waybill::detail {

// clang-format off
#if defined(WAYBILL_DETAIL_REFLECTION)

template <class T, std::meta::info Member>
void add_reflected_member(ClassSketch& sketch) {
  static_assert(has_identifier(Member), "Waybill cannot tell which member of an anonymous union is in use: list "
                                        "the members with WAYBILL_CLASS");
  if constexpr (has_identifier(Member)) {
    using MemberType = [:std::meta::type_of(Member):];
    constexpr const char* name = std::define_static_string(identifier_of(Member));
    if constexpr (is_among(Access::skipped<T>(), name)) {
      return;
    } else if constexpr (!is_supported<MemberType>()) {
      cannot_handle_member<T, Named<identifier_of(Member).size()>(name), MemberType>();
    } else if constexpr (is_bit_field(Member)) {
      WAYBILL_DETAIL_QUIETLY(add_bit_field<T, MemberType, is_named_as_boolean(name)>(sketch, name, [](auto& self, auto... value) {
        return ((self.[:Member:] = value), ..., MemberType(self.[:Member:]));
      });)
    } else {
      constexpr auto offset = static_cast<std::size_t>(std::meta::offset_of(Member).bytes);
      add_member(sketch, name, type_if_supported<MemberType>(), offset);
    }
  }
}

template <class T, std::meta::info Base>
void* to_reflected_base(void* object) {
  return __builtin_addressof(static_cast<T*>(object)->[:Base:]);
}

template <class T, std::meta::info... Bases>
void add_reflected_bases(ClassSketch& sketch) {
  take_hooks<T, typename[:std::meta::type_of(Bases):]...>(sketch);
  (add_base_if_described<typename[:std::meta::type_of(Bases):]>(sketch, &to_reflected_base<T, Bases>, is_virtual(Bases)), ...);
}

struct ReflectedList {
  template <class T>
  void operator()(ClassSketch& sketch, T* /*unused*/) const {
    constexpr auto all = std::meta::access_context::unchecked();
    static constexpr auto bases = std::define_static_array(std::meta::bases_of(^^T, all));
    static constexpr auto members = std::define_static_array(std::meta::nonstatic_data_members_of(^^T, all));
    [&]<std::size_t... B, std::size_t... M>(std::index_sequence<B...>, std::index_sequence<M...>) {
      add_reflected_bases<T, bases[B]...>(sketch);
      (add_reflected_member<T, members[M]>(sketch), ...);
    }(std::make_index_sequence<bases.size()>(), std::make_index_sequence<members.size()>());
  }
};

#else

struct ReflectedList {
  template <class T>
  void operator()(ClassSketch& /*sketch*/, T* /*unused*/) const {
    static_assert(sizeof(T) == 0, "Waybill needs this class's bases and members, since the compiler has no C++26 "
                                  "reflection: WAYBILL_CLASS(Class, (bases...), members...)");
  }
};

#endif
// clang-format on

}  // namespace waybill::detail
