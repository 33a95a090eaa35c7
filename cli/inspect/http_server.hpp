#pragma once

#include <cstdint>
#include <functional>

#include <waybill/core/result.hpp>

#include "inspect/site.hpp"

namespace waybill::inspect {

/// Serves a site on 127.0.0.1 until `should_stop`, which is asked ten times a second. `open_site` is called with the
/// real port once that is ours, and its site must outlast this call.
Result<void> serve_http(std::uint16_t port, const std::function<Result<Site*>(std::uint16_t)>& open_site,
                        const std::function<bool()>& should_stop);

}  // namespace waybill::inspect
