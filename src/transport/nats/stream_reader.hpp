// Pulling from a JetStream consumer. A message is acknowledged only once the program has finished with it, so the
// server gives to another member whatever this one had not finished when it died.
#pragma once

#include <memory>
#include <string>

#include "transport/nats/ledger.hpp"
#include "transport/nats/session.hpp"
#include "transport/nats/stream_admin.hpp"

namespace waybill::transport::nats {

class StreamReader {
 public:
  StreamReader(Session& session, Retention retention);

  void run();

 private:
  bool keep_waiting();
  void reassure();
  void join();
  void refuse(const Error& why);
  void complain(const Error& why);
  void look_for_jam();
  void leave();
  void collect_the_rest();
  void pull();
  void take(const Message& message);
  void take_status(const Message& message);
  [[nodiscard]] bool is_own(const Message& message) const;

  Session* session_;
  Retention retention_;
  bool in_group_;
  Consumer consumer_;
  std::string inbox_;
  Subscription subscription_;
  std::shared_ptr<Ledger> ledger_;

  PullLimits limits_;
  std::size_t expected_ = 0;  ///< What the pull that is under way may still bring.
  Clock::time_point pull_ends_;
  Clock::time_point reassured_at_;
  Clock::time_point looked_for_jam_at_;
  Clock::time_point leaving_ends_;
  bool joined_ = false;
  bool refused_ = false;
  bool full_ = false;
  std::string complaint_;
  std::string told_;
  std::string told_of_jam_;
};

}  // namespace waybill::transport::nats
