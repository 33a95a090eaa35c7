#include "inspect/site.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include <waybill/json.hpp>

#include "inspect/json_text.hpp"
#include "inspect/page.hpp"
#include "text/quantities.hpp"
#include "text/text.hpp"

namespace waybill::inspect {
namespace {

/// Empty if it is absent. No parameter of this site needs escaping.
std::string_view parameter(std::string_view target, std::string_view name) {
  for (std::size_t at = target.find('?'); at != std::string_view::npos; at = target.find('&', at + 1)) {
    const std::string_view pair = target.substr(at + 1, target.find('&', at + 1) - at - 1);
    if (pair.starts_with(name) && pair.substr(name.size()).starts_with('=')) return pair.substr(name.size() + 1);
  }
  return {};
}

Result<std::uint64_t> number_parameter(std::string_view target, std::string_view name) {
  const std::string_view text = parameter(target, name);
  if (const std::optional<std::uint64_t> number = parse_count(text)) return *number;
  return Error(ErrorCode::invalid_argument, concat(name, " must be a whole number, not ", in_quotes(text)));
}

/// Any port will do, so that the page works through a forwarded one. Another site can only be told apart by its name.
bool is_loopback(std::string_view host) {
  const std::size_t colon = host.rfind(':');
  if (colon != std::string_view::npos && std::ranges::all_of(host.substr(colon + 1), is_digit)) {
    host = host.substr(0, colon);
  }
  return host == "127.0.0.1" || host == "localhost" || host == "[::1]";
}

/// Takes the same time wherever the first difference is.
bool is_token(std::string_view given, std::string_view token) {
  if (given.size() != token.size()) return false;
  int difference = 0;
  for (std::size_t index = 0; index < token.size(); ++index) difference |= given[index] ^ token[index];
  return difference == 0;
}

Response bad_request(const Error& error) { return {400, error.message() + "\n"}; }

Response response_of(Result<std::string> body, std::string_view type, std::string_view file_name = {}) {
  return body ? Response{200, std::move(*body), type, file_name} : Response{500, body.error().message() + "\n"};
}

/// To every peer if `peer` is null.
Result<void> send_as(std::string_view format, Link& link, const Peer* peer, std::string_view message) {
  const auto bytes = std::as_bytes(std::span(message));
  if (format == "json") return peer ? link.send_json_to(*peer, message) : link.send_json(message);
  if (format == "text") return peer ? link.send_text_to(*peer, message) : link.send_text(message);
  if (format == "bytes") return peer ? link.send_bytes_to(*peer, bytes) : link.send_bytes(bytes);
  return Error(ErrorCode::invalid_argument, concat("format must be json, text or bytes, not ", in_quotes(format)));
}

}  // namespace

Site::Site(Link& link, Capture& capture, Setup setup, std::string token)
    : link_(link), capture_(capture), setup_(std::move(setup)), token_(std::move(token)) {}

std::optional<Response> Site::refusal(const Request& request) const {
  if (!is_loopback(request.host)) return Response{403, "The inspector answers only to 127.0.0.1 and localhost.\n"};
  if (request.origin && *request.origin != "http://" + request.host) {
    return Response{403, "The inspector answers only to its own page.\n"};
  }
  if (!is_token(parameter(request.target, "token"), token_)) {
    return Response{403, "Open the whole URL that waybill inspect printed. It ends in a token that is new each run.\n"};
  }
  return std::nullopt;
}

Response Site::respond(const Request& request) {
  const std::string_view path = std::string_view(request.target).substr(0, request.target.find('?'));
  const std::string_view method = path == "/send" ? "POST" : "GET";
  if (request.method != method) return {405, concat("This takes only ", method, ".\n")};
  if (method == "GET") return get(path, request);
  const Result<void> sent = send(request);
  return sent ? Response{} : bad_request(sent.error());
}

Response Site::get(std::string_view path, const Request& request) const {
  constexpr std::string_view json = "application/json";
  constexpr std::string_view file = "application/octet-stream";
  if (path == "/") return {200, std::string(page()), "text/html; charset=utf-8"};
  if (path == "/setup") return response_of(to_json(setup_), json);
  if (path == "/capture.log") return response_of(recording_of(capture_.after(0)), file, "capture.log");
  if (path == "/capture.jsonl") return response_of(json_lines_of(capture_.after(0)), file, "capture.jsonl");
  if (path != "/update") return {404, "There is nothing here.\n"};
  const Result<std::uint64_t> after = number_parameter(request.target, "after");
  return after ? response_of(to_json(update_after(*after, link_, capture_)), json) : bad_request(after.error());
}

Result<void> Site::send(const Request& request) {
  const std::string_view format = parameter(request.target, "format");
  const Result<std::string> message = format == "json" ? compacted(request.body, NonFinite::kept) : request.body;
  if (!message) return message.error();
  const Result<std::uint64_t> id = number_parameter(request.target, "peer");
  if (!id) return id.error();

  // A link would queue or drop such a message, and the user would take it for sent.
  const std::vector<Peer> peers = link_.peers();
  if (peers.empty()) return Error(ErrorCode::connection, "No peer is connected, so nothing was sent.");
  const auto found = std::ranges::find(peers, *id, &Peer::id);
  const Peer* peer = found == peers.end() ? nullptr : &*found;
  if (*id != 0 && !peer) return Error(ErrorCode::connection, "That peer has left, so nothing was sent.");

  Result<void> sent = send_as(format, link_, peer, *message);
  if (sent) capture_.add_sent(peer ? peer->address() : "all peers", *message);
  return sent;
}

}  // namespace waybill::inspect
