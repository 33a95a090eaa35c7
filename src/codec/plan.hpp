// A class's fields as the steps that the writer and the reader take, made on first use.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include <waybill/codec/options.hpp>

#include "codec/spellings.hpp"
#include "codec/stencil.hpp"
#include "reflect/info.hpp"

namespace waybill::codec {

using detail::ClassInfo;
using detail::FieldInfo;
using detail::Form;
using detail::form_of;
using detail::operations_of;
using detail::Reference;
using detail::table_of;

/// Which keys a class has in one place of one dialect.
enum class Casing : std::uint8_t { standard, unreal_object, unreal_struct };

struct Version {
  /// `$version` for the class itself, and `$version:Base` for a base.
  std::string key;
  const ClassInfo* owner;
};

struct Plan {
  const Type* type = nullptr;
  const ClassInfo* info = nullptr;
  std::vector<Step> steps;
  /// In the default plan only.
  Stencil stencil;
  /// Whether it has a stencil, and neither a subclass nor an option of the class can change its envelope.
  bool stands_alone = false;
  /// Whether the steps are all there is to writing a body, or to reading one.
  bool writes_plainly = false;
  bool reads_plainly = false;
  /// Whether, besides, an object that starts as the first step does can only be a body.
  bool starts_plainly = false;
  bool polymorphic = false;
  bool has_hooks = false;
  /// Whether some field is not written until it has a value.
  bool omits = false;
  /// If so, what each field holds in a new object, once the writer has needed to know.
  enum class Default : std::uint8_t { unknown, empty, given };
  mutable std::vector<std::atomic<Default>> defaults;
  /// How many of the keys `Type` and `Body` name a field.
  int envelope_keys = 0;
  /// `{"Type":"Name","Body":`
  std::string envelope;
  /// Bases first.
  std::vector<Version> versions;
  std::vector<std::uint32_t> required;
  std::optional<Error> problem;

  /// For reading, in the default plan only: the step of each field, and the keys that documents have used.
  std::vector<const Step*> step_of_field;
  std::unique_ptr<Spellings> spellings;
};

const Plan& build_plan(const Type& type, Naming naming, Casing casing);

inline std::size_t plan_slot(Naming naming, Casing casing) noexcept {
  return static_cast<std::size_t>(naming) + (4 * static_cast<std::size_t>(casing));
}

/// The default plan, if the type is a class that has been written or read before.
inline const Plan* known_plan(const Type& type) noexcept {
  return static_cast<const Plan*>(detail::state_of(type).plan.load(std::memory_order_acquire));
}

inline const Plan& plan_of(const Type& type) {
  const Plan* plan = known_plan(type);
  return plan != nullptr ? *plan : build_plan(type, Naming::declared, Casing::standard);
}

inline const Plan& plan_of(const Type& type, Naming naming, Casing casing) {
  const void* plan = detail::info_of(type).plans[plan_slot(naming, casing)].load(std::memory_order_acquire);
  return plan != nullptr ? *static_cast<const Plan*>(plan) : build_plan(type, naming, casing);
}

/// Whether a value of this type can hold a pointer, at any depth.
bool reaches_pointer(const Type& type);

}  // namespace waybill::codec
