#pragma once

#include <string_view>

#include <waybill/core/api.hpp>
#include <waybill/core/buffer.hpp>

namespace waybill {

/// Appends a message to a recording that is made in memory, for `replay:` or the plugin to play. `milliseconds` count
/// from its start. False, with nothing appended, if the message is too large for a record, at about 2 GiB.
WAYBILL_LINK_API bool append_to_log(Buffer& log, double milliseconds, std::string_view message);

}  // namespace waybill
