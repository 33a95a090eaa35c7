// Puts a user's blocking `Connection` behind the transport interface, with one thread to read and one to write.
#include <waybill/transport/connection.hpp>

#include <condition_variable>
#include <exception>
#include <mutex>
#include <utility>

#include "text/text.hpp"
#include "transport/threads.hpp"
#include "transport/transport.hpp"

namespace waybill {
namespace transport {
namespace {

/// How long one of the user's calls may block, and so about how long closing may take.
constexpr std::chrono::milliseconds patience{50};

template <class Function>
auto without_exceptions(Function function) -> decltype(function()) {
  try {
    return function();
  } catch (const std::exception& exception) {
    return Error(concat("the transport threw an exception: ", exception.what()));
  } catch (...) {
    return Error("the transport threw an exception");
  }
}

class UserChannel final : public Channel {
 public:
  UserChannel(std::unique_ptr<Connection> connection, std::size_t packet_size)
      : connection_(std::move(connection)), packet_size_(packet_size) {}

  /// Returns when the connection has ended and been destroyed.
  void serve(std::shared_ptr<Line> line) {
    line_ = std::move(line);
    line_->open();
    std::thread writer = start_thread([this] { write_all(); });
    read_all();
    writer.join();
    connection_.reset();
    line_->ended(why_);
  }

  std::size_t write(Batch batch) override {
    change([&] { batch_ = batch; });
    return 0;
  }
  void resume() override {
    change([this] { resumed_ = true; });
  }
  void finish() override { abort(); }
  void abort() override {
    change([this] { over_ = true; });
  }

 private:
  template <class Function>
  void change(Function function) {
    const std::lock_guard lock(mutex_);
    function();
    changed_.notify_all();
  }

  /// False if the connection is over.
  template <class Predicate>
  bool await(Predicate predicate) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return over_ || predicate(); });
    return !over_;
  }

  void fail(const Error& error) {
    change([&] {
      if (!std::exchange(over_, true) && error.code() != ErrorCode::closed) why_ = error;
    });
  }

  void read_all() {
    Buffer room;
    room.resize(packet_size_ != 0 ? packet_size_ : std::size_t{64} << 10);
    bool paused = false;
    while (await([&] { return !paused || std::exchange(resumed_, false); })) {
      const Result<std::size_t> size = without_exceptions(
          [&] { return connection_->read(std::as_writable_bytes(std::span(room.data(), room.size())), patience); });
      if (!size) return fail(size.error());
      paused = *size != 0 && !line_->received(room.view().substr(0, *size));
    }
  }

  void write_all() {
    std::optional<Batch> batch;
    while (await([&] { return batch || (batch = std::exchange(batch_, std::nullopt)); })) {
      const std::string_view bytes = packet_size_ != 0 ? batch->front() : batch->bytes();
      const Result<std::size_t> size =
          without_exceptions([&] { return connection_->write(std::as_bytes(std::span(bytes)), patience); });
      if (!size) return fail(size.error());
      if (*size == 0 && !bytes.empty()) continue;
      batch.reset();
      line_->wrote(packet_size_ != 0 ? 1 : *size);
    }
  }

  std::unique_ptr<Connection> connection_;
  std::size_t packet_size_;
  std::shared_ptr<Line> line_;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::optional<Batch> batch_;
  std::optional<Error> why_;
  bool resumed_ = false;
  bool over_ = false;
};

class UserTransport final : public Transport {
 public:
  UserTransport(const Address& address, Host& host, ConnectionFactory connect, std::size_t packet_size)
      : address_(&address), host_(&host), connect_(std::move(connect)), packet_size_(packet_size) {
    if (packet_size != 0) host.limit_packets(packet_size, concat("the most that ", address.scheme(), " carries"));
  }
  ~UserTransport() override { join(); }

  void connect() override {
    join();
    thread_ = start_thread([this] { serve(); });
  }

 private:
  void join() {
    if (thread_.joinable()) thread_.join();
  }

  void serve() {
    Result<std::unique_ptr<Connection>> connection = without_exceptions([this] { return connect_(*address_); });
    if (!connection) return host_->failed(connection.error());
    if (!*connection) return host_->failed(Error("the transport gave no connection"));
    const auto channel = std::make_shared<UserChannel>(std::move(*connection), packet_size_);
    if (auto line = host_->attach(channel, address_->target(), Writes::on_loop)) channel->serve(std::move(line));
  }

  const Address* address_;
  Host* host_;
  ConnectionFactory connect_;
  std::size_t packet_size_;
  std::thread thread_;
};

}  // namespace
}  // namespace transport

Connection::~Connection() = default;

Result<void> register_transport(std::string_view scheme, ConnectionFactory connect, const TransportOptions& options) {
  const Result<Address> sample = Address::parse(concat(scheme, ":"));
  if (!sample || sample->scheme() != scheme || !connect) {
    return Error(ErrorCode::invalid_argument,
                 concat("cannot register ", in_quotes(scheme), ": it takes a name in lower case, and a function"));
  }
  std::string names;
  for (const std::string& name : options.options) names += concat(names.empty() ? "" : " ", name);
  const auto open = [connect = std::move(connect), size = options.packet_size](
                        const Address& address,
                        transport::Host& host) -> Result<std::unique_ptr<transport::Transport>> {
    return std::make_unique<transport::UserTransport>(address, host, connect, size);
  };
  const transport::Shape shape = options.packet_size != 0 ? transport::Shape::packets : transport::Shape::stream;
  return transport::add_scheme({std::string(scheme), transport::Role::client, shape, options.frame, names, open});
}

}  // namespace waybill
