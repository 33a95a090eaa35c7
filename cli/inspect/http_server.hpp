#pragma once

#include <cstdint>
#include <functional>

#include <waybill/core/result.hpp>

#include "inspect/site.hpp"

namespace waybill::inspect {

/// Serves `site` on 127.0.0.1 until `should_stop`, which is asked ten times a second.
/// `on_listening` gets the real port.
Result<void> serve_http(Site& site, std::uint16_t port, const std::function<void(std::uint16_t)>& on_listening,
                        const std::function<bool()>& should_stop);

}  // namespace waybill::inspect
