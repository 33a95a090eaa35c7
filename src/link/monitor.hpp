// The rule of ownership in a link.
//
//   The transport's state belongs to whoever holds the LOOP (see driver.hpp), and the handlers' state to whoever holds
//   the TURN (see receive/turn_state.hpp). They meet only in the inbox and the outboxes.
//
// There are three mutexes. Whoever needs two takes them in this order:
//
//   1. `Monitor::mutex`  the inbox, who has the turn, who waits in `receive` or `call`, and what `status` shows
//   2. the sender's      the list of peers and their outboxes
//   3. the driver's      who has the loop
//
// None is held during a call to a transport, a handler or a constructor. A `Framing` does run under one, since it only
// looks at bytes.
#pragma once

#include <atomic>
#include <condition_variable>
#include <mutex>

#include "link/phase.hpp"

namespace waybill::links {

using Lock = std::unique_lock<std::mutex>;

struct Monitor {
  [[nodiscard]] bool is_open() const noexcept { return phase.load() == Phase::open; }

  std::mutex mutex;
  std::condition_variable changed;
  std::atomic<Phase> phase{Phase::open};
  /// Set under the mutex by whoever changes anything that the turn's holder goes by: events, handlers, receivers, the
  /// stop generation or the phase. So between two messages the holder reads this one flag.
  std::atomic<bool> news{false};
};

}  // namespace waybill::links
