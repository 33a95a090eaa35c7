#include "model/keys.hpp"

#include <algorithm>

#include "text/names.hpp"
#include "text/text.hpp"

namespace waybill::model {
namespace {

/// `key` matches a key or an alias of `field` loosely.
std::uint8_t distance_from(const FieldInfo& field, std::string_view key) {
  const std::string_view bare = without_member_suffix(key);
  const std::string folded = fold(bare);
  unsigned least = 5;
  const auto compare = [&](std::string_view own) {
    own = without_member_suffix(own);
    if (fold(own) == folded) least = std::min(least, std::max(spelling_distance(own, bare), bare == key ? 1U : 2U));
  };
  compare(field.key);
  compare(field.unreal_key);
  std::ranges::for_each(field.aliases, compare);
  return static_cast<std::uint8_t>(Meaning::alias + least);
}

}  // namespace

Role role_of(std::string_view key) noexcept {
  if (key == "$type" || key == "@type") return Role::type_name;
  if (key.starts_with('$')) {
    if (key == "$id") return Role::id;
    if (key == "$ref") return Role::reference;
    return key == "$version" || key.starts_with("$version:") ? Role::version : Role::unknown;
  }
  if (equal_ignoring_case(key, "Type")) return Role::type;
  if (equal_ignoring_case(key, "Body")) return Role::body;
  if (equal_ignoring_case(key, "_ClassName")) return Role::class_name;
  if (key == "ptr_wrapper") return Role::wrapper;
  return equal_ignoring_case(key, "UberGraphFrame") ? Role::noise : Role::unknown;
}

Meaning meaning_of(const ClassInfo& info, std::string_view key) {
  if (const std::uint32_t field = info.keys.exact(key); field < info.fields.size()) {
    return {Role::field, key == info.fields[field].key ? Meaning::exact : Meaning::alias, field};
  }
  if (!info.tag.empty() && key == info.tag) return {Role::tag};
  const Role role = role_of(key);
  if (role == Role::class_name) return {role};
  std::uint32_t field = info.keys.loose(key);
  if (field == NameIndex::none) field = info.keys.loose(without_member_suffix(key));
  if (field == NameIndex::several) return {Role::ambiguous};
  if (field != NameIndex::none) {
    const std::uint8_t distance = distance_from(info.fields[field], key);
    // MongoDB's "_id" is not "id".
    if (distance < Meaning::alias + 3 || !info.has_open_schema()) return {Role::field, distance, field};
  }
  return {!info.tag.empty() && equal_ignoring_case(key, info.tag) ? Role::tag : role};
}

}  // namespace waybill::model
