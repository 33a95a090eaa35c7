#pragma once

#include <memory>

#include <waybill/core/result.hpp>
#include <waybill/transport/address.hpp>

#include "inspect/capture.hpp"
#include "inspect/feed.hpp"

namespace waybill::inspect {

/// Whether the address replays a file in which one can seek, and does nothing else.
bool has_timeline(const Address& address);

/// Plays a recording into the capture, as the timeline commands. The address is one that `open` has taken.
/// The capture and the conventions must outlive the player.
Result<std::unique_ptr<Feed>> open_player(const Address& address, Capture& capture, const Conventions& conventions);

}  // namespace waybill::inspect
