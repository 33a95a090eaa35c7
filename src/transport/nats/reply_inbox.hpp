// Where the answers to a link's calls come. It takes a callback, because the C client's other way of reading discards
// the server's "no responders" before its subject can tell which request it is about.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "transport/nats/client.hpp"
#include "transport/transport.hpp"

namespace waybill::transport::nats {

class ReplyInbox {
 public:
  /// Null if the connection has gone. `subject` is that of the requests.
  static std::unique_ptr<ReplyInbox> open(const Client& client, Line& line, std::string_view subject);
  ReplyInbox() = default;
  ReplyInbox(const ReplyInbox&) = delete;
  ReplyInbox& operator=(const ReplyInbox&) = delete;
  /// The line is not used once this returns.
  ~ReplyInbox();

  [[nodiscard]] std::string subject_for(std::string_view route) const { return prefix_ + std::string(route); }

 private:
  struct Receiver;

  std::string prefix_ = "_INBOX." + unique_word() + '.';
  std::shared_ptr<Receiver> receiver_;  ///< Shared with the client's thread, which ends in its own time.
  Subscription subscription_;
};

}  // namespace waybill::transport::nats
