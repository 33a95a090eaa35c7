// Members that have no address. Each gets a type of its own, which converts the whole object to the member's value.
#pragma once

#include <type_traits>

#include <waybill/reflect/detail/containers.hpp>

namespace waybill::detail {

WAYBILL_API bool refuse_as_too_wide(Visit refuse, void* state);

constexpr bool is_named_as_boolean(const char* name) { return name[0] == 'b' && name[1] >= 'A' && name[1] <= 'Z'; }

/// `Accessor()(object)` gives the member, and `Accessor()(object, value)` sets it first.
template <class Class, class Member, bool NamedAsBoolean, class Accessor>
inline constexpr ConverterOperations bit_field_operations{
    [](const Type&, const void* object, Visit use, void* state) {
      const Member value = Accessor()(as<const Class>(object));
      return use(state, nullptr, &value);
    },
    [](const Type&, void* value, void* object, bool /*fresh*/, Visit refuse, void* state) {
      const Member before = Accessor()(as<const Class>(object));
      if (Accessor()(as<Class>(object), as<Member>(value)) == as<Member>(value)) return true;
      Accessor()(as<Class>(object), before);
      return refuse_as_too_wide(refuse, state);
    },
    nullptr, Subject::bit_field, NamedAsBoolean};

template <class Class, class Member, bool NamedAsBoolean, class Accessor>
inline constinit const Type bit_field_type{
    {.form = Form::converted,
     .size = sizeof(Member),
     .element = &type_for<Member>,
     .operations = &bit_field_operations<Class, Member, NamedAsBoolean, Accessor>}};

template <class Class, class Member, bool NamedAsBoolean, class Accessor>
void add_bit_field(ClassSketch& sketch, const char* name, Accessor /*accessor*/) {
  constexpr bool is_number = (std::is_integral_v<Member> || std::is_enum_v<Member>) && !std::is_const_v<Member>;
  static_assert(is_number || !is_supported<Member>(),
                "Waybill cannot reach a static member, a const bit-field or a member of a virtual base: leave it out "
                "of this class's list");
  if constexpr (is_number)
    add_member(sketch, name, &bit_field_type<Class, std::remove_cv_t<Member>, NamedAsBoolean, Accessor>, 0);
}

}  // namespace waybill::detail
