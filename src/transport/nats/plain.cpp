// NATS without a stream: at most once, to whoever is subscribed at that moment.
#include <utility>

#include "text/text.hpp"
#include "transport/nats/reply_inbox.hpp"
#include "transport/nats/session.hpp"

namespace waybill::transport::nats {
namespace {

class PlainCarrier final : public Carrier {
 public:
  explicit PlainCarrier(Session& session) noexcept : session_(&session), client_(session.client().get()) {}

  // Once a link says that it is connected, it misses nothing that is published.
  Result<void> prepare() override { return session_->should_subscribe() ? subscribe() : Result<void>(); }

  [[nodiscard]] std::size_t largest_packet() const override { return client_->max_payload(); }

  std::size_t publish(std::span<const Publication> packets) override {
    std::size_t count = 0;
    while (count < packets.size() && publish_one(packets[count]) == NATS_OK) ++count;
    // These may have arrived, so they are not sent again.
    const Result<void> confirmed = session_->confirm();
    if (!confirmed && count > 0) session_->line().lost(count, confirmed.error());
    return count;
  }

  void read() override {
    while (!subscription_ && session_->reading()) {
      if (!session_->should_subscribe()) {
        session_->pause(glance / 5);
      } else if (!subscribe()) {
        return;
      }
    }
    for (Message message; session_->reading();) {
      const natsStatus status = next_message(subscription_, message);
      if (status == NATS_SLOW_CONSUMER) report_drops();
      if (!message) continue;
      const char* reply = natsMsg_GetReply(message.get());
      if (session_->hand_over(body_of(message), {.reply_to = reply == nullptr ? "" : reply})) continue;
      while (!session_->await_room() && session_->reading()) report_drops();
    }
    int unread = 0;
    if (subscription_ && natsSubscription_GetPending(subscription_.get(), &unread, nullptr) == NATS_OK) {
      session_->host().dropped(static_cast<std::size_t>(unread));
    }
  }

 private:
  natsStatus publish_one(const Publication& packet) {
    const std::string& subject = session_->settings().subject;
    if (packet.purpose == Purpose::message) return client_->publish(subject, packet.body);
    if (packet.purpose == Purpose::answer) return client_->publish(packet.route, packet.body);
    // Not before it is needed, since a user may lack the permission to subscribe to it.
    if (!replies_) replies_ = ReplyInbox::open(*client_, session_->line(), subject);
    return replies_ ? client_->publish(subject, packet.body, replies_->subject_for(packet.route).c_str()) : NATS_ERR;
  }

  Result<void> subscribe() {
    const Settings& settings = session_->settings();
    Result<Subscription> made = client_->subscribe(settings.subject, settings.queue, settings.max_pending);
    if (!made) return made.error();
    subscription_ = std::move(*made);
    return session_->confirm();
  }

  void report_drops() {
    std::int64_t dropped = 0;
    if (natsSubscription_GetDropped(subscription_.get(), &dropped) != NATS_OK || dropped == dropped_) return;
    session_->host().dropped(static_cast<std::size_t>(dropped - std::exchange(dropped_, dropped)));
    if (reported_at_ && Clock::now() - *reported_at_ < std::chrono::seconds(5)) return;
    reported_at_ = Clock::now();
    session_->host().report(
        Error(ErrorCode::queue_full, concat("messages come faster than they are handled, and ", dropped,
                                            " are lost so far (limit: max_queue); stream= keeps them")));
  }

  Session* session_;
  const Client* client_;
  Subscription subscription_;
  std::unique_ptr<ReplyInbox> replies_;
  std::int64_t dropped_ = 0;
  std::optional<Clock::time_point> reported_at_;
};

}  // namespace

std::unique_ptr<Carrier> make_plain_carrier(Session& session) { return std::make_unique<PlainCarrier>(session); }

}  // namespace waybill::transport::nats
