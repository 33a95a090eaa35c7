// Subscriptions on the wire. They are JSON-RPC notifications, which every link understands whether or not it serves.
#pragma once

#include <cstddef>
#include <string_view>

#include <waybill/core/result.hpp>

#include "link/peer_line.hpp"

namespace waybill::protocol {

inline constexpr std::string_view subscribe_method = "rpc.subscribe";
/// Follows the last message that a link sent before it knew of a peer's subscriptions.
inline constexpr std::string_view subscribed_notice = R"({"jsonrpc":"2.0","method":"rpc.subscribed"})";

inline constexpr std::size_t most_subscriptions = 1000;
inline constexpr std::size_t longest_subscription = 512;

/// Fails unless these are within the limits.
Result<void> check_subscriptions(const links::ClassNames& names);
/// Tells each peer, and each later one, of all that the link has subscribed to.
Result<void> send_subscriptions(detail::LinkCore& core, const links::ClassNames& names);
/// The parameters of the subscription that the text is, if it is one in about Waybill's own layout. It is quick to say
/// no.
std::string_view subscription_in(std::string_view text);
/// `Sender::write_waiting` must follow.
Result<void> take_subscription(detail::LinkCore& core, links::PeerLine& line, std::string_view params);

}  // namespace waybill::protocol
