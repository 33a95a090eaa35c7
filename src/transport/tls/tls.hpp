// TLS over any non-blocking connection, behind a header that needs neither OpenSSL nor Boost. openssl.cpp supplies it,
// or absent.cpp in a build without TLS.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include <waybill/core/result.hpp>
#include <waybill/transport/address.hpp>

namespace waybill::transport {

/// What one attempt to read or write came to.
struct Transfer {
  enum class State : std::uint8_t { done, needs_input, needs_room, ended, failed };
  State state = State::done;
  std::size_t bytes = 0;
};

/// A connection whose calls never block.
class Pipe {
 public:
  Pipe() = default;
  Pipe(const Pipe&) = delete;
  Pipe& operator=(const Pipe&) = delete;
  virtual ~Pipe() = default;

  virtual Transfer try_read(std::span<char> room) = 0;
  /// After `needs_room` or `needs_input`, offer the same bytes again, and perhaps more.
  virtual Transfer try_write(std::string_view bytes) = 0;
  /// Why the last call failed.
  [[nodiscard]] virtual std::string trouble() const = 0;
};

class TlsPipe : public Pipe {
 public:
  virtual Transfer try_handshake() = 0;
  /// Under TLS 1.3 a client's handshake ends before the server has judged its certificate. This is `done` once the
  /// server has shown that it accepts us, and at once if it asked for no certificate.
  virtual Transfer try_confirm() = 0;
  /// Says that we will write no more. Reading may go on.
  virtual Transfer try_goodbye() = 0;
};

/// The certificates and checks of one link.
class TlsContext {
 public:
  TlsContext() = default;
  TlsContext(const TlsContext&) = delete;
  TlsContext& operator=(const TlsContext&) = delete;
  virtual ~TlsContext() = default;

  /// `inner` must outlive the result.
  [[nodiscard]] virtual std::unique_ptr<TlsPipe> wrap(Pipe& inner) const = 0;
};

// These read the options of the address, and the files that they name.

Result<std::shared_ptr<const TlsContext>> make_tls_client(const Address& address, const std::string& host);
Result<std::shared_ptr<const TlsContext>> make_tls_server(const Address& address);

}  // namespace waybill::transport
