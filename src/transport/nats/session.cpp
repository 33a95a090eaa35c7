#include "transport/nats/session.hpp"

#include <algorithm>
#include <span>
#include <thread>

#include "text/text.hpp"
#include "transport/threads.hpp"

namespace waybill::transport::nats {
namespace {

constexpr std::string_view payload_limit = "the most that the server's max_payload allows";

// What was queued before the server's limit was known may exceed it.
std::size_t publish_what_fits(Session& session, Carrier& carrier, std::span<const Publication> packets) {
  const std::size_t most = carrier.largest_packet();
  const bool only_answers = session.settings().has_wildcard();
  const auto fits = [&](const Publication& packet) {
    return packet.body.size() <= most && (!only_answers || packet.purpose == Purpose::answer);
  };
  const Publication& first = packets.front();
  if (fits(first)) return carrier.publish({packets.begin(), std::ranges::find_if_not(packets, fits)});

  const Error why = first.body.size() <= most
                        ? Error(ErrorCode::invalid_argument, "a subject with a wildcard can only receive and answer")
                        : Error(ErrorCode::limit, concat("a message of ", first.body.size(), " bytes is over ",
                                                         size_text(most), ", ", payload_limit));
  if (first.purpose == Purpose::request) session.line().undeliverable(first.route, why);
  session.line().lost(1, why);
  return 1;
}

}  // namespace

Result<void> Session::run(const std::string& server) {
  const std::unique_ptr<Carrier> carrier =
      settings_->durable() ? make_jetstream_carrier(*this) : make_plain_carrier(*this);
  if (Result<void> prepared = carrier->prepare(); !prepared) return prepared;
  host_->limit_packets(carrier->largest_packet(), std::string(payload_limit));
  line_ = host_->attach(shared_from_this(), server, Writes::direct);
  if (!line_) return {};
  line_->open();

  std::thread reader = start_thread([&] { carrier->read(); });
  Result<void> permitted;
  for (std::vector<Publication> packets; permitted && await_packets(packets); packets.clear()) {
    if (!packets.empty()) line_->wrote(publish_what_fits(*this, *carrier, packets));
    permitted = client_->permitted();
  }
  const bool broken = !finishing_ && client_->closed();
  giving_up_ = true;
  reader.join();

  // Acknowledgements may still be in the client's buffer.
  if (alive()) (void)client_->flush(std::chrono::seconds(1));
  if (permitted && broken) permitted = client_->last_error();
  client_->close();
  line_->ended(permitted ? std::nullopt : std::optional(permitted.error()));
  return {};
}

std::size_t Session::write(Batch batch) {
  constexpr std::size_t most_in_flight = 2048;
  const std::scoped_lock lock(mutex_);
  for (; !batch.empty() && outgoing_.size() < most_in_flight; batch.pop()) {
    outgoing_.push_back({std::string(batch.front()), batch.front_purpose(), std::string(batch.front_route())});
  }
  changed_.notify_all();
  return 0;
}

bool Session::await_packets(std::vector<Publication>& packets) {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, glance, [&] { return !outgoing_.empty() || finishing_ || aborted_; });
  packets.swap(outgoing_);
  lock.unlock();
  return reading();
}

void Session::resume() {
  const std::scoped_lock lock(mutex_);
  full_ = false;
  changed_.notify_all();
}

void Session::finish() {
  const std::scoped_lock lock(mutex_);
  finishing_ = true;
  changed_.notify_all();
}

void Session::abort() {
  const std::scoped_lock lock(mutex_);
  aborted_ = true;
  changed_.notify_all();
}

bool Session::should_subscribe() const {
  const bool takes_from_others = settings_->durable() || !settings_->queue.empty();
  return settings_->subscribe && (!takes_from_others || host_->wants_messages());
}

bool Session::hand_over(std::string_view packet, Arrival arrival) {
  // Set beforehand, because `resume` may come before `received` has returned.
  std::unique_lock lock(mutex_);
  full_ = true;
  lock.unlock();
  return line_->received(packet, std::move(arrival));
}

bool Session::await_room() {
  std::unique_lock lock(mutex_);
  return changed_.wait_for(lock, glance, [&] { return !full_ || finishing_ || aborted_; });
}

Result<void> Session::confirm() const {
  natsStatus status = NATS_TIMEOUT;
  while (status == NATS_TIMEOUT && alive()) status = client_->flush(glance * 5);
  return status == NATS_OK ? client_->permitted() : client_->last_error();
}

void Session::pause(Clock::duration time) {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, time, [&] { return finishing_ || aborted_; });
}

}  // namespace waybill::transport::nats
