#include "link/relay.hpp"

#include <cstring>

#include <waybill/transport/connection.hpp>

#include "support/raw_socket.hpp"

namespace waybill::test {
namespace {

class Relay final : public Connection {
 public:
  explicit Relay(std::uint16_t port) : socket_(RawSocket::tcp_to(port)) {}
  // Closing with input unread would reset the connection.
  ~Relay() override {
    if (!socket_.half_close()) return;
    while (socket_.is_readable(std::chrono::milliseconds(50)) && !socket_.read_some().empty()) continue;
  }

  Result<std::size_t> read(std::span<std::byte> into, std::chrono::milliseconds wait) override {
    if (!socket_.is_readable(wait)) return 0;
    const std::string bytes = socket_.read_some(into.size());
    if (bytes.empty()) return Error(ErrorCode::closed, "the end");
    std::memcpy(into.data(), bytes.data(), bytes.size());
    return bytes.size();
  }

  Result<std::size_t> write(std::span<const std::byte> bytes, std::chrono::milliseconds wait) override {
    if (!socket_.is_writable(wait)) return 0;
    const std::size_t size = std::min<std::size_t>(bytes.size(), 4000);
    socket_.write({reinterpret_cast<const char*>(bytes.data()), size});
    return size;
  }

 private:
  RawSocket socket_;
};

}  // namespace

std::shared_ptr<void> register_relay(Blanks& /*blanks*/) {
  static const Result<void> registered = register_transport("relay", [](const Address& address) {
    return std::make_unique<Relay>(static_cast<std::uint16_t>(std::stoi(address.target())));
  });
  registered.value();
  return std::make_shared<int>();
}

}  // namespace waybill::test
