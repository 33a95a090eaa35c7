#include "link/promises.hpp"
#include "link/relay.hpp"

namespace waybill::test {

std::vector<TransportKit> every_transport() {
  return {
      {"tcp", "tcp-listen://127.0.0.1:{port}", "tcp://127.0.0.1:{port}"},
      {"udp", "udp-listen://127.0.0.1:{port}", "udp://127.0.0.1:{port}", connections | back_pressure, 65503},
      {"loop", "loop:{name}", "loop:{name}", listener},
      {"users_own", "tcp-listen://127.0.0.1:{port}", "relay:{port}", nothing, 1 << 20, register_relay},
#ifndef _WIN32
      {"unix_socket", "unix-listen:{dir}/socket", "unix:{dir}/socket"},
#endif
#ifdef __linux__
      {"shm", "shm-listen:{name}?ring=64KiB", "shm:{name}"},
#endif
  };
}

}  // namespace waybill::test
