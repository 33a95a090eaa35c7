// What an address says about WebSocket, and what follows from it for a handshake. No Boost is needed here.
#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "transport/options.hpp"
#include "transport/tls/tls.hpp"

namespace waybill::transport {

/// The parts of a client's opening request that a listener judges.
struct WsRequest {
  std::string_view target;
  std::string_view host;
  std::optional<std::string_view> origin;
  std::string protocols;
};

struct WsRefusal {
  std::string_view status;  ///< Such as `403 Forbidden`.
  std::string reason;
};

struct WsSettings {
  enum class TextFrames : std::uint8_t { never, unless_sized, always };

  static Result<WsSettings> from(const Address& address, bool listener);

  [[nodiscard]] std::optional<WsRefusal> judge(const WsRequest& request) const;
  /// The first of the client's sub-protocols that the listener takes, or nothing.
  [[nodiscard]] std::string choose_protocol(std::string_view offered) const;
  /// For a message that was sent as text or JSON.
  [[nodiscard]] bool goes_in_text_frame(std::string_view packet) const;

  bool listener = false;
  Endpoint endpoint;
  std::shared_ptr<const TlsContext> tls;  ///< Null for plain WebSocket.
  std::string target;                     ///< A client's path and query.
  std::vector<std::string> protocols;
  std::vector<std::string> origins;
  std::vector<std::pair<std::string, std::string>> headers;
  std::chrono::nanoseconds ping{};
  TextFrames text_frames = TextFrames::always;
};

}  // namespace waybill::transport
