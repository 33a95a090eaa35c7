#include "link/protocol.hpp"

namespace waybill::links {
namespace {

/// Lets every message through to the inbox.
class Endpoint final : public Protocol {
  void peer_came(const Peer& /*peer*/) override {}
  Interception intercept(PeerLine& /*line*/, std::string_view /*message*/, Inbox::Writer& /*inbox*/) override {
    return {};
  }
  void undeliverable(std::string_view /*route*/, const Error& /*why*/, Inbox::Writer& /*inbox*/) override {}
  void peer_went(const Peer& /*peer*/, Inbox::Writer& /*inbox*/) override {}
  void close(Inbox::Writer& /*inbox*/) override {}
};

}  // namespace

std::unique_ptr<Protocol> make_protocol(detail::LinkCore& /*core*/) { return std::make_unique<Endpoint>(); }

}  // namespace waybill::links
