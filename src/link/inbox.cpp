#include "link/inbox.hpp"

#include <algorithm>
#include <utility>

namespace waybill::links {
namespace {

constexpr std::size_t most_kept = std::size_t{4} << 20;
/// Pausing cannot hold back connections and errors, so on a link that nobody polls they stop this far past the limit.
constexpr std::size_t room_for_notices = std::size_t{16} << 20;

}  // namespace

void Mail::clear() {
  if (bytes.capacity() + (events.capacity() * sizeof(Event)) > most_kept) *this = Mail();
  events.clear();
  bytes.clear();
  messages = 0;
}

Inbox::Writer::~Writer() {
  const bool is_news = !inbox_->mail_.events.empty() && !inbox_->has_mail_.load(std::memory_order_relaxed);
  if (is_news) inbox_->has_mail_ = true;
  lock_.unlock();
  if (is_news) inbox_->on_arrival_();
}

void Inbox::Writer::add(Event&& event) {
  Inbox& inbox = *inbox_;
  if (inbox.closed_) return;
  const bool has_messages = event.kind == Event::Kind::messages;
  if (event.error) ++inbox.stats_.errors;
  if (!has_messages && event.kind != Event::Kind::end && inbox.size_of_events_ > inbox.limit_ + room_for_notices)
    return;
  inbox.size_of_events_ += sizeof(Event) + (event.error ? 2 * event.error->message().size() : 0);
  event.end = inbox.mail_.bytes.size();
  inbox.mail_.events.push_back(std::move(event));
  if (has_messages && inbox.tap_) inbox.flush_tap();
}

bool Inbox::Writer::pause_if_full(const std::weak_ptr<transport::Channel>& channel) {
  if (inbox_->size() < inbox_->limit_) return false;
  auto& paused = inbox_->paused_;
  auto kept = channel.lock();
  if (kept && (paused.empty() || paused.back() != kept)) paused.push_back(std::move(kept));
  return true;
}

Inbox::Inbox(transport::EventLoop& loop, std::size_t limit, std::function<void()> on_arrival)
    : loop_(&loop), limit_(limit), on_arrival_(std::move(on_arrival)) {}

void Inbox::set_tap(std::unique_ptr<transport::Tap> tap) {
  const std::lock_guard lock(mutex_);
  tap_ = std::move(tap);
}

void Inbox::flush_tap() {
  const Result<void> flushed = tap_->flush();
  if (flushed) return;
  tapped_ = flushed;
  tap_.reset();
  ++stats_.errors;
  mail_.events.push_back({.kind = Event::Kind::error, .error = flushed.error(), .end = mail_.bytes.size()});
}

void Inbox::take(Mail& empty) {
  std::unique_lock lock(mutex_);
  std::swap(mail_, empty);
  size_of_events_ = 0;
  has_mail_.store(false, std::memory_order_relaxed);
  if (!paused_.empty()) resume_all(lock);
}

Result<void> Inbox::close() {
  Mail unread;
  std::unique_lock lock(mutex_);
  closed_ = true;
  tap_.reset();
  stats_.dropped += mail_.messages;
  std::swap(mail_, unread);
  size_of_events_ = 0;
  Result<void> tapped = tapped_;
  resume_all(lock);
  return tapped;
}

void Inbox::resume_all(std::unique_lock<std::mutex>& lock) {
  auto channels = std::exchange(paused_, {});
  lock.unlock();
  loop_->post([channels = std::move(channels)] {
    for (const auto& channel : channels) channel->resume();
  });
}

void Inbox::count_dropped(std::size_t messages) {
  const std::lock_guard lock(mutex_);
  stats_.dropped += messages;
}

void Inbox::count_error() {
  const std::lock_guard lock(mutex_);
  ++stats_.errors;
}

void Inbox::add_to(LinkStats& stats) {
  const std::lock_guard lock(mutex_);
  stats.messages_received += stats_.messages_received;
  stats.bytes_received += stats_.bytes_received;
  stats.dropped += stats_.dropped;
  stats.errors += stats_.errors;
}

}  // namespace waybill::links
