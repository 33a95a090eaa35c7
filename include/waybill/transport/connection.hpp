// How to add a transport of your own, such as a serial port.
#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <waybill/core/api.hpp>
#include <waybill/core/result.hpp>
#include <waybill/transport/address.hpp>

namespace waybill {

/// Moves bytes to and from one peer, with plain blocking calls. The link reads on one thread of its own and writes on
/// another, and adds framing, queues and reconnection. An error from either call ends the connection; give it the code
/// `closed` for an orderly end.
class WAYBILL_LINK_API Connection {
 public:
  Connection() = default;
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  virtual ~Connection();

  /// Gives the number of bytes read, or 0 if none came within about `wait`.
  virtual Result<std::size_t> read(std::span<std::byte> into, std::chrono::milliseconds wait) = 0;
  /// Gives the number of bytes written, or 0 if there was no room within about `wait`.
  virtual Result<std::size_t> write(std::span<const std::byte> bytes, std::chrono::milliseconds wait) = 0;
};

/// How a link is to treat your transport.
struct TransportOptions {
  std::string frame = "size4";         ///< The default for `frame=`.
  std::vector<std::string> options{};  ///< The names that the address may have, beside those of every link.
  /// Each read and write is one whole packet of at most this many bytes. 0 means a stream.
  std::size_t packet_size = 0;
};

/// Called on a thread of the link's, and again after each failure or lost connection.
using ConnectionFactory = std::function<Result<std::unique_ptr<Connection>>(const Address& address)>;

/// Lets `open` take addresses that start with `scheme:`. It fails if the scheme is taken.
WAYBILL_LINK_API Result<void> register_transport(std::string_view scheme, ConnectionFactory connect,
                                                 const TransportOptions& options = {});

}  // namespace waybill
