// Schemas that have been read and found well formed, with their references resolved and their patterns compiled. Their
// parts are known by their addresses, from which their files, lines and paths are worked out when they are reported.
#pragma once

#include <deque>
#include <memory>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include <waybill/core/buffer.hpp>
#include <waybill/reflect/type.hpp>

#include "core/hash.hpp"
#include "schema/keywords.hpp"
#include "schema/validate/pattern.hpp"

namespace waybill::schema {

template <class T>
using ByName = std::unordered_map<std::string_view, T, InputHash>;

/// The same for equal values.
std::size_t hash_of_value(const Value& value);

/// A `Survey` fills it in.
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

    explicit operator bool() const noexcept { return node != nullptr || type != nullptr; }
  };

  /// Without `has_lines`, faults and warnings give only paths.
  Document(bool has_lines, std::size_t max_depth) : has_lines_(has_lines), max_depth_(max_depth) {}
  Document(const Document&) = delete;
  Document& operator=(const Document&) = delete;

  /// The schemas that were given, as against those that they refer to.
  [[nodiscard]] const std::vector<const Value*>& roots() const noexcept { return roots_; }
  [[nodiscard]] const Value& root() const noexcept { return *roots_.front(); }
  [[nodiscard]] std::size_t max_depth() const noexcept { return max_depth_; }
  /// Every schema in it that is an object.
  [[nodiscard]] const std::vector<const Value*>& nodes() const noexcept { return nodes_; }
  [[nodiscard]] const std::vector<Definition>& definitions() const noexcept { return definitions_; }
  /// What the node's `$ref` points to, or what a string in a discriminator's `mapping` does.
  [[nodiscard]] Target target_of(const Value& node) const;
  /// Whether `value` is among the `choices` of an `enum`.
  [[nodiscard]] bool lists(const Value& choices, const Value& value) const;
  /// Null for one that is not enforced.
  [[nodiscard]] const Pattern* pattern(std::string_view text) const;
  /// Whether an object of this schema keeps the keys that the schema says nothing of.
  [[nodiscard]] bool keeps_unknown_keys(const Value& node) const { return keeping_.contains(&node); }

  /// `at` is any value in the schema. Only its first warning is kept.
  void warn(const Value& at, std::string reason);
  /// The texts that were given must last while these two are called.
  [[nodiscard]] Error fault(const Value& at, std::string reason, ErrorCode code = ErrorCode::schema) const;
  [[nodiscard]] std::vector<Error> warnings() const;

 private:
  friend class Survey;
  using Notes = std::unordered_map<const Value*, std::string>;

  struct File {
    std::string source;
    std::string_view text{};
    /// The text of one that a reference led to.
    Buffer contents{};
    Value root{};
    bool repeats_keys = false;
  };

  Result<void> parse(File& file) const;
  /// Takes the notes that are about this file, or with `all` every one.
  void place(const File& file, Notes& notes, bool all, bool with_repeats, std::vector<Error>& errors) const;
  [[nodiscard]] std::vector<Error> placed(Notes notes, bool with_repeats) const;

  bool has_lines_;
  std::size_t max_depth_;
  std::deque<File> files_;
  std::vector<const Value*> roots_;
  Notes warnings_;

  std::vector<const Value*> nodes_;
  std::vector<Definition> definitions_;
  std::unordered_map<const Value*, Target> targets_;
  std::unordered_map<const Value*, std::unordered_multimap<std::size_t, const Value*>> long_enums_;
  ByName<Result<std::unique_ptr<const Pattern>>> patterns_;
  std::unordered_set<const Value*> keeping_;
};

}  // namespace waybill::schema
