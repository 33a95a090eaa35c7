// Only a class's own copy constructor can copy the members that it does not list, and nothing is quicker. But a
// container claims to be copyable whatever it holds, so naming that constructor may fail to compile. It is therefore
// used where it surely compiles, where the class asks for it, and where a program that calls Object::as shows nothing
// against it.
#pragma once

#include <new>
#include <type_traits>

#include <waybill/reflect/detail/aggregate.hpp>

namespace waybill::detail {

template <class... Bases, class... Members>
auto listing_of_aggregate(TypeList<Bases...>, MembersAt<Members...>) -> Listing<TypeList<Bases...>, Members...>;

template <class... Bases>
constexpr std::size_t count_of(TypeList<Bases...> /*bases*/) {
  return sizeof...(Bases);
}

/// A `Listing` of the class's bases and members, or `void` if C++26 reflection finds them.
template <class T>
constexpr auto listing_of() {
  if constexpr (requires { Extern<T>::list(); }) {
    return std::type_identity<decltype(Extern<T>::list()(std::declval<ClassSketch&>(), static_cast<T*>(nullptr)))>();
  } else if constexpr (Access::has_list<T>()) {
    return Access::listing<T>();
  } else if constexpr (is_reflected<T>) {
    return std::type_identity<void>();
  } else {
    constexpr auto bases = bases_of<T>(std::index_sequence<>());
    constexpr std::size_t count =
        elements_in<T>() != uncounted && elements_in<T>() > count_of(bases) ? elements_in<T>() - count_of(bases) : 0;
    return std::type_identity<decltype(listing_of_aggregate(bases, members_of<T, count>))>();
  }
}

template <class T>
using ListingOf = typename decltype(listing_of<T>())::type;

/// The bytes of `T` that are in no listed base or member: padding, or members that are left out.
template <class T, class... Bases, class... Members>
constexpr std::size_t spare_bytes(Listing<TypeList<Bases...>, Members...>* /*listing*/) {
  constexpr bool own_table = std::is_polymorphic_v<T> && !(std::is_polymorphic_v<Bases> || ...);
  constexpr std::size_t listed = ((own_table ? sizeof(void*) : 0) + ... + sizeof(Bases)) + (0 + ... + sizeof(Members));
  return sizeof(T) > listed ? sizeof(T) - listed : 0;
}
template <class T>
constexpr std::size_t spare_bytes(void* /*listing*/) {
  return 0;
}

/// Whether the copy constructor of `T` compiles, as far as its description shows. If `Sure`, no class in it may have
/// room for an unlisted container. `Outer` ends the search in a class that holds its like.
template <bool Sure, class T, class... Outer>
constexpr bool is_copyable();

template <bool Sure, class... Outer, class... Parts>
constexpr bool are_copyable(TypeList<Parts...>* /*parts*/) {
  return (is_copyable<Sure, std::remove_cv_t<std::remove_all_extents_t<Parts>>, Outer...>() && ...);
}
template <bool Sure, class... Outer, class... Bases, class... Members>
constexpr bool are_copyable(Listing<TypeList<Bases...>, Members...>* /*listing*/) {
  return are_copyable<Sure, Outer...>(static_cast<TypeList<Bases..., Members...>*>(nullptr));
}
template <bool Sure, class... Outer>
constexpr bool are_copyable(void* /*listing*/) {
  return false;
}

template <bool Sure, class T, class... Outer>
constexpr bool is_copyable() {
  constexpr Form form = Classified<T>::form;
  if constexpr ((std::is_same_v<T, Outer> || ...) || std::is_scalar_v<T> || std::is_empty_v<T>) {
    return true;
  } else if constexpr (!std::is_abstract_v<T> && !std::is_copy_constructible_v<T>) {
    return false;
  } else if constexpr (std::is_trivially_copyable_v<T> || form == Form::pointer) {
    return true;
  } else if constexpr (form == Form::record) {
    constexpr auto* listing = static_cast<ListingOf<T>*>(nullptr);
    return (!Sure || spare_bytes<T>(listing) < 3 * sizeof(void*)) && are_copyable<Sure, T, Outer...>(listing);
  } else if constexpr (form == Form::converted) {
    return !Sure && is_copyable<Sure, typename ConverterOf<T>::As, T, Outer...>();
  } else if constexpr (form != Form::unsupported) {
    return are_copyable<Sure, Outer...>(static_cast<typename Classified<T>::Parts*>(nullptr));
  } else if constexpr (requires { typename T::allocator_type; }) {
    return !Sure && are_copyable<Sure, Outer...>(static_cast<TypeList<typename T::value_type>*>(nullptr));
  } else {
    return !Sure;
  }
}

#if defined(__GNUC__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-copy"
#endif
template <class T>
WAYBILL_DETAIL_SELDOM void* copy_class(void* where, const void* from) {
  const T& original = *static_cast<const T*>(from);
  return where != nullptr ? ::new (where) T(original) : new T(original);
}
#if defined(__GNUC__)
#pragma GCC diagnostic pop
#endif

/// The copy constructor of a class, if it surely compiles and does more than copy bytes.
template <class T>
constexpr CopyFunction sure_copy() {
  if constexpr (Classified<T>::form == Form::record && std::is_copy_constructible_v<T> &&
                !std::is_trivially_copyable_v<T>) {
    if constexpr (is_copyable<true, T>()) return &copy_class<T>;
  }
  return nullptr;
}

/// Lets a class be copied by its own constructor, while the code of that is loaded.
class WAYBILL_API CopyOffer {
 public:
  /// The last argument only names the offers of the class's parts.
  CopyOffer(const Type* type, CopyFunction copy, std::initializer_list<const CopyOffer*> /*parts*/) noexcept;
  CopyOffer(const CopyOffer&) = delete;
  CopyOffer& operator=(const CopyOffer&) = delete;
  ~CopyOffer();

 private:
  const Type* type_;
  CopyFunction copy_;
};

template <class... Parts>
CopyOffer offer_with(const Type* type, CopyFunction copy, TypeList<Parts...>* /*parts*/) noexcept {
  return {type, copy, {&CopyOffers<std::remove_cv_t<Parts>>::offer...}};
}
template <class Bases, class... Members>
CopyOffer offer_with(const Type* type, CopyFunction copy, Listing<Bases, Members...>* /*listing*/) noexcept {
  return offer_with(type, copy, static_cast<TypeList<Members...>*>(nullptr));
}

/// The copy constructor of `T` names those of its members, so to offer theirs too risks nothing more.
template <class T>
CopyOffer make_copy_offer() noexcept {
  constexpr Form form = Classified<T>::form;
  if constexpr (form == Form::record && std::is_copy_constructible_v<T> && !std::is_trivially_copyable_v<T>) {
    if constexpr (is_copyable<false, T>()) {
      return offer_with(&type_for<T>, &copy_class<T>, static_cast<ListingOf<T>*>(nullptr));
    } else {
      return {nullptr, nullptr, {}};
    }
  } else if constexpr (form >= Form::optional && form < Form::pointer) {
    return offer_with(nullptr, nullptr, static_cast<typename Classified<T>::Parts*>(nullptr));
  } else {
    return {nullptr, nullptr, {}};
  }
}

template <class T>
const CopyOffer CopyOffers<T>::offer = make_copy_offer<T>();

}  // namespace waybill::detail
