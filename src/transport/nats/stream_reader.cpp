#include "transport/nats/stream_reader.hpp"

#include <climits>
#include <utility>

#include "text/text.hpp"

namespace waybill::transport::nats {
namespace {

using namespace std::chrono_literals;

/// How much later than its lifetime a pull's end may be told.
constexpr std::chrono::seconds pull_grace{1};

std::string_view header_of(const Message& message, const char* name) {
  const char* value = nullptr;
  return natsMsgHeader_Get(message.get(), name, &value) == NATS_OK ? value : "";
}

}  // namespace

StreamReader::StreamReader(Session& session, Retention retention)
    : session_(&session),
      retention_(retention),
      in_group_(!session.settings().queue.empty()),
      consumer_(Api(*session.client(), [this] { return keep_waiting(); }), session.settings(), session.identity().name),
      inbox_("_INBOX." + unique_word()),
      ledger_(std::make_shared<Ledger>(session.client(), in_group_)) {}

void StreamReader::run() {
  while (session_->reading() && !session_->should_subscribe()) session_->pause(glance / 5);
  if (session_->reading() && retention_ == Retention::work_queue && !in_group_) {
    refuse({ErrorCode::invalid_argument,
            concat("the stream ", session_->settings().stream, " is a work queue, so reading it removes its messages; ",
                   "add queue=NAME to take them, or leave out stream= to watch new ones go by")});
  }
  for (Message message; session_->reading();) {
    reassure();
    if (full_) full_ = !session_->await_room();
    if (refused_) session_->pause(glance);
    if (full_ || refused_) continue;
    if (!joined_) join();
    if (joined_ && (expected_ == 0 || Clock::now() > pull_ends_)) pull();
    if (expected_ == 0) continue;
    if (next_message(subscription_, message) == NATS_NO_RESPONDERS) {
      joined_ = false;
      session_->pause(glance);
    }
    if (message) take(message);
  }
  if (subscription_) leave();
}

bool StreamReader::keep_waiting() {
  reassure();
  return session_->reading() || Clock::now() < leaving_ends_;
}

// Slow handlers are no reason to give our messages to another member. Someone may shorten ack_wait while we work.
void StreamReader::reassure() {
  if (Clock::now() - reassured_at_ < std::min<Clock::duration>(limits_.ack_wait / 3, 1s)) return;
  ledger_->answer_all("+WPI");
  reassured_at_ = Clock::now();
}

void StreamReader::join() {
  expected_ = 0;
  const Result<PullLimits> limits = consumer_.ensure();
  if (!limits && limits.error().code() == ErrorCode::invalid_argument) return refuse(limits.error());
  if (!limits) return complain(limits.error());
  if (!subscription_) {
    Result<Subscription> made = session_->client()->subscribe(inbox_, "", INT_MAX);
    if (!made) return complain(made.error());
    subscription_ = std::move(*made);
  }
  limits_ = *limits;
  joined_ = true;
}

void StreamReader::refuse(const Error& why) {
  refused_ = true;
  session_->host().report(why);
  session_->host().exhausted();
}

// A cluster that is choosing a leader fails for a moment, so only a repeated reason is worth telling.
void StreamReader::complain(const Error& why) {
  if (complaint_ == why.reason() && told_ != complaint_ && session_->reading()) {
    session_->host().report(why);
    told_ = complaint_;
  }
  complaint_ = why.reason();
  joined_ = false;
  session_->pause(glance * 2);
}

void StreamReader::look_for_jam() {
  if (Clock::now() - looked_for_jam_at_ < 1s || !ledger_->take_postponed()) return;
  const std::optional<Error> jam = consumer_.clear_jam();
  if (jam && std::exchange(told_of_jam_, jam->reason()) != jam->reason()) session_->host().report(*jam);
  looked_for_jam_at_ = Clock::now();
}

// What we will not handle goes back at once, instead of after ack_wait.
void StreamReader::leave() {
  const bool is_heard = in_group_ && !session_->client()->closed();
  if (is_heard) collect_the_rest();
  subscription_.reset();
  leaving_ends_ = Clock::now() + (glance * 5);
  if (is_heard && !ledger_->empty()) consumer_.forget_abandoned_pulls();
  ledger_->answer_all("-NAK");
  if (!in_group_ && session_->closing()) {
    session_->client()->publish(concat("$JS.API.CONSUMER.DELETE.", consumer_.path()), "", inbox_.c_str());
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

// The next pull leaves while the handlers still have half of the last one to work on.
void StreamReader::pull() {
  // A server ends a pull with a notice. Silence means that it, or the consumer, has gone.
  if (std::exchange(expected_, 0) != 0) {
    joined_ = false;
    return;
  }
  look_for_jam();
  const std::size_t prefetch = session_->settings().prefetch;
  const std::size_t held = ledger_->await_at_most(prefetch / 2);
  if (held > prefetch / 2) return;
  expected_ = std::min(prefetch - held, limits_.batch);
  pull_ends_ = Clock::now() + limits_.lifetime + pull_grace;
  session_->client()->publish(concat("$JS.API.CONSUMER.MSG.NEXT.", consumer_.path()),
                              concat(R"({"batch":)", expected_, R"(,"expires":)", limits_.lifetime.count(), "}"),
                              inbox_.c_str());
}

void StreamReader::take(const Message& message) {
  const char* reply = natsMsg_GetReply(message.get());
  if (reply == nullptr || *reply == '\0') return take_status(message);
  complaint_.clear();
  expected_ -= expected_ > 0 ? 1 : 0;
  pull_ends_ = Clock::now() + limits_.lifetime + pull_grace;
  ledger_->add(reply);
  if (is_own(message)) return ledger_->answer(reply, Outcome::handled);
  const auto acknowledge = [ledger = ledger_, to = std::string(reply)](Outcome outcome) {
    ledger->answer(to, outcome);
  };
  full_ = !session_->hand_over(body_of(message), {.acknowledge = acknowledge});
}

// 408 is the end of a pull's lifetime. Anything else may mean that the consumer has changed, moved or gone.
void StreamReader::take_status(const Message& message) {
  expected_ = 0;
  if (header_of(message, "Status") == "408") return complaint_.clear();
  complain({ErrorCode::connection, concat("the consumer ", consumer_.path(), " gives no messages (",
                                          header_of(message, "Description"), "); trying on")});
}

// As on every other transport, a link does not hear itself. In a group, though, nobody else would get the message.
bool StreamReader::is_own(const Message& message) const {
  return !in_group_ && header_of(message, "Nats-Msg-Id").starts_with(session_->identity().name);
}

}  // namespace waybill::transport::nats
