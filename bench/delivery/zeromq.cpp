#include <array>

#include <zmq.h>

#include "delivery/contenders.hpp"

namespace delivery {
namespace {

class ZeroSocket {
 public:
  explicit ZeroSocket(int type) : socket_(zmq_socket(context_, type)) {
    // The default of 1,000 messages makes the sender stop and start.
    const int high_water = 20'000;
    zmq_setsockopt(socket_, ZMQ_SNDHWM, &high_water, sizeof high_water);
    zmq_setsockopt(socket_, ZMQ_RCVHWM, &high_water, sizeof high_water);
    zmq_msg_init(&message_);
  }
  ZeroSocket(const ZeroSocket&) = delete;
  ZeroSocket& operator=(const ZeroSocket&) = delete;
  ~ZeroSocket() {
    zmq_msg_close(&message_);
    zmq_close(socket_);
    zmq_ctx_term(context_);
  }

  void listen(const Announce& announce) {
    std::array<char, 256> address{};
    std::size_t size = address.size();
    require(zmq_bind(socket_, "tcp://127.0.0.1:*") == 0, "ZeroMQ cannot listen");
    zmq_getsockopt(socket_, ZMQ_LAST_ENDPOINT, address.data(), &size);
    announce(address.data());
  }
  void connect(const std::string& address) {
    require(zmq_connect(socket_, address.c_str()) == 0, "ZeroMQ cannot connect");
  }
  void send(std::string_view bytes) {
    if (zmq_send(socket_, bytes.data(), bytes.size(), 0) < 0) require(false, "ZeroMQ cannot send");
  }
  void expect(Numbered& expected) {
    zmq_msg_recv(&message_, socket_, 0);
    expected.expect(zmq_msg_data(&message_), zmq_msg_size(&message_));
  }
  void echo() {
    zmq_msg_recv(&message_, socket_, 0);
    zmq_msg_send(&message_, socket_, 0);
  }

 private:
  void* context_ = zmq_ctx_new();
  void* socket_;
  zmq_msg_t message_{};
};

}  // namespace

Ends zeromq_bytes(std::size_t size, std::size_t count) {
  const auto server = [=](const Announce& announce) {
    ZeroSocket socket(ZMQ_PULL);
    socket.listen(announce);
    Numbered expected(size);
    Rate rate(count);
    do socket.expect(expected);
    while (!rate.count_one());
    return rate.figure();
  };
  const auto client = [=](const std::string& address) {
    ZeroSocket socket(ZMQ_PUSH);
    socket.connect(address);
    Numbered messages(size);
    for (std::size_t sent = 0; sent < count; ++sent) socket.send(messages.next());
    return 0.0;
  };
  return {server, client};
}

Ends zeromq_round_trips(std::size_t count, bool as_requests) {
  const auto server = [=](const Announce& announce) {
    ZeroSocket socket(as_requests ? ZMQ_REP : ZMQ_PAIR);
    socket.listen(announce);
    for (std::size_t trip = 0; trip < count; ++trip) socket.echo();
    return 0.0;
  };
  const auto client = [=](const std::string& address) {
    ZeroSocket socket(as_requests ? ZMQ_REQ : ZMQ_PAIR);
    socket.connect(address);
    Numbered sent(tiny_size);
    Numbered expected(tiny_size);
    Trips trips(count);
    do {
      socket.send(sent.next());
      socket.expect(expected);
    } while (!trips.count_one());
    return trips.figure();
  };
  return {server, client};
}

}  // namespace delivery
