// A schema that has been read and found well formed, with its references resolved. Its parts are known by their
// addresses, from which their lines and paths are worked out when they are reported.
#pragma once

#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include <waybill/reflect/type.hpp>

#include "core/hash.hpp"
#include "schema/keywords.hpp"

namespace waybill::schema {

template <class T>
using ByName = std::unordered_map<std::string_view, T, InputHash>;

/// The same for equal values.
std::size_t hash_of_value(const Value& value);

class Document {
 public:
  struct Definition {
    std::string name;
    const Value* node;
  };
  /// A part of the schema, or a class that was registered before.
  struct Target {
    const Value* node = nullptr;
    const Type* type = nullptr;
  };

  /// `text` must last while faults and warnings are asked for. Without `has_lines`, they give only paths.
  Document(std::string_view text, std::string source, bool has_lines, std::size_t max_depth)
      : text_(text), source_(std::move(source)), has_lines_(has_lines), max_depth_(max_depth) {}
  Document(const Document&) = delete;
  Document& operator=(const Document&) = delete;

  /// A `$ref` that the schema does not satisfy may name one of the `registered` classes.
  Result<void> read(const ByName<const Type*>& registered);

  [[nodiscard]] const Value& root() const noexcept { return root_; }
  [[nodiscard]] std::size_t max_depth() const noexcept { return max_depth_; }
  /// Every schema in it that is an object.
  [[nodiscard]] const std::vector<const Value*>& nodes() const noexcept { return nodes_; }
  [[nodiscard]] const std::vector<Definition>& definitions() const noexcept { return definitions_; }
  /// What the node's `$ref` points to. Both are null if it has none.
  [[nodiscard]] Target target_of(const Value& node) const;
  /// Whether `value` is among the `choices` of an `enum`.
  [[nodiscard]] bool lists(const Value& choices, const Value& value) const;

  /// `at` is any value in the schema. Only its first warning is kept.
  void warn(const Value& at, std::string reason);
  [[nodiscard]] Error fault(const Value& at, std::string reason, ErrorCode code = ErrorCode::schema) const;
  [[nodiscard]] std::vector<Error> warnings() const;

 private:
  using Notes = std::unordered_map<const Value*, std::string>;
  /// The nearest schema with an `$id`, against which references are resolved.
  struct Resource {
    const Value* node;
    std::string_view id;
  };

  // document.cpp
  [[nodiscard]] std::vector<Error> placed(const Notes& notes, bool with_repeats) const;

  // survey.cpp
  Result<void> survey_all(const ByName<const Type*>& registered);
  Result<void> survey(const Value& node, Resource resource);
  Result<void> survey_keyword(const Value& node, std::string_view name, const Value& argument, Resource resource);
  Result<void> survey_each(const Value& schemas, Resource resource, bool defines);
  Resource note_names(const Value& node, Resource resource);
  Result<void> resolve(const Value& node, Resource resource, const ByName<const Type*>& registered);
  /// How long a chain of `$ref` and `allOf` starts at `node`.
  Result<std::size_t> measure_bases(const Value& node, std::size_t depth);

  std::string_view text_;
  std::string source_;
  bool has_lines_;
  std::size_t max_depth_;
  Value root_;
  Notes warnings_;
  bool repeats_keys_ = false;

  std::vector<const Value*> nodes_;
  std::vector<Definition> definitions_;
  std::unordered_map<const Value*, Target> targets_;
  std::unordered_map<const Value*, std::unordered_multimap<std::size_t, const Value*>> long_enums_;

  std::unordered_map<const Value*, Resource> resource_of_;
  std::map<std::string, const Value*, std::less<>> by_id_;
  std::map<std::pair<const Value*, std::string>, const Value*> by_anchor_;
  std::unordered_map<const Value*, std::size_t> chain_lengths_;
};

}  // namespace waybill::schema
