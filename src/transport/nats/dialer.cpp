#include "transport/nats/dialer.hpp"

#include <condition_variable>
#include <map>
#include <mutex>
#include <optional>

#include "text/text.hpp"
#include "transport/options.hpp"
#include "transport/threads.hpp"

namespace waybill::transport::nats {

struct Dialer::State {
  std::mutex mutex;
  std::condition_variable changed;
  std::map<std::string, int> attempts;  ///< Under way, for each server.
  bool cancelled = false;
};

Dialer::Dialer() : state_(std::make_shared<State>()) {}

Result<std::shared_ptr<Client>> Dialer::dial(const Settings& settings, const Server& server) {
  constexpr std::chrono::seconds limit{4};
  constexpr int most_left_behind = 8;
  const Error stalled(ErrorCode::connection, concat("cannot connect to ", server.endpoint,
                                                    ": the handshake did not finish in ", time_text(limit)));
  std::unique_lock lock(state_->mutex);
  if (state_->cancelled || state_->attempts[server.endpoint] == most_left_behind) return stalled;

  const auto outcome = std::make_shared<std::optional<Result<std::shared_ptr<Client>>>>();
  std::thread attempt = start_thread([state = state_, outcome, settings, server] {
    Result<std::shared_ptr<Client>> client = Client::connect(settings, server);
    const std::scoped_lock held(state->mutex);
    outcome->emplace(std::move(client));
    --state->attempts[server.endpoint];
    state->changed.notify_all();
  });
  ++state_->attempts[server.endpoint];
  state_->changed.wait_for(lock, limit, [&] { return outcome->has_value() || state_->cancelled; });
  // A healthy attempt is let finish, so that it is not inside OpenSSL when the program exits.
  const bool finished = state_->changed.wait_for(lock, glance * 3, [&] { return outcome->has_value(); });
  lock.unlock();
  finished ? attempt.join() : attempt.detach();
  return finished ? std::move(**outcome) : stalled;
}

void Dialer::cancel() {
  const std::scoped_lock lock(state_->mutex);
  state_->cancelled = true;
  state_->changed.notify_all();
}

}  // namespace waybill::transport::nats
