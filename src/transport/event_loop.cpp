#include "transport/event_loop.hpp"

#include <new>
#include <utility>

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>

namespace waybill::transport {

namespace asio = boost::asio;

class EventLoop::Context : public asio::io_context {
 public:
  // The timer makes the reactor open its descriptors now, so that `open` is what fails if there are none.
  Context() : asio::io_context(most_threads) { const asio::steady_timer timer(*this); }

  // On Windows, shutting down waits until no work is left.
  void shutdown() {
    work_.reset();
    asio::io_context::shutdown();
  }

 private:
#ifdef _WIN32
  // A completion port counts each thread that has left it and is still busy, and wakes no other beyond this number.
  static constexpr int most_threads = 1 << 15;
#else
  static constexpr int most_threads = 1;
#endif

  asio::executor_work_guard<executor_type> work_{get_executor()};
};

EventLoop::EventLoop() : context_(std::make_unique<Context>()) {}
EventLoop::~EventLoop() = default;

asio::io_context& EventLoop::context() noexcept { return *context_; }

void EventLoop::post(std::function<void()> callback) {
  ++posts_;
  asio::post(*context_, [this, callback = std::move(callback)] {
    --posts_;
    callback();
  });
  if (on_post_) on_post_();
}

void EventLoop::after(Clock::duration delay, std::function<void()> callback) {
  auto timer = std::make_shared<asio::steady_timer>(*context_, delay);
  timer->async_wait([timer, callback = std::move(callback)](boost::system::error_code cancelled) {
    if (!cancelled) callback();
  });
}

bool EventLoop::runs_on_this_thread() const noexcept { return context_->get_executor().running_in_this_thread(); }

std::span<char> EventLoop::scratch() {
  scratch_.resize(std::size_t{256} << 10);
  return {scratch_.data(), scratch_.size()};
}

void EventLoop::run_one(Clock::time_point deadline) {
  try {
    deadline == Clock::time_point::max() ? context_->run_one() : context_->run_one_until(deadline);
  } catch (const std::bad_alloc&) {
    if (on_exhaustion_) on_exhaustion_();
  }
}

bool EventLoop::poll_one() {
  try {
    return context_->poll_one() != 0;
  } catch (const std::bad_alloc&) {
    if (on_exhaustion_) on_exhaustion_();
    return true;
  }
}

void EventLoop::interrupt() {
  asio::post(*context_, [] {});
}

void EventLoop::shut_down() { context_->shutdown(); }

}  // namespace waybill::transport
