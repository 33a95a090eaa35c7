// Pulling from a JetStream consumer. A message is acknowledged only after its handler has returned, so the server gives
// to another member whatever this one had not finished when it died.
#pragma once

#include <memory>
#include <string>

#include "transport/nats/session.hpp"

namespace waybill::transport::nats {

class StreamReader {
 public:
  explicit StreamReader(Session& session);

  void run();

 private:
  class Ledger;

  bool join();
  void leave();
  void collect_the_rest();
  void pull();
  void take(const Message& message);
  [[nodiscard]] bool is_own(const Message& message) const;

  Session* session_;
  std::string consumer_;
  std::string inbox_;
  Subscription subscription_;
  std::shared_ptr<Ledger> ledger_;
  std::size_t expected_ = 0;  ///< What the pull that is under way may still bring.
  Clock::time_point pull_ends_;
  bool joined_ = false;
  bool full_ = false;
  std::string complaint_;
  std::string told_;
};

}  // namespace waybill::transport::nats
