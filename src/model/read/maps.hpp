#pragma once

#include <optional>
#include <unordered_set>

#include "core/hash.hpp"
#include "model/read/reading.hpp"

namespace waybill::model {

/// What an entry of a map counts against the reader's budget.
inline std::size_t entry_size(const Type& map) noexcept {
  return (4 * sizeof(void*)) + table_of(*operations_of<detail::MapOperations>(map).key).size +
         table_of(element_of(map)).size;
}

/// Adds the entries of one map. A key that is written twice takes its last value, but two keys that merely mean the
/// same are two entries, of which one would be lost.
class Entries {
 public:
  Entries(Reading& reading, Position open, Reference map) noexcept
      : reading_(&reading), map_(map), open_(open), recorded_(reading.recorded()) {}

  /// The new element, or null after a fault. It moves from `key`, and takes `ready` as the table's operations do.
  WAYBILL_INLINE void* add(void* key, Position key_at, void* ready) {
    bool replaced = false;
    void* added =
        operations_of<detail::MapOperations>(*map_.type).insert(*map_.type, map_.address, key, ready, replaced);
    return (!replaced && !texts_) || allows(key_at, replaced) ? added : nullptr;
  }

 private:
  WAYBILL_COLD bool allows(Position key_at, bool replaced);

  Reading* reading_;
  Reference map_;
  Position open_;
  std::size_t recorded_;
  /// The keys so far, as the document spells them. They are gathered once a key has replaced another.
  std::optional<std::unordered_set<std::string, InputHash>> texts_;
};

}  // namespace waybill::model
