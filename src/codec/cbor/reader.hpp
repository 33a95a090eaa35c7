// Goes through CBOR's items in place, and refuses what is not well-formed.
//
// A function that reads an item takes the position of its first byte, which may be the end. It returns the position
// after the item, or null once it has recorded a fault. A length reserves nothing: the bytes must be there first.
#pragma once

#include <unordered_map>

#include "codec/cbor/items.hpp"
#include "model/read/noting_source.hpp"

namespace waybill::cbor {

using model::Position;

class Reader {
 public:
  Reader(std::string_view bytes, model::NotingSource& notes) noexcept
      : begin(bytes.empty() ? "" : bytes.data()),
        end(begin + bytes.size()),
        depth_left(notes.options().max_depth),
        notes_(&notes) {}

  /// The contents of a byte string or a text string, which lie in the document or in `joined`. Text must be UTF-8.
  Position read_string(Position at, std::string_view& contents, std::string& joined);

  /// Calls `read(at)` for each element of the array, or each key of the map, that has this head.
  template <class Read>
  WAYBILL_INLINE Position each_item(Position at, const Head& head, Read read) {
    if (depth_left == 0) return notes_->too_deep(at);
    const model::Scoped deeper(depth_left, depth_left - 1);
    Position next = head.content;
    if (head.info != indefinite) {
      for (std::uint64_t left = head.argument; left != 0 && next != nullptr; --left) next = read(next);
      return next;
    }
    while (next != nullptr && (next == end || *next != end_of_items)) next = read(next);
    return next != nullptr ? next + 1 : nullptr;
  }

  /// Checks the item and nothing else. With `remember`, it notes where large items inside it end, so that looking ahead
  /// at every level of a document still takes linear time.
  Position skip(Position at, bool remember = false);
  /// Says why there is no head at `at`.
  WAYBILL_COLD Position no_head(Position at);
  WAYBILL_COLD Position refuse(Position at, ErrorCode code, std::string reason) {
    return notes_->fail(at, {code, std::move(reason)});
  }

  Position begin;
  Position end;
  std::size_t depth_left;

 private:
  /// `remembered` grows by the bytes that lie in remembered items. It is null if nothing is to be remembered.
  Position pass(Position at, std::ptrdiff_t* remembered);

  model::NotingSource* notes_;
  std::unique_ptr<std::unordered_map<Position, Position>> ends_;
};

}  // namespace waybill::cbor
