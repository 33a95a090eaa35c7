#include "inspect/roster.hpp"

namespace waybill::inspect {
namespace {

constexpr std::size_t most_vacant_sources = 1000;

std::string host_of(const Peer& peer) { return std::string(peer.address().substr(0, peer.address().rfind(':'))); }

}  // namespace

Roster::Member& Roster::member(const Peer& peer) {
  const auto [found, is_new] = members_.try_emplace(peer);
  if (!is_new) return found->second;
  const std::string host = host_of(peer);
  const auto vacancy = vacant_.lower_bound({host, 0});
  const bool takes_over = vacancy != vacant_.end() && vacancy->first == host;
  found->second.source = takes_over ? vacant_.extract(vacancy).value().second : ++last_source_;
  return found->second;
}

std::uint64_t Roster::source_of(const Peer& peer) {
  const std::lock_guard lock(mutex_);
  return member(peer).source;
}

std::uint64_t Roster::hear(const Peer& peer, Time time) {
  const std::lock_guard lock(mutex_);
  Member& speaker = member(peer);
  speaker.heard = time;
  return speaker.source;
}

void Roster::remove(const Peer& peer) {
  const std::lock_guard lock(mutex_);
  const auto gone = members_.extract(peer);
  if (gone && vacant_.size() < most_vacant_sources) vacant_.emplace(host_of(peer), gone.mapped().source);
}

std::optional<Time> Roster::last_heard(const Peer& peer) const {
  const std::lock_guard lock(mutex_);
  const auto found = members_.find(peer);
  return found == members_.end() ? std::nullopt : found->second.heard;
}

}  // namespace waybill::inspect
