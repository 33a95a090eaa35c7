#pragma once

#include <memory>
#include <string>

#include <openssl/ssl.h>

#include "transport/tls/tls.hpp"

namespace waybill::transport {

/// A client's if `host` is given: the name or IP address that the server's certificate must hold.
std::unique_ptr<TlsPipe> make_openssl_pipe(SSL_CTX* context, Pipe& inner, const std::string& host);

/// OpenSSL's reason for this thread's last failure, which it then forgets.
std::string take_openssl_reason();

}  // namespace waybill::transport
