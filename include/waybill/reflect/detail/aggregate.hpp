// Finds the members of an aggregate, with their names, and needs nothing from its author.
#pragma once

#include <cstddef>
#include <string_view>
#include <type_traits>
#include <utility>

#include <waybill/reflect/detail/bindings.hpp>
#include <waybill/reflect/detail/classify.hpp>

namespace waybill::detail {

struct Anything {
  template <class T>
  operator T() const;
};

template <class T, std::size_t Low = 0, std::size_t High = most_bound>
constexpr std::size_t count_elements() {
  constexpr std::size_t middle = Low < 16 && High > 16 ? 16 : (Low + High + 1) / 2;
  if constexpr (Low == High) {
    return Low;
  } else if constexpr (Binding<middle>::template fits<T>) {
    return count_elements<T, middle, High>();
  } else {
    return count_elements<T, Low, middle - 1>();
  }
}

// An aggregate's bases are its first elements. Trying to convert an AnyBase to one records which class it is, by
// defining a friend function that returns it.
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wnon-template-friend"
#endif
template <class T, std::size_t Index>
struct BaseSlot {
  friend constexpr auto base_in(BaseSlot);
};
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic pop
#endif

template <class T, std::size_t Index, class Base>
struct BaseRecord {
  friend constexpr auto base_in(BaseSlot<T, Index> /*slot*/) { return std::type_identity<Base>(); }
};

template <class T, std::size_t Index>
struct AnyBase {
  template <class Base>
    requires(std::is_base_of_v<Base, T> && !std::is_same_v<Base, T> && sizeof(BaseRecord<T, Index, Base>) != 0)
  operator Base() const;
};

template <class T, std::size_t... Found>
constexpr auto bases_of(std::index_sequence<Found...> /*found*/) {
  if constexpr (requires { T{AnyBase<T, Found>()..., AnyBase<T, sizeof...(Found)>()}; }) {
    return bases_of<T>(std::make_index_sequence<sizeof...(Found) + 1>());
  } else {
    return TypeList<typename decltype(base_in(BaseSlot<T, Found>()))::type...>();
  }
}

/// Room for a `T` that is never constructed. The addresses of its members give their names and offsets.
template <class T>
union Blank {
  constexpr Blank() : unused() {}
  constexpr ~Blank() {}  // NOLINT(modernize-use-equals-default): that would be deleted.
  char unused;
  T value;
};

template <class T>
inline constinit Blank<T> blank;

struct Address {
  const void* at;
};

template <class... Members>
struct MembersAt {
  Address addresses[sizeof...(Members) + 1];
};

struct TakeAddresses {
  template <class... Members>
  constexpr MembersAt<Members...> operator()(Members&... members) const {
    return {{{__builtin_addressof(members)}...}};
  }
};

template <class T, std::size_t Count>
inline constexpr auto members_of = Binding<Count>::bind(blank<T>.value, TakeAddresses());

template <Address Member>
constexpr const char* member_spelling() {
  return WAYBILL_DETAIL_SIGNATURE;
}

constexpr bool is_name_byte(char c) noexcept {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' || (c & 0x80) != 0;
}

/// The name of the member or enumerator that a compiler's signature ends with.
constexpr std::string_view last_identifier(std::string_view text) noexcept {
  if (text.ends_with("(void)")) text.remove_suffix(6);
  while (!text.empty() && !is_name_byte(text.back())) text.remove_suffix(1);
  std::size_t start = text.size();
  while (start > 0 && is_name_byte(text[start - 1])) --start;
  return text.substr(start);
}

template <class T, Address Member>
constexpr bool is_skipped() {
  for (std::string_view list = Access::skipped<T>(); !list.empty();) {
    const std::string_view first = list.substr(0, list.find(','));
    if (last_identifier(first) == last_identifier(member_spelling<Member>())) return true;
    list.remove_prefix(first.size() < list.size() ? first.size() + 1 : first.size());
  }
  return false;
}

/// A name as a template argument, so that the compiler prints it.
template <std::size_t Size>
struct Named {
  char name[Size + 1] = {};
};

template <class Class, Named Member, class MemberType>
void cannot_handle_member() {
  static_assert(is_supported<MemberType>(),
                "Waybill cannot handle the member named above: name it in WAYBILL_SKIP, or " WAYBILL_DETAIL_REMEDY
                " for its type");
}

template <class T, class Member, Address At>
constexpr const Type* member_type() {
  if constexpr (is_skipped<T, At>()) {
    return nullptr;
  } else if constexpr (is_supported<Member>()) {
    return &type_for<Member>;
  } else {
    constexpr std::string_view name = last_identifier(member_spelling<At>());
    constexpr auto named = [name] {
      Named<name.size()> copy;
      name.copy(copy.name, name.size());
      return copy;
    }();
    cannot_handle_member<T, named, Member>();
    return nullptr;
  }
}

template <class T, class... Members, std::size_t... Index>
void add_aggregate_members(ClassSketch& sketch, const MembersAt<Members...>& members,
                           std::index_sequence<Index...> /*indices*/) {
  constexpr auto& at = members_of<T, sizeof...(Members)>.addresses;
  const char* start = reinterpret_cast<const char*>(&blank<T>);
  add_members(sketch, {{member_spelling<at[Index]>(), member_type<T, Members, at[Index]>(),
                        static_cast<std::size_t>(static_cast<const char*>(members.addresses[Index].at) - start)}...});
}

struct KeyHookDecoy {
  int waybill_key;
};
template <class T>
struct WithDecoy : T, KeyHookDecoy {};

/// A member of that name, even a private one, makes the decoy ambiguous.
template <class T>
constexpr bool hides_key_hook() {
  if constexpr (std::is_final_v<T> || Access::has_key_hook<T>()) {
    return false;
  } else {
    return !requires { &WithDecoy<T>::waybill_key; };
  }
}

template <class T, class... Bases>
void describe_aggregate(ClassSketch& sketch, TypeList<Bases...> bases) {
  constexpr std::size_t elements = count_elements<T>();
  constexpr bool counted = Binding<elements>::template fits<T> && !Binding<elements>::template fits<T, Anything>;
  constexpr std::size_t count = counted ? elements - sizeof...(Bases) : 0;
  constexpr bool bindable = count == 0 || (std::is_empty_v<Bases> && ...);
  static_assert(counted,
                "Waybill cannot find the members of this aggregate, because one has no default constructor or there "
                "are more than 256: list them with WAYBILL_CLASS");
  static_assert(bindable,
                "Waybill cannot find the members of an aggregate whose base has members too: list them with "
                "WAYBILL_CLASS(Derived, (Base), members...)");
  static_assert(!hides_key_hook<T>(),
                "Waybill cannot call this class's waybill_key: make it a public static std::string(std::string_view), "
                "or describe the class with WAYBILL_CLASS");
  if constexpr (count == 0 || (is_supported<Bases>() && ...)) Access::add_bases<T>(sketch, bases);
  if constexpr (bindable && count > 0) {
    add_aggregate_members<T>(sketch, members_of<T, count>, std::make_index_sequence<count>());
  }
}

}  // namespace waybill::detail
