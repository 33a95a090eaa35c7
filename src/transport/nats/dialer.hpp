// Connecting within a time limit. The C client's TLS handshake blocks with no limit, on a socket that it does not give
// out, so each attempt runs on a thread that can be left behind. That thread ends when the server hangs up.
#pragma once

#include <memory>

#include "transport/nats/client.hpp"

namespace waybill::transport::nats {

class Dialer {
 public:
  Dialer();

  /// For one thread at a time.
  Result<std::shared_ptr<Client>> dial(const Settings& settings, const Server& server);
  /// From any thread: the current `dial` and any later one return in a moment.
  void cancel();

 private:
  struct State;
  std::shared_ptr<State> state_;  ///< Shared with the attempts, which may outlive the link.
};

}  // namespace waybill::transport::nats
