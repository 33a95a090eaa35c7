#include "codec/cbor/reader.hpp"

#include "codec/cbor/numbers.hpp"
#include "text/text.hpp"
#include "text/utf8.hpp"

namespace waybill::cbor {
namespace {

/// Skipping fewer bytes than this again is quicker than remembering an item's end.
constexpr std::ptrdiff_t worth_remembering = 128;

/// Whether the tag can have such an item, as far as RFC 8949 itself says.
bool suits(std::uint64_t tag, const Head& head) noexcept {
  if (tag == date_text_tag) return head.major == Major::text;
  if (tag == epoch_tag) return is_integer(head) || is_real(head);
  return (tag != big_positive_tag && tag != big_negative_tag) || head.major == Major::bytes;
}

}  // namespace

Position Reader::no_head(Position at) {
  if (at == end)
    return refuse(at, ErrorCode::syntax,
                  at == begin ? "expected CBOR, but there are no bytes" : "expected an item, but the bytes end here");
  const auto info = static_cast<unsigned>(*at) & 31U;
  if (*at == end_of_items) return refuse(at, ErrorCode::syntax, "expected an item, found the end of a list or a map");
  return refuse(at, ErrorCode::syntax,
                info <= eight_bytes ? "the bytes end inside this item" : "no item of CBOR starts with this byte");
}

Position Reader::read_string(Position at, std::string_view& contents, std::string& joined) {
  const Head whole = head_at(at, end);
  const auto read_piece = [&](Position piece, const Head& head) -> Position {
    if (head.argument > static_cast<std::uint64_t>(end - head.content)) {
      return refuse(piece, ErrorCode::syntax,
                    concat("this string is said to have ", head.argument, " bytes, but the document ends after ",
                           end - head.content));
    }
    contents = {head.content, static_cast<std::size_t>(head.argument)};
    if (head.major == Major::text && !is_utf8(contents))
      return refuse(piece, ErrorCode::encoding, concat("the string ", in_quotes(contents), " is not valid UTF-8"));
    return head.content + contents.size();
  };
  if (whole.info != indefinite) return read_piece(at, whole);
  joined.clear();
  for (at = whole.content; at == end || *at != end_of_items; joined += contents) {
    const Head head = head_at(at, end);
    if (head.content == nullptr) return no_head(at);
    if (head.major != whole.major || head.info == indefinite)
      return refuse(at, ErrorCode::syntax, "a piece of a string must be a string of its kind, with a length");
    at = read_piece(at, head);
    if (at == nullptr) return nullptr;
  }
  return contents = joined, at + 1;
}

Position Reader::skip(Position at, bool remember) {
  std::ptrdiff_t remembered = 0;
  return pass(at, remember ? &remembered : nullptr);
}

Position Reader::pass(Position at, std::ptrdiff_t* remembered) {
  Head head = head_at(at, end);
  while (head.content != nullptr && head.major == Major::tag) {
    const Head tag = std::exchange(head, head_at(head.content, end));
    if (head.content != nullptr && !suits(tag.argument, head))
      return refuse(at, ErrorCode::syntax, concat("the tag ", tag.argument, " cannot have this kind of item"));
    at = tag.content;
  }
  if (head.content == nullptr) return no_head(at);
  if (head.major == Major::simple && head.info == one_byte && head.argument < 32)
    return refuse(at, ErrorCode::syntax, "a simple value below 32 has no second byte");
  if (head.major == Major::bytes || head.major == Major::text) {
    std::string joined;
    std::string_view contents;
    return read_string(at, contents, joined);
  }
  if (head.major != Major::array && head.major != Major::map) return head.content;
  const std::ptrdiff_t before = remembered != nullptr ? *remembered : 0;
  Position after = nullptr;
  if (ends_ && ends_->contains(at)) {
    after = ends_->at(at);
  } else {
    after = each_item(at, head, [&](Position item) {
      item = pass(item, remembered);
      return item != nullptr && head.major == Major::map ? pass(item, remembered) : item;
    });
    // Only the bytes outside remembered items count towards remembering another, so memory stays a fraction of the
    // input.
    if (after == nullptr || remembered == nullptr || (after - at) - (*remembered - before) < worth_remembering)
      return after;
    if (!ends_) ends_ = std::make_unique<std::unordered_map<Position, Position>>();
    ends_->emplace(at, after);
  }
  if (remembered != nullptr) *remembered = before + (after - at);
  return after;
}

}  // namespace waybill::cbor
