#include "link/promises.hpp"
#include "link/relay.hpp"
#ifndef _WIN32
#include "support/programs.hpp"
#endif

namespace waybill::test {
namespace {

#if !defined(_WIN32) && WAYBILL_HAS_TLS
std::shared_ptr<void> make_certificates(Blanks& blanks) {
  if (find_program("openssl").empty()) return nullptr;
  const auto files = std::make_shared<Certificates>();
  blanks["identity"] = files->identity("server");
  blanks["trust"] = files->trust();
  return files;
}
#endif

#if !defined(_WIN32) && WAYBILL_HAS_NATS
std::shared_ptr<void> start_nats(Blanks& blanks) {
  if (find_program("nats-server").empty()) return nullptr;
  const auto server = std::make_shared<NatsServer>();
  blanks["server"] = server->host();
  return server;
}
#endif

}  // namespace

std::vector<TransportKit> every_transport() {
  return {
      {"tcp", "tcp-listen://127.0.0.1:{port}", "tcp://127.0.0.1:{port}"},
      {"udp", "udp-listen://127.0.0.1:{port}", "udp://127.0.0.1:{port}", connections | back_pressure, 65503},
      {"ws", "ws-listen://127.0.0.1:{port}", "ws://127.0.0.1:{port}"},
      {"loop", "loop:{name}", "loop:{name}", listener},
      {"users_own", "tcp-listen://127.0.0.1:{port}", "relay:{port}", nothing, 1 << 20, register_relay},
#ifndef _WIN32
      {"unix_socket", "unix-listen:{dir}/socket", "unix:{dir}/socket"},
#endif
#if !defined(_WIN32) && WAYBILL_HAS_TLS
      {"tls", "tls-listen://127.0.0.1:{port}?{identity}", "tls://127.0.0.1:{port}?{trust}", nothing, 10 << 20,
       make_certificates},
      {"wss", "wss-listen://127.0.0.1:{port}?{identity}", "wss://127.0.0.1:{port}?{trust}", nothing, 10 << 20,
       make_certificates},
#endif
#if !defined(_WIN32) && WAYBILL_HAS_NATS
      {"nats", "nats://{server}/s", "nats://{server}/s", connections | back_pressure | listener, 1 << 20, start_nats},
      {"jetstream", "nats://{server}/s?stream=S", "nats://{server}/s?stream=S", connections | back_pressure | listener,
       1'000'000, start_nats},
#endif
#ifdef __linux__
      {"shm", "shm-listen:{name}?ring=64KiB", "shm:{name}"},
#endif
  };
}

}  // namespace waybill::test
