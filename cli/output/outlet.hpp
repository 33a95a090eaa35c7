// Sending with patience, for `send` and `bridge`: every wait ends at Ctrl-C, and fails only once nothing moves.
#pragma once

#include <optional>

#include <waybill/link/link.hpp>

namespace waybill::cli {

/// The error of a wait that Ctrl-C ended.
Error interruption();

/// Why a link that was given `seconds` has no peer.
Error no_peer(const Link& link, double seconds);

/// With no `seconds`, it waits for ever.
Result<void> await_peer(const Link& link, std::optional<double> seconds);

/// Waits until all that was accepted has left, or until none of it has for `seconds`.
Result<void> await_departure(Link& link, double seconds);

}  // namespace waybill::cli
