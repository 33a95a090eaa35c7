// Tests values against the keywords that their types do not enforce by themselves.
#pragma once

#include <memory>
#include <span>

#include "reflect/runtime.hpp"
#include "schema/document.hpp"

namespace waybill::schema {

/// Values that stand in for others, which have been tested already. They fit any schema but `false`.
using Trusted = std::unordered_set<const Value*>;

/// An error if the value breaks one of the rules. A keyword that is not enforced never causes one, even under `not`.
Result<void> validate(const Document& document, std::span<const Rule> rules, const Value& value);
Result<void> validate(const Document& document, const Value& node, const Value& value,
                      const Trusted* trusted = nullptr);

/// Negative, zero or positive, as for two numbers.
int compare_numbers(const Value& a, const Value& b);

/// The rules as a test of a value in memory, which is taken as it would be written.
std::shared_ptr<const detail::Check> make_check(std::shared_ptr<const Document> document, std::vector<Rule> rules);

/// What a class checks once an object has been read.
struct ClassRules {
  /// What a descendant adds to a base's field.
  std::vector<std::pair<const detail::FieldInfo*, std::shared_ptr<const detail::Check>>> narrowed{};
  /// The class's schema, if the object is to be tested against all of it.
  const Value* whole = nullptr;
  /// The fields whose values that needs. Of the others it sees only the keys.
  std::unordered_set<const detail::FieldInfo*> examined{};
  /// The class's own rules among those that call for it.
  std::vector<Rule> rules{};
};

std::shared_ptr<const detail::Check> make_class_check(std::shared_ptr<const Document> document, ClassRules rules);

}  // namespace waybill::schema
