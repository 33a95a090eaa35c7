// The calls of `receive` that are waiting, and what earlier ones took. The monitor's mutex guards it.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <vector>

#include "link/monitor.hpp"
#include "link/receive/event.hpp"
#include "link/receive/routes.hpp"
#include "link/receive/turn_state.hpp"

namespace waybill::links {

class Reporter;

/// A message that is not finished with, although no handler has it. Its transport is not yet told that it is
/// handled, and a peer that has half-closed stays for the reply.
struct Lease {
  static Lease of(const Message& message);
  void end(const Reporter& reporter, Outcome outcome) const;

  std::shared_ptr<PeerLine> line;
  std::shared_ptr<Receipt> receipt;
};

/// A call of `receive`. Until it has had one message, it comes before the handlers and any later call.
struct Receiver {
  enum class State : std::uint8_t { waiting, being_served, served, gone };

  explicit Receiver(detail::TypedHandler function) : handler{.function = std::move(function), .receiver = this} {}
  [[nodiscard]] bool is_served() const noexcept { return state.load() == State::served; }

  ClassHandler handler;
  std::atomic<State> state{State::waiting};
  bool has_seen_unclaimed = false;
  Lease lease;
};

using ReceiverList = std::vector<std::shared_ptr<Receiver>>;

class Receivers {
 public:
  explicit Receivers(Monitor& monitor) noexcept : monitor_(&monitor) {}

  // With the mutex held.

  void enter(const std::shared_ptr<Receiver>& receiver);
  /// No message comes after this. Gives whether one came before, and then keeps its lease for this thread.
  bool leave(Lock& lock, Receiver& receiver);
  /// Oldest first.
  [[nodiscard]] const ReceiverList& waiting() const noexcept { return waiting_; }
  /// Each type that `receive` has ever been asked for. The functions are null.
  [[nodiscard]] const std::vector<ClassHandler>& asked_for() const noexcept { return asked_for_; }

  // Without it.

  /// For the turn's holder. False if the receiver has gone. Otherwise it stays until `end_serving`.
  static bool begin_serving(Receiver& receiver) noexcept;
  /// `message` is null if it was not served after all.
  void end_serving(Receiver& receiver, const Message* message);
  void note_unclaimed_seen(const ReceiverList& receivers);
  /// The program is done with what `receive` gave this thread, or with a thread of 0, any thread.
  void end_leases(const Reporter& reporter, TurnState::Thread thread);

 private:
  struct Held {
    TurnState::Thread thread;
    Lease lease;
  };

  Monitor* monitor_;
  ReceiverList waiting_;
  std::vector<ClassHandler> asked_for_;
  std::vector<Held> leases_;
  std::atomic<bool> has_leases_{false};
};

}  // namespace waybill::links
