#include "transport/nats/stream_reader.hpp"

#include <climits>
#include <map>
#include <utility>

#include "text/text.hpp"
#include "transport/nats/stream_admin.hpp"

namespace waybill::transport::nats {
namespace {

using namespace std::chrono_literals;

constexpr std::chrono::nanoseconds pull_lifetime = 1s;

std::string_view header_of(const Message& message, const char* name) {
  const char* value = nullptr;
  return natsMsgHeader_Get(message.get(), name, &value) == NATS_OK ? value : "";
}

}  // namespace

/// The messages that this link has taken and not answered for. The handlers' thread shares it.
class StreamReader::Ledger {
 public:
  explicit Ledger(std::shared_ptr<Client> client) noexcept : client_(std::move(client)) {}

  void add(const std::string& reply) {
    const std::scoped_lock lock(mutex_);
    replies_.emplace(reply, ++added_);
  }

  void answer(const std::string& reply, Outcome outcome) {
    constexpr std::string_view again_in_a_second = R"(-NAK {"delay":1000000000})";
    const std::string_view verdict = outcome == Outcome::refused ? "+TERM" : again_in_a_second;
    client_->publish(reply, outcome == Outcome::handled ? "+ACK" : verdict);
    const std::scoped_lock lock(mutex_);
    replies_.erase(reply);
    answered_.notify_all();
  }

  void answer_all(std::string_view words) {
    const std::scoped_lock lock(mutex_);
    // The server gives them out again in the order that they come back.
    std::map<std::uint64_t, const std::string*> in_order;
    for (const auto& [reply, number] : replies_) in_order.emplace(number, &reply);
    for (const auto& [number, reply] : in_order) client_->publish(*reply, words);
  }

  bool empty() {
    const std::scoped_lock lock(mutex_);
    return replies_.empty();
  }

  /// Waits a moment for it to hold no more than `most`, and gives how many it holds.
  std::size_t await_at_most(std::size_t most) {
    std::unique_lock lock(mutex_);
    answered_.wait_for(lock, glance, [&] { return replies_.size() <= most; });
    return replies_.size();
  }

 private:
  std::shared_ptr<Client> client_;
  std::mutex mutex_;
  std::condition_variable answered_;
  std::map<std::string, std::uint64_t> replies_;  ///< Each with its place in the order of arrival.
  std::uint64_t added_ = 0;
};

StreamReader::StreamReader(Session& session)
    : session_(&session),
      consumer_(session.settings().queue.empty() ? "waybill-" + session.identity().name : session.settings().queue),
      inbox_("_INBOX." + unique_word()),
      ledger_(std::make_shared<Ledger>(session.client())) {}

void StreamReader::run() {
  while (session_->reading() && !session_->should_subscribe()) session_->pause(glance / 5);
  Clock::time_point reassured_at = Clock::now();
  for (Message message; session_->reading();) {
    // Slow handlers are no reason to give our messages to another member.
    if (Clock::now() - reassured_at > session_->settings().ack_wait / 3) {
      ledger_->answer_all("+WPI");
      reassured_at = Clock::now();
    }
    if (full_) full_ = !session_->await_room();
    if (full_ || (!joined_ && !join())) continue;
    if (expected_ == 0 || Clock::now() > pull_ends_) pull();
    if (expected_ == 0) continue;
    if (next_message(subscription_, message) == NATS_NO_RESPONDERS) {
      joined_ = false;
      session_->pause(glance);
    }
    if (message) take(message);
  }
  if (subscription_) leave();
}

// What we will not handle goes back at once, instead of after ack_wait.
void StreamReader::leave() {
  const bool is_heard = !session_->settings().queue.empty() && !session_->client()->closed();
  if (is_heard) collect_the_rest();
  subscription_.reset();
  if (is_heard && !ledger_->empty()) forget_abandoned_pulls(*session_->client(), session_->settings(), consumer_);
  ledger_->answer_all("-NAK");
  if (session_->settings().queue.empty() && session_->closing()) {
    session_->client()->publish(concat("$JS.API.CONSUMER.DELETE.", session_->settings().stream, '.', consumer_), "",
                                inbox_.c_str());
  }
}

// The last pull may still be bringing messages, and only those that we have seen can be given back.
void StreamReader::collect_the_rest() {
  const auto collect_until_quiet = [this] {
    for (Message message; next_message(subscription_, message, glance / 10) == NATS_OK;) {
      const char* reply = natsMsg_GetReply(message.get());
      if (reply != nullptr && *reply != '\0') ledger_->add(reply);
    }
  };
  const bool answers = session_->client()->flush(glance * 5) == NATS_OK;
  collect_until_quiet();
  if (!answers || natsSubscription_DrainTimeout(subscription_.get(), (glance * 5).count()) != NATS_OK) return;
  const Clock::time_point deadline = Clock::now() + (glance * 5);
  while (natsSubscription_IsValid(subscription_.get()) && Clock::now() < deadline) collect_until_quiet();
}

bool StreamReader::join() {
  const Client& client = *session_->client();
  Result<void> ready = ensure_consumer(client, session_->settings(), consumer_);
  if (ready && !subscription_) {
    Result<Subscription> made = client.subscribe(inbox_, "", INT_MAX);
    made ? void(subscription_ = std::move(*made)) : void(ready = made.error());
  }
  joined_ = ready.has_value();
  expected_ = 0;
  if (ready) return true;
  // A cluster that is choosing a leader fails for a moment, so only a repeated reason is worth telling.
  if (complaint_ == ready.error().reason() && told_ != complaint_ && session_->reading()) {
    session_->host().report(ready.error());
    told_ = complaint_;
  }
  complaint_ = ready.error().reason();
  session_->pause(500ms);
  return false;
}

// The next pull leaves while the handlers still have half of the last one to work on.
void StreamReader::pull() {
  // A server ends a pull with a notice. Silence means that it, or the consumer, has gone.
  if (std::exchange(expected_, 0) != 0) {
    joined_ = false;
    return;
  }
  const std::size_t prefetch = session_->settings().prefetch;
  const std::size_t held = ledger_->await_at_most(prefetch / 2);
  if (held > prefetch / 2) return;
  expected_ = prefetch - held;
  pull_ends_ = Clock::now() + pull_lifetime * 2;
  session_->client()->publish(concat("$JS.API.CONSUMER.MSG.NEXT.", session_->settings().stream, '.', consumer_),
                              concat(R"({"batch":)", expected_, R"(,"expires":)", pull_lifetime.count(), "}"),
                              inbox_.c_str());
}

void StreamReader::take(const Message& message) {
  const char* reply = natsMsg_GetReply(message.get());
  if (reply == nullptr || *reply == '\0') {
    expected_ = 0;
    if (header_of(message, "Status") != "408") session_->pause(glance);
    return;
  }
  expected_ -= expected_ > 0 ? 1 : 0;
  pull_ends_ = Clock::now() + pull_lifetime * 2;
  if (is_own(message)) return ledger_->answer(reply, Outcome::handled);
  ledger_->add(reply);
  const auto acknowledge = [ledger = ledger_, to = std::string(reply)](Outcome outcome) {
    ledger->answer(to, outcome);
  };
  full_ = !session_->hand_over(body_of(message), {.acknowledge = acknowledge});
}

// As on every other transport, a link does not hear itself. In a group, though, nobody else would get the message.
bool StreamReader::is_own(const Message& message) const {
  return session_->settings().queue.empty() && header_of(message, "Nats-Msg-Id").starts_with(session_->identity().name);
}

}  // namespace waybill::transport::nats
