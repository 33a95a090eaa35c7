// One connection's share of a NATS link. Two threads serve it, so that the client's blocking calls never hold up the
// link's loop: one publishes and one reads.
#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "transport/nats/client.hpp"
#include "transport/transport.hpp"

namespace waybill::transport::nats {

/// What outlasts a connection.
struct Identity {
  std::string name = unique_word();
  std::uint64_t published = 0;  ///< With `name`, it lets a stream recognise a message that is sent again.
};

struct Publication {
  std::string body;
  Purpose purpose;
  std::string route;
};

class Session final : public Channel, public std::enable_shared_from_this<Session> {
 public:
  Session(Host& host, const Settings& settings, Identity& identity, std::shared_ptr<Client> client)
      : host_(&host), settings_(&settings), identity_(&identity), client_(std::move(client)) {}

  /// Publishes on this thread until the line has ended. An error means that it never began.
  Result<void> run(const std::string& server);

  std::size_t write(Batch batch) override;
  void resume() override;
  void finish() override;
  void abort() override;

  // For the carrier.

  [[nodiscard]] Host& host() const noexcept { return *host_; }
  [[nodiscard]] const Settings& settings() const noexcept { return *settings_; }
  [[nodiscard]] Identity& identity() const noexcept { return *identity_; }
  [[nodiscard]] const std::shared_ptr<Client>& client() const noexcept { return client_; }
  [[nodiscard]] Line& line() const noexcept { return *line_; }

  [[nodiscard]] bool alive() const noexcept { return !aborted_ && !client_->closed(); }
  [[nodiscard]] bool reading() const noexcept { return !finishing_ && !giving_up_ && alive(); }
  /// Whether the link is closing, and not just this connection.
  [[nodiscard]] bool closing() const noexcept { return finishing_; }
  /// A member of a group must not take work that it cannot do, as a sender with the workers' address would.
  [[nodiscard]] bool should_subscribe() const;
  /// Passes a message on. False means that the link is full: call `await_room` before the next.
  bool hand_over(std::string_view packet, Arrival arrival = {});
  /// Waits a moment at most. True once the link has room.
  bool await_room();
  /// Waits until the server has dealt with all that came before.
  Result<void> confirm() const;
  /// Sleeps, unless the session ends.
  void pause(Clock::duration time);

 private:
  bool await_packets(std::vector<Publication>& packets);

  Host* host_;
  const Settings* settings_;
  Identity* identity_;
  std::shared_ptr<Client> client_;
  std::shared_ptr<Line> line_;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<Publication> outgoing_;
  bool full_ = false;
  std::atomic<bool> finishing_{false};
  std::atomic<bool> giving_up_{false};
  std::atomic<bool> aborted_{false};
};

/// How messages travel: plain NATS, or JetStream.
class Carrier {
 public:
  Carrier() = default;
  Carrier(const Carrier&) = delete;
  Carrier& operator=(const Carrier&) = delete;
  virtual ~Carrier() = default;

  /// Before the line opens.
  virtual Result<void> prepare() = 0;
  [[nodiscard]] virtual std::size_t largest_packet() const = 0;
  /// Gives how many, from the first, are dealt with: taken by the server, or reported lost. The link offers the rest
  /// to the next connection.
  virtual std::size_t publish(std::span<const Publication> packets) = 0;
  /// The reading thread's whole work.
  virtual void read() = 0;
};

std::unique_ptr<Carrier> make_plain_carrier(Session& session);
std::unique_ptr<Carrier> make_jetstream_carrier(Session& session);

}  // namespace waybill::transport::nats
