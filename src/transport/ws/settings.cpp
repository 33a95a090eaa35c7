#include "transport/ws/settings.hpp"

#include <algorithm>

#include "text/base64.hpp"
#include "text/lists.hpp"
#include "text/text.hpp"
#include "text/utf8.hpp"

namespace waybill::transport {
namespace {

bool is_token(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, [](char c) {
    return is_letter(c) || is_digit(c) || std::string_view("!#$%&'*+-.^_`|~").find(c) != std::string_view::npos;
  });
}

bool has_control(std::string_view text) {
  return std::ranges::any_of(text, [](char c) { return c != '\t' && static_cast<unsigned char>(c) < ' '; });
}

std::string percent_encoded(std::string_view text) {
  constexpr std::string_view digits = "0123456789ABCDEF";
  std::string encoded;
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    encoded += byte > ' ' && byte < 0x7F ? std::string(1, c) : concat('%', digits[byte >> 4], digits[byte & 15]);
  }
  return encoded;
}

// Its errors show no value, which may be a secret.
Result<void> read_headers(const Address& address, WsSettings& settings) {
  constexpr std::size_t longest_header = 8000;
  for (const Address::Option& option : address.options()) {
    if (option.name != "header") continue;
    const std::string_view text = option.value;
    const std::size_t colon = text.find(':');
    if (colon == std::string_view::npos || !is_token(text.substr(0, colon)) || has_control(text) ||
        text.size() > longest_header) {
      return Error(ErrorCode::invalid_argument, "header= takes NAME:VALUE, on one line of at most 8000 bytes");
    }
    settings.headers.emplace_back(text.substr(0, colon), trimmed(text.substr(colon + 1)));
  }
  if (address.user().empty() && address.password().empty()) return {};
  const std::string pair = concat(address.user(), ':', address.password());
  if (settings.listener || pair.size() > longest_header / 2) {
    return Error(ErrorCode::invalid_argument,
                 settings.listener ? "a listener takes no user or password" : "the user and password are too long");
  }
  std::string encoded(base64_size(pair.size()), '\0');
  write_base64(encoded.data(), std::as_bytes(std::span(pair)));
  settings.headers.emplace_back("Authorization", "Basic " + encoded);
  return {};
}

std::vector<std::string> all_items(const Address& address, std::string_view name) {
  std::vector<std::string> items;
  for (const Address::Option& option : address.options()) {
    if (option.name != name) continue;
    for (const std::string_view item : comma_separated(option.value)) items.emplace_back(item);
  }
  return items;
}

// A size header or padding is no text, even when its bytes happen to be valid UTF-8.
WsSettings::TextFrames choose_text_frames(const Address& address, OptionReader& options) {
  using enum WsSettings::TextFrames;
  if (address.option("binary")) return options.flag("binary") ? never : always;
  const std::string_view frame = address.option("frame").value_or("none");
  if (frame == "auto") return unless_sized;
  return frame == "none" || frame == "json" || frame == "lf" || frame == "crlf" || frame == "nul" ? always : never;
}

/// `example.com` for `https://example.com:8443`.
std::string_view host_of(std::string_view authority) {
  if (const std::size_t scheme = authority.find("://"); scheme != std::string_view::npos) {
    authority.remove_prefix(scheme + 3);
  }
  if (authority.starts_with('[')) return authority.substr(1, authority.find(']') - 1);
  return authority.substr(0, authority.find_first_of(":/"));
}

bool is_ip_address(std::string_view host) {
  return host.find(':') != std::string_view::npos ||
         (!host.empty() && host.find_first_not_of("0123456789.") == std::string_view::npos);
}

// A page whose name merely equals the Host header is not ours: its owner can point that name at any machine.
bool is_own_origin(const WsRequest& request, std::string_view origin, std::string_view listening_on) {
  const std::string_view host = host_of(origin);
  if (host == "localhost" || host == "::1" || (is_ip_address(host) && host.starts_with("127."))) return true;
  return equal_ignoring_case(host, listening_on) || (is_ip_address(host) && host == host_of(request.host));
}

}  // namespace

