#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include <waybill/core/result.hpp>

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
  std::string_view header{};  ///< The name of one more header, or empty.
  std::string header_value{};
};

/// Called from several threads at once.
class Responder {
 public:
  virtual ~Responder() = default;
  /// Why a request must not be served, judged without its body.
  [[nodiscard]] virtual std::optional<Response> refusal(const Request& request) const = 0;
  /// For a request with no refusal. It may block for a moment.
  virtual Response respond(const Request& request) = 0;
};

/// Serves a site on 127.0.0.1 until `should_stop`, which is asked ten times a second. `open_site` is called with the
/// real port once that is ours, and its site must outlast this call.
Result<void> serve_http(std::uint16_t port, const std::function<Result<Responder*>(std::uint16_t)>& open_site,
                        const std::function<bool()>& should_stop);

}  // namespace waybill::inspect
