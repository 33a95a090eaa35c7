// NATS with a stream: a message has left only once the stream says that it is stored. Until then it is sent again,
// under an id by which the stream drops repeats.
#include <algorithm>
#include <charconv>
#include <climits>
#include <functional>

#include "text/text.hpp"
#include "transport/nats/stream_admin.hpp"
#include "transport/nats/stream_reader.hpp"

namespace waybill::transport::nats {
namespace {

using namespace std::chrono_literals;

/// What a stream's answer says of one message.
enum class Receipt : std::uint8_t {
  foreign,  ///< It is not the stream's: any subscriber to the subject can answer.
  stored,
  not_yet,
  rejected,
};

Receipt receipt_in(const Value& answer, std::string_view stream) {
  if (text_of(answer["stream"]) != stream && integer_of(answer["error"]["err_code"]) == 0) return Receipt::foreign;
  // 400 blames the message. The rest pass: 409 for a repeat of one in flight, 429 for a full inbox, 503 for the rest.
  if (integer_of(answer["error"]["code"]) == 400 && !has_error(answer, ApiError::account_full)) {
    return Receipt::rejected;
  }
  // Servers from 2.10.14 to 2.10.29 call a repeat a duplicate, with the sequence number 0, while the first is in
  // flight.
  return !has_error(answer) && integer_of(answer["seq"]) > 0 ? Receipt::stored : Receipt::not_yet;
}

class JetStreamCarrier final : public Carrier {
 public:
  explicit JetStreamCarrier(Session& session) : session_(&session), client_(session.client().get()) {}

  Result<void> prepare() override {
    const Api api(*client_, [this] { return session_->alive(); });
    const Result<Retention> retention = ensure_stream(api, session_->settings());
    if (!retention) return retention.error();
    retention_ = *retention;
    Result<Subscription> made = client_->subscribe(inbox_ + "*", "", INT_MAX);
    if (!made) return made.error();
    answers_ = std::move(*made);
    return {};
  }

  [[nodiscard]] std::size_t largest_packet() const override {
    const std::size_t headers = 128 + session_->settings().stream.size();
    return std::max(client_->max_payload(), headers) - headers;
  }

  std::size_t publish(std::span<const Publication> packets) override {
    settled_.assign(packets.size(), false);
    unsettled_ = packets.size();
    const Clock::time_point started = Clock::now();
    bool told = false;
    while (unsettled_ > 0 && session_->alive() && client_->permitted()) {
      if (Clock::now() - started > 3s && !std::exchange(told, true)) {
        session_->host().report(Error(
            ErrorCode::connection,
            concat("the stream ", session_->settings().stream, " takes no messages (", hindrance_, "); trying on")));
      }
      for (std::size_t i = 0; i < packets.size(); ++i) {
        if (!settled_[i]) send(first() + i, packets[i].body);
      }
      collect_answers();
    }
    const auto count = static_cast<std::size_t>(std::find(settled_.begin(), settled_.end(), false) - settled_.begin());
    session_->identity().published += count;
    return count;
  }

  void read() override { StreamReader(*session_, retention_).run(); }

 private:
  [[nodiscard]] std::uint64_t first() const noexcept { return session_->identity().published; }

  // A send that fails gets no answer, which is all that we need to know.
  void send(std::uint64_t number, std::string_view packet) {
    const Settings& settings = session_->settings();
    natsMsg* made = nullptr;
    if (natsMsg_Create(&made, settings.subject.c_str(), concat(inbox_, number).c_str(), packet.data(),
                       static_cast<int>(packet.size())) != NATS_OK) {
      return;
    }
    const Message message(made);
    // With the hash, a number that falls to another message, because the link dropped one, makes no false repeat.
    const std::string id = concat(session_->identity().name, '-', number, '-', std::hash<std::string_view>()(packet));
    if (natsMsgHeader_Set(made, "Nats-Msg-Id", id.c_str()) == NATS_OK &&
        natsMsgHeader_Set(made, "Nats-Expected-Stream", settings.stream.c_str()) == NATS_OK) {
      natsConnection_PublishMsg(client_->get(), made);
    }
  }

  void collect_answers() {
    hindrance_ = "it does not answer";
    (void)client_->flush(glance);  // Or a lone message would wait for the client's own timer.
    Clock::time_point patience_ends = Clock::now() + 2s;
    for (Message answer; unsettled_ > 0 && session_->alive() && Clock::now() < patience_ends;) {
      const natsStatus status = next_message(answers_, answer);
      if (status == NATS_NO_RESPONDERS) hindrance_ = "it has no leader, or does not hold this subject";
      if (status == NATS_TIMEOUT) continue;
      patience_ends = Clock::now() + (answer && take(answer) ? 2000ms : 250ms);
    }
  }

  /// False if the stream asks us to try again.
  bool take(const Message& answer) {
    const std::string_view digits = std::string_view(natsMsg_GetSubject(answer.get())).substr(inbox_.size());
    std::uint64_t number = 0;
    std::from_chars(digits.data(), digits.data() + digits.size(), number);
    const std::uint64_t index = number - first();
    if (index >= settled_.size() || settled_[index]) return true;

    const Value words = parse_reply(body_of(answer));
    const Receipt receipt = receipt_in(words, session_->settings().stream);
    if (receipt == Receipt::foreign) return true;
    if (receipt == Receipt::not_yet) {
      hindrance_ = has_error(words) ? description_of(words) : "too few of its replicas answer";
      return false;
    }
    if (receipt == Receipt::rejected) {
      session_->line().lost(1, Error(ErrorCode::refused, concat("the stream says: ", description_of(words))));
    }
    settled_[index] = true;
    --unsettled_;
    return true;
  }

  Session* session_;
  const Client* client_;
  std::string inbox_ = concat("_INBOX.", unique_word(), '.');
  Retention retention_ = Retention::keeps;
  Subscription answers_;
  std::vector<bool> settled_;
  std::size_t unsettled_ = 0;
  std::string hindrance_;
};

}  // namespace

std::unique_ptr<Carrier> make_jetstream_carrier(Session& session) {
  return std::make_unique<JetStreamCarrier>(session);
}

}  // namespace waybill::transport::nats
