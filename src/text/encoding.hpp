#pragma once

#include <string>
#include <string_view>

#include <waybill/core/result.hpp>

namespace waybill {

/// A document's text as UTF-8 with no byte order mark. UTF-16 and UTF-32 are converted into `storage`, which must not
/// hold `bytes`; without a mark they are known by the zeros in their first character, which in JSON is ASCII. Anything
/// else is returned as it is, in constant time and without being validated.
Result<std::string_view> as_utf8(std::string_view bytes, std::string& storage);

}  // namespace waybill