Result<WsSettings> WsSettings::from(const Address& address, bool listener) {
  const bool secure = address.scheme().starts_with("wss");
  const std::optional<std::uint16_t> usual_port = secure ? 443 : 80;
  Result<Endpoint> endpoint = parse_endpoint(address.target(), listener ? std::nullopt : usual_port);
  if (!endpoint) return endpoint.error();

  if (address.option("dialect") == "unreal" && address.option("frame").value_or("").starts_with("size")) {
    return Error(
        ErrorCode::invalid_argument,
        "Unreal's plugin hands its packet rule each WebSocket message whole, so under Size Body it loses every "
        "other one; use its Nodivision rule, and no frame= here");
  }

  WsSettings settings;
  settings.listener = listener;
  settings.endpoint = std::move(*endpoint);
  settings.endpoint.path = percent_encoded(settings.endpoint.path);
  settings.target = settings.endpoint.path.empty() ? "/" : settings.endpoint.path;
  if (const auto query = address.option("query")) settings.target += concat('?', percent_encoded(*query));
  settings.protocols = all_items(address, "protocol");
  settings.origins = all_items(address, "origin");
  if (const auto bad = std::ranges::find_if_not(settings.protocols, is_token); bad != settings.protocols.end()) {
    return Error(ErrorCode::invalid_argument, concat(in_quotes(*bad), " cannot be the name of a sub-protocol"));
  }
  if (const Result<void> read = read_headers(address, settings); !read) return read.error();

  OptionReader options(address);
  settings.ping = options.time("ping", std::chrono::seconds(30));
  settings.text_frames = choose_text_frames(address, options);
  if (const Result<void> valid = options.result(); !valid) return valid.error();

  if (secure) {
    const auto tls = listener ? make_tls_server(address) : make_tls_client(address, settings.endpoint.host);
    if (!tls) return tls.error();
    settings.tls = *tls;
  }
  return settings;
}

std::optional<WsRefusal> WsSettings::judge(const WsRequest& request) const {
  if (request.origin && !is_own_origin(request, *request.origin, endpoint.host)) {
    const auto allows = [&](std::string_view allowed) {
      if (allowed.ends_with('/')) allowed.remove_suffix(1);
      return allowed == "*" || equal_ignoring_case(allowed, *request.origin);
    };
    if (std::ranges::none_of(origins, allows)) {
      if (equal_ignoring_case(host_of(*request.origin), host_of(request.host))) {
        return WsRefusal{
            "403 Forbidden",
            concat("it has the foreign origin ", in_quotes(*request.origin),
                   ", the name that it dialled, as Unreal's client does; if that is this machine's name, add "
                   "origin=",
                   printable(shortened(*request.origin, 100)), " to the address")};
      }
      return WsRefusal{"403 Forbidden", concat("it is a page of the foreign origin ", in_quotes(*request.origin),
                                               "; origin= lists those to allow")};
    }
  }
  const std::string_view path = request.target.substr(0, request.target.find('?'));
  if (endpoint.path.size() > 1 && path != endpoint.path) {
    return WsRefusal{"404 Not Found", concat("it asked for the path ", in_quotes(path))};
  }
  if (!request.protocols.empty() && choose_protocol(request.protocols).empty()) {
    return WsRefusal{"400 Bad Request",
                     concat("protocol= lists none of its sub-protocols, ", in_quotes(request.protocols))};
  }
  return std::nullopt;
}

// A browser gives up if none is chosen, so a listener that names none takes any.
std::string WsSettings::choose_protocol(std::string_view offered) const {
  for (const std::string_view protocol : comma_separated(offered)) {
    if (protocols.empty() ? is_token(protocol) : std::ranges::find(protocols, protocol) != protocols.end()) {
      return std::string(protocol);
    }
  }
  return "";
}

bool WsSettings::goes_in_text_frame(std::string_view packet) const {
  if (text_frames == TextFrames::never) return false;
  const bool bare = packet.starts_with('{') || packet.starts_with('[');
  return (bare || text_frames == TextFrames::always) && is_utf8(packet);
}

}  // namespace waybill::transport
