// JetStream's API, which is JSON in requests and replies. The C client's wrappers are not used: those of 3.4 leave out
// the settings of later servers, and cannot be interrupted.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <utility>

#include <waybill/value/value.hpp>

#include "transport/nats/client.hpp"

namespace waybill::transport::nats {

/// The values of `err_code` that are acted on. The server's errors.json lists them all.
enum class ApiError : std::uint16_t {
  account_full = 10002,
  no_suitable_peers = 10005,
  consumer_not_found = 10014,
  stream_not_found = 10059,
  not_clustered = 10074,
  max_ack_pending_too_high = 10121,
};

/// Null if the text is not JSON.
Value parse_reply(std::string_view text);
/// 0 for anything but an integer.
std::int64_t integer_of(const Value& value);
/// Empty for anything but a string.
std::string_view text_of(const Value& value);

inline bool has_error(const Value& reply) { return reply.contains("error"); }
inline bool has_error(const Value& reply, ApiError error) {
  return integer_of(reply["error"]["err_code"]) == static_cast<std::int64_t>(error);
}
inline std::string_view description_of(const Value& reply) { return text_of(reply["error"]["description"]); }

class Api {
 public:
  /// `keep_waiting` is asked at each glance while a reply is awaited.
  Api(const Client& client, std::function<bool()> keep_waiting)
      : client_(&client), keep_waiting_(std::move(keep_waiting)) {}

  /// Asks `$JS.API.SUBJECT`, with no body if that is null. The reply may hold an error. `doing` words a failure.
  Result<Value> request(std::string_view doing, std::string_view subject, const Value& body = {}) const;
  /// False if the wait was called off.
  [[nodiscard]] bool pause(std::chrono::milliseconds time) const;

 private:
  const Client* client_;
  std::function<bool()> keep_waiting_;
};

}  // namespace waybill::transport::nats
