// `nats://`: finding a server. The link's one peer is the server that it is connected to.
#include <algorithm>
#include <random>
#include <thread>

#include "transport/nats/dialer.hpp"
#include "transport/nats/session.hpp"
#include "transport/options.hpp"
#include "transport/threads.hpp"

namespace waybill::transport {
namespace {

class NatsTransport final : public Transport {
 public:
  NatsTransport(Host& host, nats::Settings settings) : host_(&host), settings_(std::move(settings)) {
    for (const std::string& endpoint : settings_.servers) servers_.push_back({endpoint});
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
    dialer_.cancel();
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
    for (const nats::Server& server : std::vector(servers_)) {
      const Result<void> served = serve(server);
      if (!set_session(nullptr) || served) return;
      if (!reason || reason->reason().ends_with("no answer")) reason = served.error();
    }
    if (reason) host_->failed(*reason);
  }

  Result<void> serve(const nats::Server& server) {
    const Result<std::shared_ptr<nats::Client>> client = dialer_.dial(settings_, server);
    if (!client) return client.error();
    const auto session = std::make_shared<nats::Session>(*host_, settings_, identity_, *client);
    Result<void> served = set_session(session) ? session->run(server.endpoint) : Result<void>();
    learn_of((*client)->known_servers(), server);
    (*client)->close();
    if (served) std::ranges::stable_partition(servers_, [&](auto& other) { return other.endpoint != server.endpoint; });
    return served;
  }

  void learn_of(const std::vector<std::string>& endpoints, const nats::Server& teller) {
    const Result<Endpoint> place = parse_endpoint(teller.endpoint);
    const std::string known_as = teller.known_as.empty() && place ? place->host : teller.known_as;
    for (const std::string& endpoint : endpoints) {
      if (std::ranges::count(servers_, endpoint, &nats::Server::endpoint) == 0)
        servers_.push_back({endpoint, known_as});
    }
  }

  Host* host_;
  nats::Settings settings_;
  nats::Identity identity_;
  nats::Dialer dialer_;
  /// Those of the address, and those that they told of. The last one lost is last.
  std::vector<nats::Server> servers_;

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
  host.replies_by(settings->durable() ? Replies::none : Replies::subject);
  return std::make_unique<NatsTransport>(host, std::move(*settings));
}

}  // namespace waybill::transport
