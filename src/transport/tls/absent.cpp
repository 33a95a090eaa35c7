#include "transport/tls/tls.hpp"

namespace waybill::transport {

Result<std::shared_ptr<const TlsContext>> make_tls_server(const Address& /*address*/) {
  return Error(ErrorCode::unsupported,
               "this build of Waybill has no TLS: install OpenSSL (libssl-dev) and configure with -DWAYBILL_TLS=ON");
}

Result<std::shared_ptr<const TlsContext>> make_tls_client(const Address& address, const std::string& /*host*/) {
  return make_tls_server(address);
}

}  // namespace waybill::transport
