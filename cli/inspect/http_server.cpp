// Sockets are used only on the calling thread. The site answers on workers, since it may wait for an image.
#include "inspect/http_server.hpp"

#include <chrono>
#include <memory>
#include <optional>
#include <utility>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/thread_pool.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>

#include "text/text.hpp"

namespace waybill::inspect {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using boost::system::error_code;
using Socket = asio::basic_stream_socket<asio::ip::tcp, asio::io_context::executor_type>;
using Acceptor = asio::basic_socket_acceptor<asio::ip::tcp, asio::io_context::executor_type>;

constexpr std::uint64_t most_body_bytes = std::uint64_t{64} << 20;
/// Cookies ignore ports, so a browser sends those of every other local server too.
constexpr std::uint32_t most_header_bytes = 64 << 10;
constexpr std::chrono::seconds patience(60);
constexpr std::chrono::milliseconds tick(100);
constexpr std::size_t worker_count = 8;

class HttpSession : public std::enable_shared_from_this<HttpSession> {
 public:
  HttpSession(Socket socket, Responder& site, asio::thread_pool& workers)
      : socket_(std::move(socket)), deadline_(socket_.get_executor()), site_(site), workers_(workers) {}

  void read_header() {
    parser_.emplace();
    parser_->header_limit(most_header_bytes);
    parser_->body_limit(most_body_bytes);
    restart_deadline();
    http::async_read_header(socket_, buffer_, *parser_, then(&HttpSession::judge_header));
  }

 private:
  /// Goes on to `next` unless the operation failed. The session ends when nothing refers to it.
  struct Continuation {
    std::shared_ptr<HttpSession> session;
    void (HttpSession::*next)();

    void operator()(error_code error, std::size_t /*bytes*/) const {
      if (!error) {
        (session.get()->*next)();
      } else if (error == http::error::body_limit) {
        session->write(
            {413, concat("The inspector sends at most ", size_text(most_body_bytes), ": use waybill send.\n")}, false);
      }
    }
  };

  Continuation then(void (HttpSession::*next)()) { return {shared_from_this(), next}; }

  void restart_deadline() {
    deadline_.expires_after(patience);
    deadline_.async_wait([weak = weak_from_this()](error_code error) {
      if (const auto session = weak.lock(); session && !error) session->socket_.close(error);
    });
  }

  void judge_header() {
    const auto& header = parser_->get();
    request_ = {.method = std::string(header.method_string()),
                .target = std::string(header.target()),
                .host = std::string(header[http::field::host])};
    if (header.count(http::field::origin) != 0) request_.origin = std::string(header[http::field::origin]);
    if (std::optional<Response> refusal = site_.refusal(request_)) return write(std::move(*refusal), false);
    http::async_read(socket_, buffer_, *parser_, then(&HttpSession::answer));
  }

  void answer() {
    request_.body = std::move(parser_->get().body());
    asio::post(workers_, [session = shared_from_this()]() mutable {
      Response response = session->site_.respond(session->request_);
      const auto executor = session->socket_.get_executor();
      asio::post(executor, [self = std::move(session), made = std::move(response)]() mutable {
        self->write(std::move(made), self->parser_->get().keep_alive());
      });
    });
  }

  void write(Response response, bool keep_alive) {
    response_ = {};
    response_.result(response.status);
    response_.set(http::field::content_type, std::string(response.type));
    response_.set(http::field::cache_control, "no-store");
    response_.set("X-Content-Type-Options", "nosniff");
    response_.set("Referrer-Policy", "same-origin");
    response_.set("Cross-Origin-Resource-Policy", "same-origin");
    // The rest of the policy is in the page, where the hashes of its script and style are known.
    response_.set("Content-Security-Policy", "frame-ancestors 'none'");
    if (!response.header.empty()) response_.set(std::string(response.header), response.header_value);
    response_.keep_alive(keep_alive);
    response_.body() = std::move(response.body);
    response_.prepare_payload();
    restart_deadline();
    http::async_write(socket_, response_, then(&HttpSession::finish));
  }

  void finish() {
    std::string().swap(response_.body());
    if (response_.keep_alive()) return read_header();
    error_code ignored;
    socket_.shutdown(Socket::shutdown_send, ignored);
    drain();
  }

  /// Closing with input unread would reset the connection, and could lose the refusal.
  void drain() { socket_.async_read_some(buffer_.prepare(most_header_bytes), then(&HttpSession::drain)); }

  Socket socket_;
  asio::steady_timer deadline_;
  Responder& site_;
  asio::thread_pool& workers_;
  boost::beast::flat_buffer buffer_;
  std::optional<http::request_parser<http::string_body>> parser_;
  Request request_;
  http::response<http::string_body> response_;
};

class HttpServer {
 public:
  Result<std::uint16_t> listen(std::uint16_t port) {
    const asio::ip::tcp::endpoint endpoint(asio::ip::address_v4::loopback(), port);
    error_code error;
    acceptor_.open(endpoint.protocol(), error);
#ifndef _WIN32  // There, this option would let two programs share the port.
    if (!error) acceptor_.set_option(Acceptor::reuse_address(true), error);
#endif
    if (!error) acceptor_.bind(endpoint, error);
    if (!error) acceptor_.listen(Acceptor::max_listen_connections, error);
    if (!error) port = acceptor_.local_endpoint(error).port();
    if (!error) return port;
    return Error(ErrorCode::connection,
                 concat("cannot serve the page on port ", port, ": ", error.message(), "; choose another with --port"));
  }

  void run(Responder& site, const std::function<bool()>& should_stop) {
    site_ = &site;
    const auto work = asio::make_work_guard(context_);
    while (!should_stop()) {
      // After a failure, such as having no descriptors left, the next try waits for the next tick.
      if (!is_accepting_) accept();
      context_.run_for(tick);
    }
  }

 private:
  void accept() {
    is_accepting_ = true;
    acceptor_.async_accept([this](error_code error, Socket socket) {
      is_accepting_ = false;
      if (error) return;
      socket.set_option(asio::ip::tcp::no_delay(true), error);
      std::make_shared<HttpSession>(std::move(socket), *site_, workers_)->read_header();
      accept();
    });
  }

  Responder* site_ = nullptr;
  asio::io_context context_;
  Acceptor acceptor_{context_};
  bool is_accepting_ = false;
  asio::thread_pool workers_{worker_count};  // Last, so that its threads end before the sessions' context does.
};

}  // namespace

Result<void> serve_http(std::uint16_t port, const std::function<Result<Responder*>(std::uint16_t)>& open_site,
                        const std::function<bool()>& should_stop) {
  HttpServer server;
  const Result<std::uint16_t> real_port = server.listen(port);
  if (!real_port) return real_port.error();
  const Result<Responder*> site = open_site(*real_port);
  if (!site) return site.error();
  server.run(**site, should_stop);
  return {};
}

}  // namespace waybill::inspect
