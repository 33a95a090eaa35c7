// Uses each public name of waybill::waybill 0.1 that program.cpp does not, and each scheme and option of an address.
#include <atomic>
#include <chrono>
#include <memory>
#include <span>
#include <string>
#include <thread>
#include <unordered_set>
#include <utility>
#include <vector>

#include <waybill/waybill.hpp>

#include "expect.hpp"

struct Pose {
  int x = 0;
};

namespace {

using namespace std::chrono_literals;
using waybill::Delivery;
using waybill::Link;
using waybill::Peer;
using waybill::Result;

/// Takes what is written, and has nothing to read.
class Sink final : public waybill::Connection {
 public:
  Result<std::size_t> read(std::span<std::byte> /*into*/, std::chrono::milliseconds wait) override {
    std::this_thread::sleep_for(wait);
    return 0;
  }
  Result<std::size_t> write(std::span<const std::byte> bytes, std::chrono::milliseconds /*wait*/) override {
    return bytes.size();
  }
};

/// A `#`, and a message of one byte.
class Marked final : public waybill::Framing {
 public:
  [[nodiscard]] std::string name() const override { return "marked"; }
  [[nodiscard]] std::size_t header_size() const noexcept override { return 1; }
  Result<void> seal(waybill::Buffer& out, std::size_t start) const override {
    out.data()[start] = '#';
    return {};
  }
  Result<Cut> cut(std::string_view bytes, Search& search) const override {
    search = {.scanned = 0, .state = 0, .last = search.last};
    return bytes.size() < 2 ? Cut{} : Cut{.size = 2, .body_start = 1, .body_size = 1, .filler = false};
  }
};

void extensions() {
  const waybill::FramingFactory framing = [](std::string_view /*argument*/) { return std::make_shared<Marked>(); };
  const waybill::ConnectionFactory connect = [](const waybill::Address& /*address*/) {
    return std::make_unique<Sink>();
  };
  EXPECT(waybill::register_framing("marked", framing));
  EXPECT(waybill::register_transport(
      "sink", connect, waybill::TransportOptions{.frame = "marked", .options = {"baud"}, .packet_size = 0}));
  Link link = waybill::open("sink:port?baud=9600").value();
  EXPECT(link.send_text("x") && link.flush(60s) && link.stats().bytes_sent == 2);

  const waybill::Address address = waybill::Address::parse("WS://me:secret@host:1/path?a=%26").value();
  const waybill::Address::Option option = address.options().front();
  EXPECT(address.scheme() == "ws" && address.user() == "me" && address.password() == "secret" &&
         address.target() == "host:1/path");
  EXPECT(address.text() == "ws://host:1/path" && option.name == "a" && option.value == "&" &&
         address.option("a") == "&");
}

void handlers() {
  waybill::Registry registry;
  registry.add<Pose>();
  Link one = waybill::open("loop:released", waybill::LinkOptions{.registry = &registry, .user = nullptr}).value();
  std::string seen;
  std::atomic<int> wakings = 0;
  one.on_ready([&] { ++wakings; });
  // NOLINTNEXTLINE(performance-unnecessary-value-param): this form must compile too.
  one.on_connect([&](Peer /*peer*/) { seen += "connect "; });
  one.on_disconnect([&](const Peer& /*peer*/) { seen += "disconnect"; });
  one.on_error([&](const waybill::Error& /*error*/) { seen += "error "; });
  one.on_latest<Pose>([&](std::unique_ptr<Pose> pose) { seen += "pose" + std::to_string(pose->x) + " "; });
  one.on<waybill::Value>([&](const waybill::Value& /*value*/) { seen += "value "; });
  one.on_bytes([&](std::span<const std::byte> /*bytes*/) { seen += "bytes "; });
  const auto gets = [&](std::string_view expected) {
    for (int turn = 0; turn < 6000 && seen.size() < expected.size(); ++turn) one.run_for(10ms);
    return std::exchange(seen, {}) == expected;
  };

  Link other = waybill::open("loop:released").value();
  const Peer peer = other.peers().at(0);
  const std::vector bytes{std::byte{0xFF}};
  EXPECT(other.send(Pose{2}) && other.send_json("[]") && other.send_bytes(bytes) &&
         other.send_json(R"({"Type":"Pose","Body":{"x":0.5}})"));
  one.on<Pose>([&](std::unique_ptr<Pose> pose) { seen += "pose" + std::to_string(pose->x) + " "; });
  EXPECT(gets("connect pose2 value bytes error "));

  one = waybill::open("loop:released", {.registry = &registry}).value();
  one.on_latest("Pose", [&](const waybill::Object& /*object*/) { seen += "latest "; });
  // NOLINTNEXTLINE(performance-unnecessary-value-param): this form must compile too.
  one.on("Pose", [&](waybill::Object object) { seen += object.type().name(); });
  EXPECT(other.send(Pose{3}) && gets("Pose"));

  one.on_message([&](const Delivery& delivery) {
    EXPECT(delivery.bytes().size() == 1 && delivery.frame() == "none" &&
           delivery.time() <= std::chrono::system_clock::now());
    seen += delivery.text();
  });
  const Peer now = other.peers().back();
  EXPECT(other.send_text_to(now, "a") && other.send_json_to(now, "1") &&
         other.send_bytes_to(now, std::as_bytes(std::span("b", 1))));
  EXPECT(gets("a1b") && peer < now && std::unordered_set{peer, now}.size() == 2 && one.poll(1) == 0);

  const waybill::LinkStats stats = one.stats();
  EXPECT(stats.messages_received == 4 && stats.bytes_received > 4 &&
         stats.messages_sent + stats.dropped + stats.errors + stats.bytes_queued == 0);
  const waybill::LinkStatus status = one.status();
  const waybill::PeerStatus& from = status.peers.at(0);
  EXPECT(status.state == waybill::LinkState::connected && status.listener && !status.loopback_only &&
         !status.last_error && !status.progress);
  EXPECT(from.peer.id() > 0 && from.messages_received == 4 && from.bytes_received > 4 && from.bytes_held == 0 &&
         from.held_preview.empty() && from.frame == "none");
  one.stop();
  EXPECT(one.run() == 0 && one.close(60s) && one.status().state == waybill::LinkState::closed);

  const Peer made(1, "test");
  EXPECT(Delivery(made, {}, "text").peer().address() == "test");
}

// An address is refused before anything is opened if one of its options is unknown, so the last option is the only one
// that may be named.
void addresses() {
  const std::string every =
      "frame=size2le&envelope=always&naming=camel&dialect=unreal&nul=1&type=T&strict=1&allow_cycles=1&record=r&"
      "overwrite=1&offline=drop&overflow=drop-oldest&send_timeout=1&linger=1&spin=1us&max_message=1KiB&max_queue=1MiB&"
      "max_peers=1&max_depth=1";
  const std::string tls = "cert=c&key=k&key_password=p&ca=c&keepalive=1&";
  const std::string ws = "keepalive=1&ping=1&protocol=p&header=a:b&binary=1&";
  const std::vector<std::string> addresses{"tcp://:1?keepalive=1&",
                                           "tcp-listen://:0?keepalive=1&",
                                           "tls://:1?verify=0&server_name=n&" + tls,
                                           "tls-listen://:0?" + tls,
                                           "unix:p?",
                                           "unix-listen:p?",
                                           "udp://:1?broadcast=0&ttl=1&interface=i&",
                                           "udp-listen://:0?expire=1&interface=i&",
                                           "ws://:1?query=q&" + ws,
                                           "ws-listen://:0?origin=o&" + ws,
                                           "wss://:1?query=q&verify=0&server_name=n&" + ws + tls,
                                           "wss-listen://:0?origin=o&" + ws + tls,
                                           "shm:n?",
                                           "shm-listen:n?ring=1MiB&",
                                           "shm-slot:n?size=9&interval=1&hold=1&",
                                           "record:p?",
                                           "replay:p?speed=2&loop=1&",
                                           "loop:n?",
                                           "nats://:1/"
                                           "s?queue=q&stream=s&subscribe=0&token=t&creds=c&tls=1&ca=c&cert=c&key=k&"
                                           "keepalive=1&replicas=1&prefetch=1&ack_wait=1&"};
  for (const std::string& address : addresses) {
    const Result<Link> link = waybill::open(address + every + "&never_an_option=1");
    EXPECT(!link && link.error().reason().starts_with(R"(unknown option "never_an_option")"));
  }
  for (const char* option :
       {"frame=size1",    "frame=size3",     "frame=size4le", "frame=lf",      "frame=crlf",       "frame=nul",
        "frame=end:FEFF", "frame=fixed:8",   "frame=none",    "frame=json",    "frame=auto",       "envelope=automatic",
        "envelope=never", "naming=declared", "naming=pascal", "naming=snake",  "dialect=standard", "offline=queue",
        "overflow=wait",  "overflow=fail",   "linger=1ms",    "max_queue=1GiB"}) {
    EXPECT(waybill::open(std::string("loop:options?") + option));
  }
  EXPECT(waybill::limits::max_message >= 64 << 20 && waybill::limits::max_queue >= 64 << 20 &&
         waybill::limits::max_peers >= 10'000);
  EXPECT(waybill::open("tcp-listen://:0")->status().state == waybill::LinkState::listening);
  static_assert(waybill::LinkState::connecting != waybill::LinkState::ended);
}

}  // namespace

int main() {
  extensions();
  handlers();
  addresses();
  return failures == 0 ? 0 : 1;
}
