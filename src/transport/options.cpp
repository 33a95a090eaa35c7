#include "transport/options.hpp"

#include <algorithm>
#include <span>

#include "text/quantities.hpp"
#include "text/text.hpp"

namespace waybill::transport {
namespace {

Error invalid(std::string reason) { return {ErrorCode::invalid_argument, std::move(reason)}; }

}  // namespace

void OptionReader::refuse(std::string_view name, std::string_view value, std::string_view expected) {
  if (!error_) error_ = invalid(concat("the option ", name, " is ", in_quotes(value), ", but must be ", expected));
}

bool OptionReader::flag(std::string_view name, bool fallback) {
  const std::optional<std::string_view> text = address_->option(name);
  if (!text) return fallback;
  if (const std::optional<bool> value = parse_flag(*text)) return *value;
  refuse(name, *text, "1 or 0");
  return fallback;
}

std::uint64_t OptionReader::count(std::string_view name, std::uint64_t fallback, std::uint64_t least,
                                  std::uint64_t most) {
  const std::optional<std::string_view> text = address_->option(name);
  if (!text) return fallback;
  const std::optional<std::uint64_t> value = parse_count(*text);
  if (value && *value >= least && *value <= most) return *value;
  refuse(name, *text, concat("a whole number from ", least, " to ", most));
  return fallback;
}

std::size_t OptionReader::size(std::string_view name, std::size_t fallback, std::size_t least) {
  const std::optional<std::string_view> text = address_->option(name);
  if (!text) return fallback;
  if (const std::optional<std::size_t> value = parse_size(*text); value && *value >= least) return *value;
  refuse(name, *text, concat(size_examples, ", and at least ", least));
  return fallback;
}

double OptionReader::number(std::string_view name, double fallback) {
  const std::optional<std::string_view> text = address_->option(name);
  if (!text) return fallback;
  if (const std::optional<double> value = parse_number(*text)) return *value;
  refuse(name, *text, "a number such as 0, 0.5 or 2");
  return fallback;
}

std::chrono::nanoseconds OptionReader::time(std::string_view name, std::chrono::nanoseconds fallback) {
  const std::optional<std::string_view> text = address_->option(name);
  if (!text) return fallback;
  if (const std::optional<std::chrono::nanoseconds> value = parse_duration(*text)) return *value;
  refuse(name, *text, duration_examples);
  return fallback;
}

std::size_t OptionReader::choice(std::string_view name, std::initializer_list<std::string_view> choices,
                                 std::size_t fallback) {
  const std::optional<std::string_view> text = address_->option(name);
  if (!text) return fallback;
  const auto* const found = std::find(choices.begin(), choices.end(), *text);
  if (found != choices.end()) return static_cast<std::size_t>(found - choices.begin());
  const std::span<const std::string_view> names(choices.begin(), choices.size());
  refuse(name, *text, concat(listed(names, "or"), did_you_mean(*text, names)));
  return fallback;
}

Result<Endpoint> parse_endpoint(std::string_view target, std::optional<std::uint16_t> default_port) {
  const std::string_view authority = target.substr(0, target.find('/'));
  const bool bracketed = authority.starts_with('[');
  const std::size_t host_end = bracketed ? authority.find(']') : std::min(authority.find(':'), authority.size());
  if (host_end == std::string_view::npos) return invalid("the host lacks its closing ]");
  const std::string_view host = bracketed ? authority.substr(1, host_end - 1) : authority.substr(0, host_end);
  if (host.find_first_of("[]") != std::string_view::npos) return invalid("brackets may only go around the whole host");
  const std::string_view after = authority.substr(host_end + (bracketed ? 1 : 0));
  if (after.find(':', 1) != std::string_view::npos) return invalid("an IPv6 host needs brackets, as in [::1]:8000");

  Endpoint endpoint{std::string(host), default_port.value_or(0), std::string(target.substr(authority.size()))};
  if (host.empty()) endpoint.host = "127.0.0.1";
  if (host == "*") endpoint.host = "0.0.0.0";
  if (after.empty() && default_port) return endpoint;
  if (!after.starts_with(':')) return invalid("the address needs HOST:PORT, as in 127.0.0.1:8000 or :8000");
  const std::optional<std::uint64_t> port = parse_count(after.substr(1));
  if (!port || *port > 65535) {
    return invalid(concat("the port is ", in_quotes(after.substr(1)), ", but must be a number up to 65535"));
  }
  endpoint.port = static_cast<std::uint16_t>(*port);
  return endpoint;
}

Result<Endpoint> parse_bare_endpoint(const Address& address) {
  if (!address.user().empty() || !address.password().empty()) {
    return invalid(concat(address.scheme(), " takes no user or password"));
  }
  Result<Endpoint> endpoint = parse_endpoint(address.target());
  if (endpoint && endpoint->path.size() > 1) return invalid(concat(address.scheme(), " takes no path after the port"));
  return endpoint;
}

std::string endpoint_text(std::string_view host, std::uint16_t port) {
  return host.find(':') == std::string_view::npos ? concat(host, ":", port) : concat("[", host, "]:", port);
}

std::string time_text(std::chrono::nanoseconds time) {
  const auto milliseconds = std::chrono::round<std::chrono::milliseconds>(time).count();
  return milliseconds % 1000 == 0 ? concat(milliseconds / 1000, " s") : concat(milliseconds, " ms");
}

}  // namespace waybill::transport
