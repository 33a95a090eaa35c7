// Finds the classes and types in a schema. Whatever has no better type is a `Value` that is checked against its schema.
#pragma once

#include <bitset>
#include <unordered_set>

#include "schema/load/likeness.hpp"
#include "schema/load/model.hpp"
#include "schema/naming.hpp"

namespace waybill::schema {

/// The keywords that a shape enforces by itself.
class Consumed {
 public:
  template <class... Words>
  void add(Words... words) {
    (bits_.set(static_cast<std::size_t>(words)), ...);
  }
  [[nodiscard]] bool has(Word word) const { return bits_.test(static_cast<std::size_t>(word)); }

 private:
  std::bitset<64> bits_;
};

class Reading {
 public:
  Reading(Model& model, const ByName<const Type*>& registered, std::span<const Type* const> compiled)
      : model_(&model), document_(model.document.get()), registered_(&registered), compiled_(compiled) {}

  Result<void> read();

 private:
  // read_classes.cpp
  void name_definitions();
  void read_roots();
  bool is_class(const Value& node);
  bool looks_like_class(const Value& node);
  /// The class that `node` is, or that it only refers to.
  Document::Target class_behind(const Value& node);
  Class& class_for(Document::Target target, std::string_view hint);
  void gather(Class& owner, const Value& node, std::unordered_set<const Value*>& seen, bool may_be_base);
  void mark_ancestors(const Class& base, std::unordered_set<const Value*>& seen);
  void choose_polymorphic(Class& owner);

  // read_tags.cpp
  class Tagging;
  void find_tags();
  void tag_hierarchy(Class& owner);
  void tag_union(const Value& node);
  /// The alternatives of a union, with those of the unions among them. Empty if one comes twice.
  std::vector<const Value*> flattened(const Value& node);

  // read_members.cpp
  void read_members(Class& owner);
  void read_property(Class& owner, std::string_view key, const Value& node);
  Member& member_for(Class& owner, std::string_view key, const Value& node, bool& added);
  void narrow(Class& owner, Member& member, const Value& node, const Value* earlier);
  void choose_fallback(Member& member, const Value& node);
  void drop_defaults_against(Class& owner, std::string_view key, const Value& node);

  // read_shapes.cpp
  Shape& shape_of(const Value& node, std::string_view hint);
  Shape& read_shape(const Value& node, std::string_view hint);
  Shape* read_structure(const Value& node, std::string_view hint, Consumed& consumed, bool& nullable);
  /// For `enum` and `const`.
  Shape* read_listed(const Value& node, std::string_view hint, Consumed& consumed, bool& nullable);
  Shape* read_all_of(const Value& parts, std::string_view hint);
  Shape* read_typed(const Value& node, unsigned types, std::string_view hint, Consumed& consumed);
  Shape& read_one_type(const Value& node, unsigned type, std::string_view hint, Consumed& consumed);
  Shape& read_array(const Value& node, std::string_view hint, Consumed& consumed);
  Shape& class_shape(Class& target, const Value& use);
  Shape& untyped(const Value& node);
  /// Null if the rules are for a class, which no check can wrap.
  Shape* with_rules(Shape& shape, const std::vector<Rule>& rules);
  Shape& compiled(const Type& type) { return model_->add({.type = &type}); }
  Shape& optional(Shape& shape);

  // read_choices.cpp
  Shape* read_pointer(const Value& node, std::string_view hint);
  Shape* read_enum(const Value& node, std::span<const Value* const> choices, std::string_view hint);
  /// Alternatives that are all constants, or all of one simple type.
  Shape* read_constants(const Value& node, std::span<const Value* const> alternatives, std::string_view hint);
  Shape* read_numbered_enum(const Value& node, std::span<const Value* const> alternatives, std::string_view hint);
  /// An enum of an equal schema is used again.
  const Enum& enum_for(Enum described, std::string_view hint);
  Shape& add_enum(Enum described, std::string_view hint) {
    return model_->add({.kind = Shape::Kind::enumeration, .enumeration = &enum_for(std::move(described), hint)});
  }
  Shape* read_open_enum(const Value& node, std::string_view hint);
  Shape* read_union(const Value& node, const Value& alternatives, std::string_view hint, bool& nullable);
  /// `exact` is for those of a C++ variant, and `tagged` for classes that their tags tell apart.
  Shape* read_variant(std::span<const Value* const> alternatives, std::string_view hint, bool exact, bool tagged);
  /// The name of the class that `node` is the envelope of, or nothing.
  static std::string_view enveloped_name(const Value& node);
  Class* enveloped_class(const Value& node);
  /// What `node` only refers to, at any remove.
  const Value& meaning_of(const Value& node);

  void fail(const Value& at, std::string reason, ErrorCode code = ErrorCode::schema) {
    if (!fault_) fault_ = document_->fault(at, std::move(reason), code);
  }

  Model* model_;
  Document* document_;
  const ByName<const Type*>* registered_;
  std::span<const Type* const> compiled_;
  std::optional<Error> fault_;

  Likeness::Names names_;
  Likeness likeness_{*document_, names_};
  std::unordered_map<const Value*, const Enum*> enums_;
  /// By the `oneOf` or `anyOf`, its flattened alternatives.
  std::unordered_map<const Value*, std::vector<const Value*>> tagged_unions_;
  ByName<Class*> named_classes_;
  std::unordered_map<const Value*, bool> is_class_;
  /// By node, or by type for one that the schema only refers to.
  std::unordered_map<const void*, Class*> classes_;
  /// Null while it is being read.
  std::unordered_map<const Value*, Shape*> shapes_;
  std::size_t depth_ = 0;
};

/// The narrowest integer type that the schema asks for.
const Type& integer_type_for(const Value& node, Consumed& consumed);

}  // namespace waybill::schema
