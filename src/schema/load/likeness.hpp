// Finds schemas that say the same, so that one class or enum can stand for them all.
#pragma once

#include <set>

#include "schema/document.hpp"

namespace waybill::schema {

class Likeness {
 public:
  using Names = std::unordered_map<const Value*, std::string_view>;

  /// `names` are those of the definitions.
  Likeness(const Document& document, const Names& names) : document_(&document), names_(&names) {}

  /// The first schema that was given here with the same name or title, and the same meaning but for its `default`.
  /// That may be `node` itself.
  const Value& first_like(const Value& node);

 private:
  using Pair = std::pair<const Value*, const Value*>;

  [[nodiscard]] std::string_view label_of(const Value& node) const;
  std::size_t hash_of(const Value& node);
  bool alike(const Value& a, const Value& b);
  /// Adds the pairs of inner schemas that must be alike too.
  [[nodiscard]] bool keywords_agree(const Value& a, const Value& b, std::vector<Pair>& waiting) const;

  const Document* document_;
  const Names* names_;
  std::unordered_map<const Value*, std::size_t> hashes_;
  std::unordered_map<std::size_t, std::vector<const Value*>> firsts_;
  std::set<Pair> known_alike_;
};

}  // namespace waybill::schema
