// Makes run-time types from a model. Nothing outside sees them until they are registered.
#pragma once

#include <waybill/reflect/registry.hpp>

#include "schema/load/model.hpp"

namespace waybill::schema {

/// All that one schema adds to a registry.
struct Definitions {
  detail::RuntimeTypes types;
  /// Where the classes that defaults name are found.
  const Registry* registry = nullptr;

  /// While defaults are tried, this counts how many are read to make one object, and how deeply.
  struct Trial {
    std::size_t reads = 0;
    std::size_t depth = 0;
    bool endless = false;
  };
  std::optional<Trial> trial;
};

/// Gives each shape its type, and each new class its layout. `home` is the registry that they are meant for.
Result<void> define_types(Model& model, Definitions& definitions, const detail::RegistryState& home);

/// Gives the classes their defaults. One that cannot be read is dropped from the model, with a warning.
Result<void> define_defaults(Model& model, Definitions& definitions);

/// The position, among the fields of `type`, of the one that `member` speaks of. `NameIndex::none` if there is none.
std::uint32_t field_for(const Type& type, const Member& member);

}  // namespace waybill::schema
