// Where bytes become text. UTF-16 and UTF-32 are known by a byte order mark, or else by the zeros in the first two
// characters, as RFC 4627 has it. Anything else is passed on as UTF-8, for its reader to validate. A mark is removed.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include <waybill/core/result.hpp>

namespace waybill {

/// A whole document's text. UTF-8 stays where it is, in constant time. The rest is converted into `storage`, which must
/// not hold `bytes`.
Result<std::string_view> as_utf8(std::string_view bytes, std::string& storage);

/// The same for bytes that come a piece at a time.
class TextDecoder {
 public:
  /// Appends the characters that `bytes` complete. No bytes mean the end. An error has no place: the fault lies just
  /// after what was appended.
  Result<void> append(std::string& text, std::string_view bytes);

 private:
  std::string held_;
  /// A `rapidjson::UTFType`, once enough has come.
  std::optional<int> type_;
};

}  // namespace waybill
