// Both ends of NATS's protocol on a plain socket, sharing no code with Waybill or with the C client.
#pragma once

#include <atomic>
#include <functional>
#include <mutex>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

#include <waybill/value/value.hpp>

#include "support/programs.hpp"
#include "support/raw_socket.hpp"

namespace waybill::test {

/// Asks `$JS.API.SUBJECT`, as NATS's own tools do. Null if nothing answers within two seconds.
Value ask_jetstream(const NatsServer& server, const std::string& subject, std::string_view body = "");

/// Stands in for a server of another release, or in a state that is slow to bring about. It serves one client.
class ScriptedNats {
 public:
  struct Publication {
    std::string subject;
    std::string headers;
    std::string body;
  };
  struct Answer {
    std::string body{};    ///< Empty for no answer.
    std::string status{};  ///< Such as `429 Too Many Requests`.
  };
  /// It runs on the server's thread.
  using Script = std::function<Answer(const Publication&)>;

  explicit ScriptedNats(Script script);
  ScriptedNats(const ScriptedNats&) = delete;
  ScriptedNats& operator=(const ScriptedNats&) = delete;
  ~ScriptedNats();

  [[nodiscard]] std::string address(std::string_view rest) const;
  [[nodiscard]] std::vector<Publication> published_to(std::string_view subject) const;

 private:
  void serve();

  Script script_;
  RawSocket listener_ = RawSocket::tcp_listener();
  mutable std::mutex mutex_;
  std::vector<Publication> published_;
  std::atomic<bool> over_ = false;
  std::thread thread_;
};

}  // namespace waybill::test
