// Answers the page's requests. It knows no sockets.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include <waybill/link/link.hpp>

#include "inspect/capture.hpp"
#include "inspect/reports.hpp"

namespace waybill::inspect {

struct Request {
  std::string method{};
  std::string target{};
  std::string host{};
  std::optional<std::string> origin{};
  std::string body{};
};

struct Response {
  unsigned status = 200;
  std::string body{};
  std::string_view type = "text/plain; charset=utf-8";
  std::string_view file_name{};  ///< Makes it a download.
};

/// Safe from any thread.
class Site {
 public:
  Site(Link& link, Capture& capture, Setup setup, std::string token);

  /// Why a request must not be served, judged without its body: it is for a host other than loopback, comes from
  /// another site's page, or lacks the token.
  [[nodiscard]] std::optional<Response> refusal(const Request& request) const;
  /// For a request with no refusal. It blocks while a send waits for room.
  Response respond(const Request& request);

 private:
  [[nodiscard]] Response get(std::string_view path, const Request& request) const;
  Result<void> send(const Request& request);

  Link& link_;
  Capture& capture_;
  const Setup setup_;
  const std::string token_;
};

}  // namespace waybill::inspect
