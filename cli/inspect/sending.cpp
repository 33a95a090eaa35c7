#include "inspect/sending.hpp"

#include <algorithm>
#include <span>

#include "inspect/json_text.hpp"
#include "text/text.hpp"

namespace waybill::inspect {
namespace {

/// To the link's one peer if `peer` is null. That is how NATS publishes.
Result<void> send_as(Format format, Link& link, const Peer* peer, std::string_view message) {
  const auto bytes = std::as_bytes(std::span(message));
  if (format == Format::json) return peer ? link.send_json_to(*peer, message) : link.send_json(message);
  if (format == Format::text) return peer ? link.send_text_to(*peer, message) : link.send_text(message);
  return peer ? link.send_bytes_to(*peer, bytes) : link.send_bytes(bytes);
}

}  // namespace

Result<Receipt> Sender::send(const Order& order) const {
  const bool is_json = order.format == Format::json;
  Result<std::string> message = is_json ? compacted(order.message, NonFinite::kept) : std::string(order.message);
  if (!message) return message.error();
  Receipt receipt;
  if (is_json && order.check && checker) receipt.verdict = checker(*message, order.assumed_class);
  if (receipt.verdict.misfit) return receipt;

  // A link would queue or drop a message for nobody, and the user would take it for sent.
  LinkStatus status = link.status();
  std::vector<PeerStatus>& peers = status.peers;
  if (peers.empty()) return Error(ErrorCode::connection, "No peer is connected, so nothing was sent.");
  if (order.peer != 0) std::erase_if(peers, [&](const PeerStatus& one) { return one.peer.id() != order.peer; });
  if (peers.empty()) return Error(ErrorCode::connection, "That peer has left, so nothing was sent.");

  for (const PeerStatus& one : peers) {
    const bool is_late = order.deadline && milliseconds_of(std::chrono::system_clock::now()) > *order.deadline;
    const Result<void> sent = is_late ? Error(ErrorCode::timeout, "the request came too late")
                                      : send_as(order.format, link, status.listener ? &one.peer : nullptr, *message);
    if (sent) receipt.sent.push_back(printable(one.peer.address()));
    if (!sent) receipt.refused.push_back({printable(one.peer.address()), printable(sent.error().reason())});
  }
  if (receipt.sent.empty()) return receipt;

  const std::vector<std::string_view> names(receipt.sent.begin(), receipt.sent.end());
  const bool is_broadcast = peers.size() > 1 && receipt.refused.empty();
  capture.add(classified({.time = std::chrono::system_clock::now(),
                          .kind = EntryKind::sent,
                          .peer = is_broadcast ? "all peers" : listed(names),
                          .source = peers.size() == 1 ? roster.source_of(peers.front().peer) : 0,
                          .name = is_json ? std::string(order.assumed_class) : "",
                          .bytes = std::move(*message)},
                         conventions));
  return receipt;
}

}  // namespace waybill::inspect
