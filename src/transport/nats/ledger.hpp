// The messages that a link has taken from a stream and not answered for. The reading thread and the handlers' share it.
#pragma once

#include <condition_variable>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "transport/nats/client.hpp"
#include "transport/transport.hpp"

namespace waybill::transport::nats {

/// Messages are known by their reply subjects.
class Ledger {
 public:
  Ledger(std::shared_ptr<Client> client, bool in_group) noexcept : client_(std::move(client)), in_group_(in_group) {}

  void add(const std::string& reply);
  void answer(const std::string& reply, Outcome outcome);
  /// Sends the same words for each message, and keeps them all.
  void answer_all(std::string_view words);

  bool empty();
  /// Waits a moment for it to hold no more than `most`, and gives how many it holds.
  std::size_t await_at_most(std::size_t most);
  /// Whether a message has been given back for later since the last call.
  bool take_postponed();

 private:
  struct Entry {
    std::uint64_t place;  ///< In the order of arrival.
    Clock::time_point arrived;
  };

  std::string verdict_on(const std::string& reply, Outcome outcome, Clock::duration work);
  std::string postpone(Clock::duration backoff, Clock::duration wasted);

  std::shared_ptr<Client> client_;
  bool in_group_;
  std::mutex mutex_;
  std::condition_variable answered_;
  std::map<std::string, Entry> entries_;
  std::uint64_t added_ = 0;
  Clock::time_point last_answer_;
  Clock::time_point next_retry_;
  bool postponed_ = false;
};

}  // namespace waybill::transport::nats
