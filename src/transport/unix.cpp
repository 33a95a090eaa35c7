// Unix stream sockets.
#include "transport/transport.hpp"

#ifndef _WIN32

#include <filesystem>

#include <boost/asio/local/datagram_protocol.hpp>
#include <boost/asio/local/stream_protocol.hpp>

#include "transport/acceptor.hpp"
#include "transport/plain_session.hpp"

namespace waybill::transport {
namespace {

using Local = boost::asio::local::stream_protocol;

Result<void> check_socket_path(const std::string& path) {
  constexpr std::size_t most = sizeof(sockaddr_un::sun_path) - 1;
  if (path.empty()) return Error(ErrorCode::invalid_argument, "the address needs a path, as in unix:/tmp/robot.sock");
  if (path.size() <= most) return {};
  return Error(ErrorCode::invalid_argument,
               concat("the path has ", path.size(), " bytes, and the system allows a socket's ", most));
}

class UnixClient final : public Transport {
 public:
  UnixClient(Host& host, const std::string& path) : host_(&host), target_(path), socket_(host.loop().context()) {}

  void connect() override {
    Fault fault;
    socket_.open(Local(), fault);
    if (fault) return fail(fault);
    keep_from_children(native_of(socket_));
    socket_.async_connect(target_, [this](const Fault& outcome) {
      outcome ? fail(outcome) : start_plain_session(*host_, std::move(socket_), target_.path());
    });
  }

 private:
  void fail(const Fault& fault) {
    Fault ignored;
    socket_.close(ignored);
    const bool refused =
        fault == boost::asio::error::connection_refused || fault == boost::system::errc::no_such_file_or_directory;
    host_->failed(
        {ErrorCode::connection,
         concat("cannot connect: ", refused ? "connection refused, so nothing listens there yet" : fault.message())});
  }

  Host* host_;
  Local::endpoint target_;
  Local::socket socket_;
};

class UnixListener final : public Transport {
 public:
  explicit UnixListener(Host& host) : host_(&host), acceptor_(host) {}
  ~UnixListener() override { stop_accepting(); }

  Result<void> listen(const std::string& path) {
    std::error_code ignored;
    if (is_left_over(path)) std::filesystem::remove(path, ignored);
    Fault fault;
    acceptor_.socket().open(Local(), fault);
    if (!fault) {
      fault = acceptor_.listen(Local::endpoint(path), [this](Local::socket socket, const Local::endpoint& /*from*/) {
        start_plain_session(*host_, std::move(socket), concat("#", ++accepted_));
      });
    }
    if (fault == boost::asio::error::address_in_use && !std::filesystem::is_socket(path, ignored)) {
      return Error(ErrorCode::connection, "cannot listen: the path exists and is not a socket");
    }
    if (fault) return Error(ErrorCode::connection, concat("cannot listen: ", fault.message()));
    file_ = std::filesystem::absolute(path, ignored);
    return {};
  }

  void stop_accepting() override {
    std::error_code ignored;
    if (!file_.empty()) std::filesystem::remove(std::exchange(file_, {}), ignored);
    acceptor_.close();
  }

 private:
  /// Whether this is the socket of a listener that was killed. A datagram socket can ask that without connecting to a
  /// live one: it is told that the type is wrong.
  bool is_left_over(const std::string& path) {
    std::error_code ignored;
    if (!std::filesystem::is_socket(path, ignored)) return false;
    boost::asio::local::datagram_protocol::socket probe(host_->loop().context());
    Fault fault;
    probe.connect(boost::asio::local::datagram_protocol::endpoint(path), fault);
    return fault == boost::asio::error::connection_refused;
  }

  Host* host_;
  Acceptor<Local> acceptor_;
  std::filesystem::path file_;
  std::uint64_t accepted_ = 0;
};

}  // namespace

Result<std::unique_ptr<Transport>> open_unix(const Address& address, Host& host) {
  if (const Result<void> checked = check_socket_path(address.target()); !checked) return checked.error();
  return std::make_unique<UnixClient>(host, address.target());
}

Result<std::unique_ptr<Transport>> open_unix_listen(const Address& address, Host& host) {
  if (const Result<void> checked = check_socket_path(address.target()); !checked) return checked.error();
  auto listener = std::make_unique<UnixListener>(host);
  if (const Result<void> listening = listener->listen(address.target()); !listening) return listening.error();
  return listener;
}

}  // namespace waybill::transport

#else

namespace waybill::transport {

Result<std::unique_ptr<Transport>> open_unix(const Address& /*address*/, Host& /*host*/) {
  return Error(ErrorCode::unsupported, "Waybill has no Unix sockets on Windows: use tcp on 127.0.0.1");
}

Result<std::unique_ptr<Transport>> open_unix_listen(const Address& address, Host& host) {
  return open_unix(address, host);
}

}  // namespace waybill::transport

#endif
