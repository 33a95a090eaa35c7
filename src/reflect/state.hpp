// The registries' insides, and the one lock under which anything about types is built or changed.
#pragma once

#include <map>
#include <mutex>
#include <unordered_map>

#include <waybill/reflect/registry.hpp>

#include "reflect/info.hpp"

namespace waybill::detail {

struct RegistryState {
  /// Null for the global registry.
  const Registry* registry = nullptr;
  std::vector<const Type*> classes;
  /// Changes whenever `classes` does.
  std::atomic<std::uint64_t> stamp{0};
  /// By the identity of their base, or 0 for all classes. Outdated ones stay, since a reader may still hold one.
  std::unordered_map<std::uint64_t, std::vector<std::unique_ptr<Family>>> families;
  /// Run-time types that this registry owns.
  std::vector<std::shared_ptr<void>> owned;

  RegistryState();
  ~RegistryState();

  static RegistryState& of(const Registry& registry) noexcept { return *registry.state_; }
  /// The global registry's for null.
  static RegistryState& of(const Registry* registry) {
    return of(registry != nullptr ? *registry : Registry::global());
  }
  static Registry* make_global();

  /// Call these under the lock.
  void add(const Type& type);
  void remove(const Type& type);
};

struct Reflection {
  /// Users' hooks run under it, and may call back.
  std::recursive_mutex lock;
  RegistryState global;
  std::vector<std::shared_ptr<TypeInfo>> infos;

  /// The copies of classes that were spelled alike, one from each module at most.
  struct Namesakes {
    std::uint64_t identity;
    std::map<const void*, const Type*> by_module;
  };
  std::unordered_map<std::string, std::vector<Namesakes>> identities;
  std::uint64_t last_identity = 0;
};

Reflection& reflection();

/// Whether `address` is in the program itself, which is never unloaded.
bool is_in_program(const void* address);

}  // namespace waybill::detail
