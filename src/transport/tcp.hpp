// TCP connections, for each transport that runs over them: names, IPv6, accepting and keep-alive.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include <boost/asio/ip/tcp.hpp>

#include "transport/options.hpp"
#include "transport/transport.hpp"

namespace waybill::transport {

using TcpSocket = boost::asio::ip::tcp::socket;

/// Takes over a connected socket, on the loop. After any handshake, which needs a time limit, it calls `Host::attach`
/// or `Host::failed`.
using TakeSocket = std::function<void(TcpSocket socket, std::string peer_address)>;

// Both read the option `keepalive`, which the scheme must list.

Result<std::unique_ptr<Transport>> open_tcp_client(const Address& address, const Endpoint& endpoint, Host& host,
                                                   TakeSocket take);
Result<std::unique_ptr<Transport>> open_tcp_listener(const Address& address, const Endpoint& endpoint, Host& host,
                                                     TakeSocket take);

}  // namespace waybill::transport
