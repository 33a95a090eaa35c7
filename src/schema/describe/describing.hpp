// Writes the schema of a type. Classes, enums and pointers go under $defs. What JSON Schema cannot say of them goes in
// keywords that start with x-, which validators pass over and loading takes up.
#pragma once

#include <map>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "reflect/family.hpp"
#include "schema/keywords.hpp"
#include "schema/naming.hpp"

namespace waybill::schema {

class Describing {
 public:
  /// Of types that share a name, the first in `favoured` keeps it, or else the first that is reached.
  Describing(detail::RegistryState& registry, const std::vector<const Type*>& favoured);

  Value document_for(const Type& root);
  /// The types under $defs.
  [[nodiscard]] const std::vector<const Type*>& defined() const noexcept { return defined_; }
  [[nodiscard]] bool renamed_any() const noexcept { return renamed_any_; }

 private:
  // describe_types.cpp
  const Type& one_copy_of(const Type& type);
  const std::string& name_of(const Type& type);
  /// A `$ref`, whose definition follows later.
  Value refer_to(const Type& type);
  /// The schema where the type is used.
  Value use(const Type& type);
  Value definition(const Type& type);
  Value of_list(const Type& type);
  Value of_map(const Type& type);
  Value of_tuple(const Type& type);
  Value of_variant(const Type& type);
  Value of_optional(const Type& type);
  Value of_plain_pointer(const Type& type);

  // describe_classes.cpp
  Value of_class(const Type& type);
  Value of_field(const detail::FieldInfo& field, bool has_default);
  /// An object at the top level or behind a pointer. `declared` is null for any class.
  Value of_object(const Type* declared, bool takes_descendants, std::string_view ownership);
  Value of_class_pointer(const Type& type);
  /// An object of exactly this class, which has a tag.
  Value tagged(const Type& type);
  /// What only the whole document can tell: which classes are bases.
  void complete_hierarchies(Value& definitions);
  Value envelope_of(const Type& type) { return envelope_schema(type.name(), refer_to(type)); }
  /// By the name of each field that has one.
  const Value& defaults_of(const Type& type);

  detail::RegistryState* registry_;
  Names names_;
  bool renamed_any_ = false;
  std::unordered_map<const Type*, std::string> name_by_type_;
  /// One of the copies that shared libraries have of each class.
  std::unordered_map<std::uint64_t, const Type*> class_by_identity_;
  std::map<std::pair<const Type*, std::string>, const Type*> pointers_;
  std::unordered_set<const Type*> referred_;
  std::vector<const Type*> defined_;
  /// The converted types that are being described.
  std::unordered_set<const Type*> open_;
  std::unordered_map<const Type*, Value> defaults_;
};

}  // namespace waybill::schema
