#include "transport/nats/api.hpp"

#include <climits>
#include <thread>

#include <waybill/codec/convert.hpp>

#include "text/text.hpp"
#include "transport/event_loop.hpp"

namespace waybill::transport::nats {

Value parse_reply(std::string_view text) {
  Result<Value> reply = from_json<Value>(text);
  return reply ? std::move(*reply) : Value();
}

std::int64_t integer_of(const Value& value) { return value.is_integer() ? value.get<std::int64_t>().value_or(0) : 0; }

std::string_view text_of(const Value& value) { return value.is_string() ? *value.get<std::string_view>() : ""; }

Result<Value> Api::request(std::string_view doing, std::string_view subject, const Value& body) const {
  const auto cannot = [&](std::string_view why) {
    return Error(ErrorCode::connection, concat("cannot ", doing, ": ", why));
  };
  const Result<std::string> text = body.is_null() ? std::string() : to_json(body);
  if (!text) return text.error();
  const std::string inbox = concat("_INBOX.", unique_word());
  const Result<Subscription> replies = client_->subscribe(inbox, "", INT_MAX);
  if (!replies) return replies.error();
  natsStatus status = client_->publish(concat("$JS.API.", subject), *text, inbox.c_str());
  if (status != NATS_OK) return failure(doing, status);

  // A cluster that is choosing a leader drops requests, so it is better to ask again than to wait long.
  const Clock::time_point deadline = Clock::now() + std::chrono::seconds(2);
  Message message;
  do {
    status = next_message(*replies, message);
    if (const Result<void> permitted = client_->permitted(); !permitted) return cannot(permitted.error().reason());
  } while (status == NATS_TIMEOUT && keep_waiting_() && Clock::now() < deadline);
  if (status == NATS_NO_RESPONDERS) return cannot("JetStream is off; start nats-server with -js");
  if (status == NATS_TIMEOUT) return cannot("JetStream does not answer; its cluster may have no leader");
  if (status != NATS_OK) return failure(doing, status);
  Value reply = parse_reply(body_of(message));
  if (!reply.is_object()) return cannot(concat("the answer is ", in_quotes(body_of(message))));
  return reply;
}

bool Api::pause(std::chrono::milliseconds time) const {
  for (; time.count() > 0 && keep_waiting_(); time -= glance) std::this_thread::sleep_for(glance);
  return time.count() <= 0;
}

}  // namespace waybill::transport::nats
