// Who is on a link, and when each was last heard.
#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>

#include <waybill/link/peer.hpp>

#include "inspect/entry.hpp"

namespace waybill::inspect {

/// Numbers the sources of messages. Peers that are there together are different sources. A new peer takes over from one
/// of its host that has left, since a program that starts again comes back on another port. Safe from any thread.
class Roster {
 public:
  std::uint64_t source_of(const Peer& peer);
  /// Gives the source too.
  std::uint64_t hear(const Peer& peer, Time time);
  void remove(const Peer& peer);

  [[nodiscard]] std::optional<Time> last_heard(const Peer& peer) const;

 private:
  struct Member {
    std::uint64_t source = 0;
    std::optional<Time> heard{};
  };

  Member& member(const Peer& peer);

  mutable std::mutex mutex_;
  std::map<Peer, Member> members_;
  std::set<std::pair<std::string, std::uint64_t>> vacant_;  // Hosts and sources.
  std::uint64_t last_source_ = 0;
};

}  // namespace waybill::inspect
