// The classes that can stand where one class is declared: itself, and its descendants in a registry.
#pragma once

#include <typeinfo>

#include "reflect/state.hpp"

namespace waybill::detail {

struct Subclass {
  const Type* type;
  const ClassInfo* info;
  /// From this class to the declared one.
  Reach to_base;
  /// Whether a different class of the family has the same name.
  bool contested = false;
};

/// A snapshot, which never changes.
struct Family {
  /// Null for the family of all classes.
  const Type* base = nullptr;
  const RegistryState* registry = nullptr;
  std::uint64_t stamp = 0;
  /// Each class once, the declared one first.
  std::vector<Subclass> members;
  /// Positions in `members`, by name or alias.
  NameIndex names;
  const Subclass* stand_in = nullptr;
  /// The keys that its classes declare as their tags, each once.
  std::vector<std::string_view> tags;

  struct Compiled {
    const std::type_info* rtti = nullptr;
    const Subclass* subclass = nullptr;
    /// Set if `rtti` is that of the class's extension, whose objects know their run-time class.
    const ExtensionOperations* extension = nullptr;
  };
  /// A hash table, by the address of `rtti`.
  std::vector<Compiled> by_rtti;

  /// The class of this name. Unless `exactly`, case, scopes and the decorations of Unreal and .NET are seen through.
  [[nodiscard]] WAYBILL_API Result<const Subclass*> find(std::string_view name, bool exactly = false) const;
  /// The same as a position in `members`, or as one of `NameIndex`'s two other answers. It words no error.
  [[nodiscard]] WAYBILL_API std::uint32_t position_of(std::string_view name, bool exactly = false) const;
  [[nodiscard]] const Compiled* find(const std::type_info& rtti) const noexcept;
  [[nodiscard]] WAYBILL_API Error contest(std::string_view name) const;
};

/// Just these classes, in this order.
WAYBILL_API std::unique_ptr<Family> family_from(const std::vector<const Type*>& classes);

WAYBILL_API const Family& build_family(const Type* base, RegistryState& registry);

inline const Family& family_of(const Type& base, RegistryState& registry) {
  const Family* last = class_info(base).family.load(std::memory_order_acquire);
  const bool current =
      last != nullptr && last->registry == &registry && last->stamp == registry.stamp.load(std::memory_order_acquire);
  return current ? *last : build_family(&base, registry);
}

inline const Family& family_of(const Type* base, RegistryState& registry) {
  return base != nullptr ? family_of(*base, registry) : build_family(nullptr, registry);
}

/// The most derived object of a polymorphic class. Its type is null if that class is not described, or if it cannot
/// be told from another by its name; `why_undescribed` then has the error.
Reference find_most_derived(Reference object);
Error why_undescribed(Reference object);

}  // namespace waybill::detail
