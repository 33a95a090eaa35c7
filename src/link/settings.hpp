#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <string>

#include <waybill/core/limits.hpp>
#include <waybill/model/options.hpp>
#include <waybill/transport/address.hpp>

#include "frame/rules.hpp"
#include "transport/transport.hpp"

namespace waybill::links {

using transport::Clock;

/// What `send` does when a queue is full.
enum class Overflow : std::uint8_t { wait, fail, drop_oldest };

/// What an address asks of the link, whatever its transport. It never changes.
struct Settings {
  transport::Role role{};
  transport::Shape shape{};
  SharedFraming framing;
  Overflow overflow = Overflow::wait;
  bool queue_offline = true;
  bool nul = false;
  WriteOptions writing;
  ReadOptions reading;
  std::string type;
  std::size_t max_message = limits::max_message;
  std::size_t max_queue = limits::max_queue;
  std::size_t max_memory = std::size_t{1} << 30;
  std::size_t max_peers = limits::max_peers;
  std::chrono::nanoseconds send_timeout = std::chrono::seconds(5);
  std::chrono::nanoseconds linger = std::chrono::seconds(5);
  std::chrono::nanoseconds spin = std::chrono::microseconds(50);

  [[nodiscard]] bool for_unreal() const noexcept { return writing.dialect == Dialect::unreal; }
  // Slowing down the senders keeps a link well short of `max_memory`, which costs a peer.
  [[nodiscard]] std::size_t max_incoming() const noexcept { return std::min(max_queue, (max_memory / 4) + 1); }
  [[nodiscard]] std::size_t max_outgoing() const noexcept { return max_memory / 2; }
};

/// Refuses an option that neither every link nor this scheme has.
Result<Settings> read_settings(const Address& address, const transport::Scheme& scheme);

}  // namespace waybill::links
