#pragma once

#include <memory>

#include "transport/transport.hpp"

namespace waybill::transport {

/// Starts the recording that the options `record` and `overwrite` ask for.
Result<std::unique_ptr<Tap>> open_tap(const Address& address);

}  // namespace waybill::transport
