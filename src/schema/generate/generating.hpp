// Writes a C++ header from a model that has been loaded.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <unordered_set>

#include "schema/load/model.hpp"
#include "schema/naming.hpp"

namespace waybill::schema {

/// `name_space` may be empty. What the header cannot enforce is added to the warnings of the model's document.
Result<std::string> generate_header(Model& model, std::string_view source, std::string_view name_space);

/// How many names a macro such as `WAYBILL_CLASS` takes.
inline constexpr std::size_t most_listed = 340;

class Generating {
 public:
  Generating(Model& model, std::string_view name_space);

  Result<std::string> header(std::string_view source);

 private:
  struct EnumNames {
    std::string name;
    std::vector<std::string> enumerators{};
    /// Whether some enumerator is not spelled as in JSON, so that a `Converter` must tell.
    bool converted = false;
  };

  // cpp_header.cpp
  std::string enum_text(const Enum& described);
  std::string converter_text(const Enum& described);
  std::string aliases_text();
  [[nodiscard]] std::string in_namespace(const std::string& text) const;

  // cpp_classes.cpp
  void name_members(const Class& owner);
  std::string class_text(const Class& owner);
  std::string member_text(const Member& member);
  std::string constructor_text(const Class& owner);
  std::string options_text(const Class& owner);

  // cpp_types.cpp
  /// Qualified if a member of the class that is being written would hide it.
  [[nodiscard]] std::string visible(const std::string& name) const;
  std::string name_of(const Class& owner);
  std::string type_of_member(const Member& member);
  std::string type_text(const Shape& shape);
  std::string spell(const Shape& shape);
  std::string standard(std::string_view header, std::string_view name, const Shape& shape);
  /// An expression of the type, or a list in braces.
  std::string initialiser(const Shape& shape, const Value& value);
  std::optional<std::string> literal(const Shape& shape, const Value& value);
  std::optional<std::string> list_literal(const Shape& shape, const Value& value);
  std::optional<std::string> object_literal(const Shape& shape, const Value& value);
  void report_unenforced(const std::vector<Rule>& rules);

  Model* model_;
  std::string name_space_;
  Names type_names_;
  std::unordered_map<const Class*, std::string> class_names_;
  std::unordered_map<const Enum*, EnumNames> enum_names_;
  std::unordered_map<const Member*, std::string> member_names_;
  /// The names that the members of the class being written have, inherited ones included.
  Names scope_;
  std::set<std::string_view> includes_;
  std::unordered_set<const Class*> declared_;
  /// The classes that derive from `Polymorphic`.
  std::unordered_set<const Class*> virtual_;
  std::string forward_declarations_;
  std::size_t parts_left_ = 0;
  bool uses_unreal_types_ = false;
};

/// Whether the member is a `std::optional` or pointer that is left out while it is empty.
bool is_omitted(const Member& member);
/// `opening`, the items with commas, and `closing`, broken into lines where that is too long for one.
std::string wrapped(std::string opening, const std::vector<std::string>& items, std::string_view closing);

}  // namespace waybill::schema
