// One peer of a link: cuts what its transport reads into messages for the inbox, and tells of its coming and going.
#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "frame/deframer.hpp"
#include "link/inbox.hpp"
#include "link/sender.hpp"

namespace waybill::detail {
class LinkCore;
}

namespace waybill::links {

class PeerLine final : public transport::Line, public Route {
 public:
  PeerLine(detail::LinkCore& core, const std::shared_ptr<transport::Channel>& channel, Peer peer,
           transport::Writes writes);

  void open() override;
  bool received(std::string_view bytes, transport::Arrival arrival) override;
  void wrote(std::size_t amount) override;
  void lost(std::size_t messages, const Error& why) override;
  void input_ended() override;
  void ended(std::optional<Error> why) override;
  void drop(const std::optional<Error>& why) override;

  [[nodiscard]] PeerStatus status();

 private:
  /// Gives the channel, unless the line had ended before.
  std::shared_ptr<transport::Channel> end(const std::optional<Error>& why);
  std::optional<Error> collect(Inbox::Writer& inbox, transport::Arrival arrival);
  void close_input(Inbox::Writer& inbox, const std::optional<Error>& why, Event disconnect);
  void settle_later();
  void settle(std::uint64_t bytes_then);
  void finish_later();
  [[nodiscard]] std::weak_ptr<PeerLine> weak();

  detail::LinkCore* core_;
  std::weak_ptr<transport::Channel> source_;

  // Guarded by the inbox.
  Deframer deframer_;
  const Framing* answering_in_;
  std::uint64_t messages_received_ = 0;
  std::uint64_t bytes_received_ = 0;
  bool announced_ = false;
  bool deaf_ = false;
};

}  // namespace waybill::links
