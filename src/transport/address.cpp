#include <waybill/transport/address.hpp>

#include <algorithm>

#include "text/text.hpp"

namespace waybill {
namespace {

constexpr std::size_t npos = std::string_view::npos;

Error invalid(std::string reason) { return {ErrorCode::invalid_argument, std::move(reason)}; }

bool is_name_byte(char c) { return is_letter(c) || is_digit(c) || c == '-' || c == '+' || c == '_' || c == '.'; }

bool is_name(std::string_view text) { return !text.empty() && std::all_of(text.begin(), text.end(), is_name_byte); }

std::string unescaped(std::string_view text) {
  std::string bytes;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '%' && at + 2 < text.size() && hex_value(text[at + 1]) >= 0 && hex_value(text[at + 2]) >= 0) {
      bytes += static_cast<char>((hex_value(text[at + 1]) * 16) + hex_value(text[at + 2]));
      at += 2;
    } else {
      bytes += text[at];
    }
  }
  return bytes;
}

/// Removes and gives what lies before the first `separator`, which goes too.
std::string_view take_until(std::string_view& text, char separator) {
  const std::size_t end = text.find(separator);
  const std::string_view part = text.substr(0, end);
  text.remove_prefix(end == npos ? text.size() : end + 1);
  return part;
}

// A piece that is not NAME=VALUE may be the rest of a secret that holds `&` or `?`, so it is never quoted.
Result<std::vector<Address::Option>> parse_options(std::string_view query) {
  std::vector<Address::Option> options;
  while (!query.empty()) {
    std::string_view piece = take_until(query, '&');
    if (piece.empty()) continue;
    const bool has_value = piece.find('=') != npos;
    const std::string_view name = take_until(piece, '=');
    if (!has_value || !is_name(name)) {
      return invalid(concat("option number ", options.size() + 1,
                            " of the address is not NAME=VALUE; in a value or password, write & as %26 and ? as %3F"));
    }
    options.push_back({std::string(name), unescaped(piece)});
  }
  return options;
}

}  // namespace

Result<Address> Address::parse(std::string_view text) {
  std::string_view query = trimmed(text);
  std::string_view rest = take_until(query, '?');
  const bool has_colon = rest.find(':') != npos;
  const std::string_view scheme = take_until(rest, ':');
  if (!has_colon || !is_name(scheme) || !is_letter(scheme.front())) {
    return invalid("an address starts with a scheme, as in tcp://127.0.0.1:8000 or tcp-listen://:8000");
  }
  if (rest.find('\0') != npos) return invalid("an address cannot hold a NUL");
  Result<std::vector<Option>> options = parse_options(query);
  if (!options) return options.error();

  Address address;
  address.options_ = std::move(*options);
  for (const char c : scheme) address.scheme_ += to_lower(c);
  const bool slashes = rest.starts_with("//");
  if (slashes) rest.remove_prefix(2);
  // A password may hold `/`, but a path that follows a port or nothing may hold `@`.
  const std::string_view authority = rest.substr(0, rest.find('/'));
  const std::size_t colon = authority.rfind(':');
  const bool has_port = colon != npos && authority.find_first_not_of("0123456789]", colon + 1) == npos;
  const std::size_t at = (has_port || colon == npos ? authority : rest).rfind('@');
  if (slashes && at != npos) {
    std::string_view credentials = rest.substr(0, at);
    address.user_ = unescaped(take_until(credentials, ':'));
    address.password_ = unescaped(credentials);
    rest.remove_prefix(at + 1);
  }
  address.target_ = rest;
  address.text_ = concat(address.scheme_, slashes ? "://" : ":", rest);
  return address;
}

std::optional<std::string_view> Address::option(std::string_view name) const noexcept {
  std::optional<std::string_view> value;
  for (const Option& option : options_) {
    if (option.name == name) value = option.value;
  }
  return value;
}

}  // namespace waybill
