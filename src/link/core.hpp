// What a `Link` points to: it owns the parts, is the host of the transport, reconnects and closes.
#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "link/dispatcher.hpp"
#include "link/driver.hpp"
#include "link/inbox.hpp"
#include "link/sender.hpp"
#include "link/settings.hpp"
#include "link/spare_buffer.hpp"

namespace waybill::detail {

class LinkCore final : public transport::Host {
 public:
  LinkCore(waybill::Address address, links::Settings settings);

  /// Call `close` afterwards even if this fails.
  Result<void> open(const transport::Scheme& scheme);
  Result<void> send(std::string_view body, bool text, const Peer* to);
  Result<void> send(Reference object, const Peer* to);
  Result<void> send_bare_text(std::string_view text);
  std::size_t run(links::Clock::time_point deadline);
  Result<void> receive(TypedHandler handler, std::chrono::nanoseconds time);
  Result<void> flush(std::chrono::nanoseconds time);
  Result<void> close(std::chrono::nanoseconds time);
  /// Whether this is the copy that `fork` gave a child. It has no threads, and its sockets and files are the parent's.
  [[nodiscard]] bool is_inherited() const noexcept;
  /// Keeps the core, which `self` points to, from ever being destroyed.
  void abandon(std::shared_ptr<LinkCore> self) noexcept { abandoned_ = std::move(self); }

  [[nodiscard]] std::string address();
  [[nodiscard]] std::uint16_t port();
  [[nodiscard]] LinkStats stats();
  [[nodiscard]] LinkStatus status();
  /// The error, with the link as its place.
  [[nodiscard]] Error placed(const Error& error) { return error.in(address()); }

  [[nodiscard]] const links::Settings& settings() const noexcept { return settings_; }
  links::Inbox& inbox() noexcept { return inbox_; }
  links::Sender& sender() noexcept { return sender_; }
  links::Dispatcher& dispatcher() noexcept { return dispatcher_; }
  void note_peer_gone(const std::optional<Error>& why);
  /// On the loop, or failing that as the link closes.
  void abort_later(std::shared_ptr<transport::Channel> channel);

  transport::EventLoop& loop() override { return loop_; }
  [[nodiscard]] std::size_t max_packet() const override;
  [[nodiscard]] bool wants_messages() const override { return dispatcher_.wants_messages(); }
  std::shared_ptr<transport::Line> attach(std::shared_ptr<transport::Channel> channel, std::string address,
                                          transport::Writes writes) override;
  void failed(const Error& why) override;
  void report(const Error& error) override;
  void dropped(std::size_t messages) override;
  void listening(std::uint16_t port, bool loopback_only) override;
  void limit_packets(std::size_t bytes, std::string what) override;
  void progress(double fraction) override;
  void exhausted() override;

 private:
  Result<void> send(const links::Outgoing& message, const Peer* to);
  Error refusal_on_loop(std::string_view call);
  Error refusal_of(std::string_view body);
  Result<void> open_tap();
  void connect_later();
  void connect();
  void abort_channels();
  Result<void> explained(const Result<void>& outcome);

  waybill::Address address_;
  links::Settings settings_;
  transport::EventLoop loop_;
  links::Driver driver_;
  links::Inbox inbox_;
  links::Sender sender_;
  links::Dispatcher dispatcher_;
  std::unique_ptr<transport::Transport> transport_;

  std::int64_t process_;
  std::shared_ptr<LinkCore> abandoned_;
  links::SpareBuffer spare_;
  std::mutex close_mutex_;

  std::mutex mutex_;
  std::string shown_;
  std::uint16_t port_ = 0;
  bool loopback_only_ = false;
  bool connect_pending_ = false;
  bool exhausted_ = false;
  bool closed_ = false;
  links::Clock::duration retry_after_{};
  links::Clock::time_point attached_at_;
  links::Clock::time_point turned_away_at_;
  std::optional<Error> last_error_;
  std::optional<double> progress_;
  std::vector<std::shared_ptr<transport::Channel>> doomed_;
};

}  // namespace waybill::detail
