#pragma once

#include <string>

#include <boost/asio/generic/stream_protocol.hpp>

#include "transport/transport.hpp"

namespace waybill::transport {

/// Makes a peer of a connected TCP or Unix socket.
void start_plain_session(Host& host, boost::asio::generic::stream_protocol::socket socket, std::string address);

}  // namespace waybill::transport
