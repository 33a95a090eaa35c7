// Finding a JetStream stream and consumer, and creating them where they do not exist.
#pragma once

#include <chrono>
#include <cstddef>
#include <optional>
#include <string>

#include "transport/nats/api.hpp"

namespace waybill::transport::nats {

/// Whether a stream removes a message as soon as one reader acknowledges it.
enum class Retention : bool { keeps, work_queue };

Result<Retention> ensure_stream(const Api& api, const Settings& settings);

/// What a consumer asks of its readers. Whoever created it chose these, so they may differ from the address's.
struct PullLimits {
  std::chrono::nanoseconds ack_wait{};
  std::chrono::nanoseconds lifetime{};  ///< Of one pull.
  std::size_t batch = 0;
};

class Consumer {
 public:
  /// With no `queue=` the consumer is the link's own, and the server removes it once it has been unused for a while.
  Consumer(Api api, const Settings& settings, const std::string& link_name);

  /// `STREAM.CONSUMER`, as the API's subjects end.
  [[nodiscard]] const std::string& path() const noexcept { return path_; }

  /// Finds or creates it. An `invalid_argument` means that it cannot serve this link, and that trying again is useless.
  Result<PullLimits> ensure();
  /// Failed messages count against the consumer's max_ack_pending, and once they fill it no new message is delivered.
  /// This raises the limit if it is the server's default. Gives what the user should hear of.
  [[nodiscard]] std::optional<Error> clear_jam() const;
  /// While the server holds a pull that nobody listens to, it puts off the next message that is given back until
  /// `ack_wait`.
  void forget_abandoned_pulls() const;

 private:
  [[nodiscard]] Result<Value> find() const;
  /// With the highest max_ack_pending that the server allows. Each member's prefetch= bounds what it holds.
  [[nodiscard]] Result<Value> create_or_update(Value config) const;
  [[nodiscard]] Value new_config() const;
  [[nodiscard]] std::string objection_to(const Value& config) const;

  Api api_;
  const Settings* settings_;
  std::string name_;
  std::string path_;
};

}  // namespace waybill::transport::nats
