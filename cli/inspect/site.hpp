// Answers the page's requests. It knows no sockets.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "inspect/capture.hpp"
#include "inspect/feed.hpp"
#include "inspect/http_server.hpp"
#include "inspect/reports.hpp"

namespace waybill::inspect {

class Site final : public Responder {
 public:
  Site(Feed& feed, Capture& capture, Setup setup, std::string token);

  /// It refuses what is for a host other than loopback, comes from another site's page, or lacks the token.
  [[nodiscard]] std::optional<Response> refusal(const Request& request) const override;
  Response respond(const Request& request) override;

 private:
  // An error is the request's fault.
  [[nodiscard]] Result<Response> get(std::string_view path, std::string_view target) const;
  [[nodiscard]] Result<Response> update(std::string_view target) const;
  [[nodiscard]] Result<Response> newest(std::string_view target) const;
  Result<Response> post(std::string_view path, const Request& request);

  Feed& feed_;
  Capture& capture_;
  const Setup setup_;
  const std::string token_;
};

}  // namespace waybill::inspect
