#pragma once

#include "transport/tcp.hpp"

namespace waybill::transport {

/// Makes peers that are Unreal's plugin, which loses its place when a read ends inside a frame. A read ends where a
/// TCP segment does, so each frame that fits a segment is kept within one.
TakeSocket as_unreal_peer(const Address& address, Host& host);

}  // namespace waybill::transport
