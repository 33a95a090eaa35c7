#include "transport/tcp.hpp"

#include <list>

#include <boost/asio/ip/v6_only.hpp>
#include <boost/asio/steady_timer.hpp>

#include "transport/acceptor.hpp"
#include "transport/ip.hpp"
#include "transport/plain_session.hpp"
#include "transport/segments/session.hpp"
#include "transport/stream_session.hpp"

namespace waybill::transport {
namespace {

using boost::asio::ip::tcp;

constexpr std::chrono::seconds connect_limit{5};

Result<std::chrono::seconds> read_keepalive(const Address& address) {
  OptionReader options(address);
  const std::chrono::nanoseconds limit = options.time("keepalive", std::chrono::seconds(30));
  if (const Result<void> read = options.result(); !read) return read.error();
  return std::min<std::chrono::seconds>(std::chrono::ceil<std::chrono::seconds>(limit), std::chrono::hours(12));
}

void tune(TcpSocket& socket, std::chrono::seconds keepalive) {
  Fault ignored;
  socket.set_option(tcp::no_delay(true), ignored);
  if (keepalive.count() != 0) set_keepalive(native_of(socket), keepalive);
}

class TcpClient final : public Transport {
 public:
  TcpClient(Host& host, const Endpoint& endpoint, std::chrono::seconds keepalive, TakeSocket take)
      : host_(&host),
        finder_(host.loop().context(), endpoint.host),
        port_(endpoint.port),
        keepalive_(keepalive),
        take_(std::move(take)),
        socket_(host.loop().context()),
        timer_(host.loop().context()) {}

  void connect() override {
    finder_.find([this](const HostFinder<tcp>::Found& found) {
      if (!found) return host_->failed(found.error());
      addresses_ = *found;
      first_fault_.clear();
      try_address(0);
    });
  }

 private:
  void try_address(std::size_t index) {
    const tcp::endpoint target(addresses_[index], port_);
    Fault fault;
    socket_.open(target.protocol(), fault);
    if (fault) return try_next(index, fault);
    keep_from_children(native_of(socket_));
    timer_.expires_after(connect_limit);
    timer_.async_wait([this](Fault cancelled) {
      if (!cancelled && timer_.expiry() <= Clock::now()) socket_.close(cancelled);
    });
    socket_.async_connect(target, [this, index, target](Fault outcome) {
      timer_.expires_at(Clock::time_point::max());
      if (!socket_.is_open()) outcome = boost::asio::error::timed_out;
      // With nobody listening, the system may give a socket the very port that it is calling.
      if (!outcome && socket_.local_endpoint(outcome) == target) outcome = boost::asio::error::connection_refused;
      if (outcome) return try_next(index, outcome);
      tune(socket_, keepalive_);
      take_(std::move(socket_), ip_text(target.address(), port_));
    });
  }

  void try_next(std::size_t index, const Fault& fault) {
    Fault ignored;
    socket_.close(ignored);
    if (!first_fault_) first_fault_ = fault;
    if (index + 1 < addresses_.size()) return try_address(index + 1);
    const bool refused = first_fault_ == boost::asio::error::connection_refused;
    host_->failed(
        {ErrorCode::connection, concat("cannot connect: ", refused ? "connection refused, so nothing listens there yet"
                                                                   : first_fault_.message())});
  }

  Host* host_;
  HostFinder<tcp> finder_;
  std::uint16_t port_;
  std::chrono::seconds keepalive_;
  TakeSocket take_;
  TcpSocket socket_;
  boost::asio::steady_timer timer_;
  std::vector<IpAddress> addresses_;
  Fault first_fault_;
};

class TcpListener final : public Transport {
 public:
  TcpListener(Host& host, std::chrono::seconds keepalive, TakeSocket take)
      : host_(&host), keepalive_(keepalive), take_(std::move(take)) {}

  /// A name such as `localhost` may have several addresses. Only the first must work.
  Result<void> listen(const std::vector<IpAddress>& addresses, std::uint16_t port) {
    Fault fault = add_acceptor({addresses.front(), port});
    if (!fault) port = acceptors_.front().socket().local_endpoint(fault).port();
    if (fault) return cannot_listen(addresses.front(), port, fault);
    for (const IpAddress& address : std::span(addresses).subspan(1)) add_acceptor({address, port});
    const auto is_loopback = [](const IpAddress& address) { return address.is_loopback(); };
    host_->listening(port, std::all_of(addresses.begin(), addresses.end(), is_loopback));
    return {};
  }

  void stop_accepting() override {
    for (Acceptor<tcp>& acceptor : acceptors_) acceptor.close();
  }

 private:
  Fault add_acceptor(const tcp::endpoint& endpoint) {
    Acceptor<tcp>& acceptor = acceptors_.emplace_back(*host_);
    Fault fault;
    acceptor.socket().open(endpoint.protocol(), fault);
    if (fault) return fault;
    allow_rebinding(native_of(acceptor.socket()));
    if (endpoint.address().is_v6()) acceptor.socket().set_option(boost::asio::ip::v6_only(false), fault);
    return acceptor.listen(endpoint, [this](TcpSocket socket, const tcp::endpoint& from) {
      tune(socket, keepalive_);
      take_(std::move(socket), ip_text(from.address(), from.port()));
    });
  }

  Host* host_;
  std::chrono::seconds keepalive_;
  TakeSocket take_;
  std::list<Acceptor<tcp>> acceptors_;
};

TakeSocket as_plain_peer(const Address& address, Host& host) {
  if (address.option("dialect") == "unreal") return as_unreal_peer(address, host);
  return [&host](TcpSocket socket, std::string peer) { start_plain_session(host, std::move(socket), std::move(peer)); };
}

}  // namespace

void start_plain_session(Host& host, boost::asio::generic::stream_protocol::socket socket, std::string address) {
  std::make_shared<StreamSession<decltype(socket)>>(host, std::move(socket))->start(std::move(address));
}

Result<std::unique_ptr<Transport>> open_tcp_client(const Address& address, const Endpoint& endpoint, Host& host,
                                                   TakeSocket take) {
  const Result<std::chrono::seconds> keepalive = read_keepalive(address);
  if (!keepalive) return keepalive.error();
  if (endpoint.port == 0) return Error(ErrorCode::invalid_argument, "only a listener can have port 0");
  return std::make_unique<TcpClient>(host, endpoint, *keepalive, std::move(take));
}

Result<std::unique_ptr<Transport>> open_tcp_listener(const Address& address, const Endpoint& endpoint, Host& host,
                                                     TakeSocket take) {
  const Result<std::chrono::seconds> keepalive = read_keepalive(address);
  if (!keepalive) return keepalive.error();
  const HostFinder<tcp>::Found found = HostFinder<tcp>(host.loop().context(), endpoint.host).find();
  if (!found) return found.error();
  auto listener = std::make_unique<TcpListener>(host, *keepalive, std::move(take));
  if (const Result<void> listening = listener->listen(*found, endpoint.port); !listening) return listening.error();
  return listener;
}

Result<std::unique_ptr<Transport>> open_tcp(const Address& address, Host& host) {
  const Result<Endpoint> endpoint = parse_bare_endpoint(address);
  if (!endpoint) return endpoint.error();
  return open_tcp_client(address, *endpoint, host, as_plain_peer(address, host));
}

Result<std::unique_ptr<Transport>> open_tcp_listen(const Address& address, Host& host) {
  const Result<Endpoint> endpoint = parse_bare_endpoint(address);
  if (!endpoint) return endpoint.error();
  return open_tcp_listener(address, *endpoint, host, as_plain_peer(address, host));
}

}  // namespace waybill::transport
