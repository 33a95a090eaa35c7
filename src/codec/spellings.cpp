#include "codec/spellings.hpp"

#include <algorithm>
#include <bit>
#include <memory>

#include "text/names.hpp"
#include "text/text.hpp"

namespace waybill::codec {

Role role_of(std::string_view key) noexcept {
  if (key.starts_with('$')) {
    if (key == "$id") return Role::id;
    if (key == "$ref") return Role::reference;
    return key == "$version" || key.starts_with("$version:") ? Role::version : Role::unknown;
  }
  if (equal_ignoring_case(key, "Type")) return Role::type;
  if (equal_ignoring_case(key, "Body")) return Role::body;
  if (equal_ignoring_case(key, "_ClassName")) return Role::class_name;
  return equal_ignoring_case(key, "UberGraphFrame") ? Role::noise : Role::unknown;
}

Meaning meaning_of(const detail::ClassInfo& info, std::string_view key) {
  if (const std::uint32_t field = info.keys.exact(key); field < info.fields.size()) return {Role::exact, field};
  const Role role = role_of(key);
  if (role == Role::class_name) return {role};
  std::uint32_t field = info.keys.loose(key);
  if (field == NameIndex::none) field = info.keys.loose(without_member_suffix(key));
  if (field == NameIndex::several) return {Role::ambiguous};
  return field != NameIndex::none ? Meaning{Role::loose, field} : Meaning{role};
}

Spellings::Spellings(const detail::ClassInfo& info, std::span<const Step* const> step_of_field)
    : info_(&info), step_of_field_(step_of_field), table_(std::bit_ceil((8 * info.fields.size()) + 32)) {}

Spellings::~Spellings() {
  for (const std::atomic<const Spelling*>& slot : table_) delete slot.load();
}

const Spelling* Spellings::find_or_add(std::string_view text, std::string_view key) {
  constexpr std::size_t most_probes = 8;
  if (text.size() > Spelling::longest_text) return nullptr;
  const std::size_t hash = hash_of_name(text);
  for (std::size_t probe = 0; probe < most_probes; ++probe) {
    std::atomic<const Spelling*>& slot = table_[(hash + probe) & (table_.size() - 1)];
    const Spelling* found = slot.load(std::memory_order_acquire);
    if (found == nullptr) {
      const Meaning meaning = meaning_of(*info_, key);
      // Unknown keys may be endless, and must leave room for the others.
      if (meaning.role == Role::unknown && unknown_.fetch_add(1) >= table_.size() / 2) return nullptr;
      auto added = std::make_unique<Spelling>();
      added->length = text.copy(added->text, text.size());
      added->lanes = json::first_lanes(std::min<std::size_t>(text.size(), json::lane_count));
      added->meaning = meaning;
      if (meaning.role <= Role::loose) added->step = step_of_field_[meaning.field];
      if (slot.compare_exchange_strong(found, added.get(), std::memory_order_acq_rel)) return added.release();
    }
    if (std::string_view(found->text, found->length) == text) return found;
  }
  return nullptr;
}

}  // namespace waybill::codec
