#include "transport/transport.hpp"

namespace waybill::transport {

Result<std::unique_ptr<Transport>> open_nats(const Address& /*address*/, Host& /*host*/) {
  return Error(
      ErrorCode::unsupported,
      "this build of Waybill has no NATS: install its C client (libnats-dev) and configure with -DWAYBILL_NATS=ON");
}

}  // namespace waybill::transport
