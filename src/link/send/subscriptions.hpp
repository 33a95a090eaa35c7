// Which peers take each class. The sender's mutex guards it.
#pragma once

#include <map>
#include <memory>
#include <string>

#include <waybill/model/options.hpp>

#include "link/send/peer_queue.hpp"

namespace waybill::links {

/// Whether the names hold that of the topic's class, or of one of its bases.
bool is_among(const Topic& topic, const ClassNames& names, const ReadOptions& options);

/// Remembers the answers, so that a message costs time only for the peers that get it.
class Audiences {
 public:
  Audiences(const PeerQueues& peers, const ReadOptions& options) noexcept : peers_(&peers), options_(&options) {}

  /// The list stays as it is when peers come and go.
  std::shared_ptr<const PeerQueues> of(const Topic& topic);
  std::shared_ptr<const PeerQueues> everyone();
  /// When a peer comes, goes or subscribes.
  void forget() noexcept;

 private:
  const PeerQueues* peers_;
  const ReadOptions* options_;
  std::shared_ptr<const PeerQueues> everyone_;
  std::map<std::string, std::shared_ptr<const PeerQueues>, std::less<>> by_name_;
};

}  // namespace waybill::links
