#include "output/outlet.hpp"

#include <algorithm>
#include <thread>
#include <utility>

#include "output/watch.hpp"
#include "system.hpp"
#include "text/text.hpp"

namespace waybill::cli {

using namespace std::chrono_literals;

Error interruption() { return {ErrorCode::closed, "interrupted"}; }

Error no_peer(const Link& link, double seconds) {
  const LinkStatus status = link.status();
  const std::string address = link.address();
  std::string cause = status.listener ? "no peer connected"
                                      : concat("no answer; ", why_no_answer(address.substr(0, address.find(':'))));
  if (status.last_error) cause = status.last_error->reason();
  return {ErrorCode::timeout, concat("gave up after ", seconds_text(seconds), ": ", cause), {address}};
}

Result<void> await_peer(const Link& link, std::optional<double> seconds) {
  if (link.connected()) return {};
  const Clock::time_point start = Clock::now();
  // Even with no time to wait, the first attempt to connect gets its chance.
  const Clock::duration patience = std::max<Clock::duration>(duration_of(seconds.value_or(1e12)), 100ms);
  while (!link.connected()) {
    if (interrupted()) return interruption();
    const Clock::duration waited = Clock::now() - start;
    if (waited >= patience) return no_peer(link, *seconds);
    std::this_thread::sleep_for(std::clamp<Clock::duration>(waited / 4, 200us, 20ms));
  }
  return {};
}

Result<void> await_departure(Link& link, double seconds) {
  Clock::time_point moved_at = Clock::now();
  for (std::uint64_t queued = link.stats().bytes_queued;;) {
    Result<void> flushed = link.flush(100ms);
    if (flushed || flushed.error().code() != ErrorCode::timeout) return flushed;
    const std::uint64_t before = std::exchange(queued, link.stats().bytes_queued);
    if (queued != before) moved_at = Clock::now();
    const double patience = interrupted() ? std::min(seconds, 1.0) : seconds;
    if (Clock::now() - moved_at < duration_of(patience)) continue;
    if (!link.connected()) return no_peer(link, patience);
    return Error(
        ErrorCode::timeout,
        concat("gave up with ", rough_size(queued), " unsent: the peer has taken nothing for ", seconds_text(patience)),
        {link.address()});
  }
}

}  // namespace waybill::cli
