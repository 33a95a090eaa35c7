// The floor: what the operating system and the processor allow, with no library.
#include <array>
#include <atomic>

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/mman.h>
#include <sys/socket.h>

#include "delivery/contenders.hpp"

namespace delivery {
namespace {

using Message = std::array<char, tiny_size>;

sockaddr_in loopback(int port) {
  sockaddr_in address{};
  address.sin_family = AF_INET;
  address.sin_port = htons(static_cast<std::uint16_t>(port));
  address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  return address;
}

int without_delay(int socket) {
  const int on = 1;
  require(::setsockopt(socket, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on) == 0, "cannot make a socket");
  return socket;
}

struct TcpEnd {
  void put(const char* message) const { require(::send(socket, message, tiny_size, 0) == tiny_size, "cannot send"); }
  void take(Message& message) const {
    require(::recv(socket, message.data(), tiny_size, MSG_WAITALL) == tiny_size, "cannot receive");
  }
  int socket;
};

struct Ring {
  alignas(128) std::atomic<std::size_t> written;
  alignas(128) std::atomic<std::size_t> read;
  alignas(128) std::array<Message, 1024> slots;
};

struct RingEnd {
  void put(const char* message) {
    while (written - known_read == out->slots.size()) known_read = out->read.load(std::memory_order_acquire);
    std::memcpy(out->slots[written % out->slots.size()].data(), message, tiny_size);
    out->written.store(++written, std::memory_order_release);
  }
  void take(Message& message) {
    while (in->written.load(std::memory_order_acquire) == read) continue;
    message = in->slots[read % in->slots.size()];
    in->read.store(++read, std::memory_order_release);
  }
  Ring* in;
  Ring* out;
  std::size_t written = 0;
  std::size_t known_read = 0;
  std::size_t read = 0;
};

template <class End>
double echo(End end, std::size_t count) {
  Message message{};
  for (; count != 0; --count) {
    end.take(message);
    end.put(message.data());
  }
  return 0;
}

template <class End>
double time_trips(End end, std::size_t count) {
  Numbered sent(tiny_size);
  Numbered expected(tiny_size);
  Trips trips(count);
  Message message{};
  do {
    end.put(sent.next().data());
    end.take(message);
    expected.expect(message.data(), message.size());
  } while (!trips.count_one());
  return trips.figure();
}

}  // namespace

int connect_raw(int port) {
  const int socket = without_delay(::socket(AF_INET, SOCK_STREAM, 0));
  const sockaddr_in address = loopback(port);
  require(::connect(socket, reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0, "cannot connect");
  return socket;
}

Ends raw_tcp_round_trips(std::size_t count) {
  const auto server = [count](const Announce& announce) {
    const int listener = ::socket(AF_INET, SOCK_STREAM, 0);
    sockaddr_in address = loopback(0);
    auto* const generic = reinterpret_cast<sockaddr*>(&address);
    socklen_t size = sizeof address;
    require(::bind(listener, generic, size) == 0 && ::listen(listener, 1) == 0 &&
                ::getsockname(listener, generic, &size) == 0,
            "cannot listen");
    announce(std::to_string(ntohs(address.sin_port)));
    return echo(TcpEnd{without_delay(::accept(listener, nullptr, nullptr))}, count);
  };
  return {server, [count](const std::string& port) { return time_trips(TcpEnd{connect_raw(std::stoi(port))}, count); }};
}

Ends bare_ring_round_trips(std::size_t count) {
  void* const memory = ::mmap(nullptr, 2 * sizeof(Ring), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  require(memory != MAP_FAILED, "cannot map memory");
  auto* const rings = static_cast<Ring*>(memory);
  const auto server = [=](const Announce& announce) {
    std::memset(memory, 0, 2 * sizeof(Ring));
    announce("ready");
    return echo(RingEnd{rings, rings + 1}, count);
  };
  return {server, [=](const std::string& /*address*/) { return time_trips(RingEnd{rings + 1, rings}, count); }};
}

}  // namespace delivery
