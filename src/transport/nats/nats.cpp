// `nats://`: finding a server. The link's one peer is the server that it is connected to.
#include <algorithm>
#include <random>
#include <thread>

#include "transport/nats/session.hpp"
#include "transport/threads.hpp"

namespace waybill::transport {
namespace {

class NatsTransport final : public Transport {
 public:
  NatsTransport(Host& host, nats::Settings settings)
      : host_(&host), settings_(std::move(settings)), servers_(settings_.servers) {
    // Links that are given the same list spread over it.
    std::shuffle(servers_.begin(), servers_.end(), std::random_device());
    thread_ = start_thread([this] {
      while (await_request()) try_each_server();
    });
  }

  ~NatsTransport() override {
    {
      const std::scoped_lock lock(mutex_);
      stopping_ = true;
      if (session_) session_->abort();
    }
    changed_.notify_all();
    thread_.join();
  }

  void connect() override {
    const std::scoped_lock lock(mutex_);
    requested_ = true;
    changed_.notify_all();
  }

 private:
  bool await_request() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return requested_ || stopping_; });
    requested_ = false;
    return !stopping_;
  }

  /// False if the transport is stopping.
  bool set_session(std::shared_ptr<nats::Session> session) {
    const std::scoped_lock lock(mutex_);
    session_ = std::move(session);
    return !stopping_;
  }

  // A server that answered and then refused has more to tell than one that is down.
  void try_each_server() {
    std::optional<Error> reason;
    for (const std::string& server : std::vector(servers_)) {
      const Result<void> served = serve(server);
      if (!set_session(nullptr) || served) return;
      if (!reason || reason->reason().ends_with("no answer")) reason = served.error();
    }
    if (reason) host_->failed(*reason);
  }

  Result<void> serve(const std::string& server) {
    const Result<std::shared_ptr<nats::Client>> client = nats::Client::connect(settings_, server);
    if (!client) return client.error();
    const auto session = std::make_shared<nats::Session>(*host_, settings_, identity_, *client);
    Result<void> served = set_session(session) ? session->run(server) : Result<void>();
    for (std::string& other : (*client)->known_servers()) {
      if (std::ranges::find(servers_, other) == servers_.end()) servers_.push_back(std::move(other));
    }
    (*client)->close();
    if (served) std::ranges::stable_partition(servers_, [&](const std::string& other) { return other != server; });
    return served;
  }

  Host* host_;
  nats::Settings settings_;
  nats::Identity identity_;
  std::vector<std::string> servers_;  ///< Those of the address, and those that they told of. The last one lost is last.

  std::mutex mutex_;
  std::condition_variable changed_;
  std::shared_ptr<nats::Session> session_;
  bool requested_ = false;
  bool stopping_ = false;
  std::thread thread_;
};

}  // namespace

Result<std::unique_ptr<Transport>> open_nats(const Address& address, Host& host) {
  Result<nats::Settings> settings = nats::Settings::from(address);
  if (!settings) return settings.error();
  if (const Result<void> usable = nats::Client::check(*settings); !usable) return usable.error();
  return std::make_unique<NatsTransport>(host, std::move(*settings));
}

}  // namespace waybill::transport
