// Which of a schema's classes become UCLASSes and which USTRUCTs, in what order, and under what names.
#pragma once

#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "schema/load/model.hpp"

namespace waybill::schema {

/// All that keeps a schema from becoming a header.
class Refusals {
 public:
  explicit Refusals(const Document& document) : document_(&document) {}

  /// Only the first for each place counts, and only the first 20 places.
  void add(const Value& at, std::string reason);
  [[nodiscard]] const std::vector<Error>& errors() const noexcept { return errors_; }

 private:
  const Document* document_;
  std::set<const Value*> places_;
  std::vector<Error> errors_;
};

struct UnrealEnum {
  enum class Form : std::uint8_t {
    enumeration,
    /// Its names cannot be enumerators, so a property is an FString.
    string,
    /// JSON has its numbers, so a property is an integer.
    integer,
    /// A property is an integer, and the enum names its bits.
    bit_mask,
  };

  Form form = Form::enumeration;
  std::string name{};
  std::vector<detail::EnumInfo::Entry> entries{};
};

struct UnrealPlan {
  /// Each after those that it needs. A class may be in both.
  std::vector<const Class*> structs;
  std::vector<const Class*> objects;
  /// With their prefixes.
  std::map<const Class*, std::string> struct_names;
  std::map<const Class*, std::string> object_names;
  std::map<const Enum*, UnrealEnum> enums;
  /// The objects that properties point to, with their descendants.
  std::set<const Class*> instanced;
  /// Those that a property holds in an envelope, although their class asks for none.
  std::set<const Class*> enveloped;
  std::set<std::string, std::less<>> type_names;
};

UnrealPlan plan_for_unreal(const Model& model, std::span<const Class* const> messages, Refusals& refusals);

/// Without the checks around it.
const Shape& unchecked(const Shape& shape);
/// The member's shape, without the optional that only lets its key be absent.
const Shape& value_shape_of(const Member& member);
/// Whether Unreal holds it as a pointer to an object. Then `target` is its class, or null for any.
bool is_object_pointer(const Shape& shape, const Class*& target);

/// Whether Unreal Header Tool and the compiler take it as the name of a property or an enumerator.
bool is_unreal_identifier(std::string_view name);

}  // namespace waybill::schema
