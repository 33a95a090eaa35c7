#include "transport/nats/settings.hpp"

#include <algorithm>

#include <waybill/core/limits.hpp>

#include "text/lists.hpp"
#include "text/text.hpp"
#include "transport/options.hpp"

namespace waybill::transport::nats {
namespace {

bool is_one_word(std::string_view text) {
  return !text.empty() && std::ranges::none_of(text, [](char c) { return static_cast<unsigned char>(c) <= ' '; });
}

Result<void> read_target(std::string_view target, Settings& settings) {
  const std::size_t slash = target.find('/');
  settings.subject = slash == std::string_view::npos ? "" : target.substr(slash + 1);
  const std::string dotted = concat('.', settings.subject, '.');
  const std::size_t tail = dotted.find(".>.");
  if (!is_one_word(settings.subject) || dotted.find("..") != std::string::npos ||
      (tail != std::string::npos && tail + 3 != dotted.size())) {
    return Error(ErrorCode::invalid_argument,
                 concat(in_quotes(settings.subject), " is not a subject: write words joined ",
                        "by dots, as in nats://127.0.0.1:4222/robots.pose"));
  }
  std::vector<std::string_view> servers = comma_separated(target.substr(0, slash));
  if (servers.empty()) servers.emplace_back("127.0.0.1");
  for (const std::string_view server : servers) {
    const Result<Endpoint> endpoint = parse_endpoint(server, 4222);
    if (!endpoint) return endpoint.error();
    settings.servers.push_back(endpoint_text(endpoint->host, endpoint->port));
  }
  return {};
}

// Under JetStream a name becomes part of subjects, and of paths on the server.
Result<void> check_name(const Address& address, std::string_view option, bool for_jetstream) {
  const std::optional<std::string_view> name = address.option(option);
  if (!name || (is_one_word(*name) && (!for_jetstream || name->find_first_of(".*>/\\\"") == std::string_view::npos))) {
    return {};
  }
  return Error(ErrorCode::invalid_argument,
               concat(option, "= takes a name of letters, digits, _ and -, not ", in_quotes(*name)));
}

}  // namespace

bool Settings::has_wildcard() const noexcept {
  return subject == "*" || subject == ">" || subject.starts_with("*.") || subject.ends_with(".*") ||
         subject.ends_with(".>") || subject.find(".*.") != std::string::npos;
}

Result<Settings> Settings::from(const Address& address) {
  using namespace std::chrono_literals;
  Settings settings;
  if (const Result<void> read = read_target(address.target(), settings); !read) return read.error();
  const auto text = [&](std::string_view name) { return std::string(address.option(name).value_or("")); };
  settings.queue = text("queue");
  settings.stream = text("stream");
  for (const std::string_view option : {"stream", "queue"}) {
    if (const Result<void> valid = check_name(address, option, settings.durable()); !valid) return valid.error();
  }
  for (const std::string_view option : {"replicas", "ack_wait", "prefetch"}) {
    if (address.option(option) && !settings.durable()) {
      return Error(ErrorCode::invalid_argument, concat(option, "= needs stream="));
    }
  }

  // As in other NATS clients, a user with no password is a token.
  settings.token = text("token");
  (address.password().empty() && settings.token.empty() ? settings.token : settings.user) = address.user();
  settings.password = address.password();
  settings.credentials_file = text("creds");
  settings.ca_file = text("ca");
  settings.certificate_file = text("cert");
  settings.key_file = address.option("key") ? text("key") : settings.certificate_file;

  OptionReader options(address);
  settings.tls = options.flag("tls", !settings.ca_file.empty() || !settings.certificate_file.empty());
  settings.subscribe = options.flag("subscribe", true);
  settings.keepalive = std::chrono::ceil<std::chrono::milliseconds>(options.time("keepalive", 10s));
  settings.ack_wait = std::max<std::chrono::nanoseconds>(options.time("ack_wait", 5s), 300ms);
  settings.prefetch = options.count("prefetch", 128, 1, 65536);
  settings.replicas = static_cast<int>(options.count("replicas", 0, 1, 5));
  settings.max_pending = options.size("max_queue", limits::max_queue);
  if (const Result<void> valid = options.result(); !valid) return valid.error();
  return settings;
}

}  // namespace waybill::transport::nats
