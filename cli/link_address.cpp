#include "link_address.hpp"

#include <algorithm>
#include <filesystem>
#include <initializer_list>

#include "output/console.hpp"
#include "text/bytes.hpp"
#include "text/file_names.hpp"
#include "text/quantities.hpp"
#include "text/text.hpp"

namespace waybill::cli {
namespace {

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

/// Advice for what has no known scheme, and looks like something else. Anything with `@` or `=` may hold a secret, and
/// so is not repeated.
std::optional<Error> not_an_address(std::string_view text) {
  const auto refuse = [&](const std::string& advice) {
    return Error(ErrorCode::invalid_argument, concat(in_quotes(text), " is not an address; ", advice));
  };
  if (text.empty() || text.find_first_of("@=") != std::string_view::npos) return std::nullopt;
  std::error_code ignored;
  if (std::filesystem::is_regular_file(path_from_utf8(text), ignored)) {
    return refuse(concat("the address comes before any file, and a recording is played with replay:", text));
  }
  const std::string_view port = text.substr(text.rfind(':') + 1);
  if (!port.empty() && std::ranges::all_of(port, is_digit) && text.find('/') == std::string_view::npos) {
    const std::string target = concat(port == text ? ":" : "", text);
    return refuse(
        concat("write tcp-listen://", target, " to wait for clients, or tcp://", target, " to connect to a server"));
  }
  if (text.starts_with("http://") || text.starts_with("https://")) {
    return refuse(concat("for WebSocket, write ws", text.substr(4)));
  }
  return std::nullopt;
}

}  // namespace

Result<LinkAddress> LinkAddress::from(const Arguments& arguments, std::size_t index, std::size_t addresses) {
  LinkAddress address;
  address.text_ = trimmed(arguments.operands[index]);
  const Result<Address> parts = Address::parse(address.text_);
  if (!parts) return not_an_address(address.text_).value_or(parts.error());
  // Only an error in the scheme has no source.
  if (const Result<void> known = check_address(address.text_); !known && known.error().place().source.empty()) {
    return not_an_address(address.text_).value_or(known.error());
  }
  address.parts_ = *parts;
  for (const LinkOption& option : arguments.link_options) {
    if (option.operands_before != 0 && std::min(option.operands_before, addresses) != index + 1) continue;
    const std::string_view text = option.text;
    const std::size_t equals = text.find('=');
    if (const Result<void> added = address.add(text.substr(0, equals), text.substr(equals + 1)); !added)
      return added.error();
  }
  if (const Result<void> added = arguments.tag.empty() ? Result<void>() : address.add("tag", arguments.tag); !added)
    return added.error();
  return address;
}

Result<void> LinkAddress::add(std::string_view key, std::string_view value) {
  if (key.empty() ||
      !std::ranges::all_of(key, [](char c) { return is_letter(c) || is_digit(c) || c == '_' || c == '-'; })) {
    return Error(ErrorCode::invalid_argument, "--option takes KEY=VALUE, such as frame=lf");
  }
  text_ += concat(text_.find('?') == std::string::npos ? '?' : '&', key, '=');
  for (const char c : value) text_ += is_letter(c) || is_digit(c) ? std::string(1, c) : '%' + to_hex({&c, 1});
  const Result<Address> parts = Address::parse(text_);
  if (!parts) return parts.error();
  parts_ = *parts;
  return {};
}

void LinkAddress::prefer(std::string_view key, std::string_view value) {
  if (!parts_.option(key)) add(key, value).value();
}

void LinkAddress::prefer_recognition() {
  if (is_among(family(), {"tcp", "tls", "unix", "udp"}) && !is_cbor()) prefer("frame", "auto");
}

void LinkAddress::prefer_small_queue() {
  const bool waits = is_among(family(), {"tcp", "tls", "unix", "ws", "wss", "shm", "record", "replay"});
  if (waits && !parts_.option("overflow")) prefer("max_queue", "4MiB");
}

void LinkAddress::only_send() {
  if (joins_group() || (is("nats") && !parts_.option("record"))) add("subscribe", "0").value();
}

Result<Link> LinkAddress::open() const {
  Result<Link> link = waybill::open(text_);
  if (!link) return link;
  if (listens()) {
    announce(concat("listening on ", link->address()));
  } else if (is("replay") || is("record")) {
    note(concat(is("replay") ? "replaying " : "recording to ", parts_.target()));
  } else {
    note(concat(is("udp") || is("shm-slot") ? "using " : "connecting to ", link->address()));
  }
  return link;
}

Result<DocumentRules> LinkAddress::rules(const Arguments& arguments, DocumentRules::Use use) const {
  if (const Result<void> valid = check_options(); !valid) return valid.error();
  DocumentRules rules{
      .use = use,
      .schema = arguments.schema,
      .type = arguments.type.empty() ? std::string(option("type")) : arguments.type,
      .tag = std::string(option("tag")),
      .cbor = use == DocumentRules::Use::outgoing && is_cbor(),
      .strict = parse_flag(option("strict")).value_or(false) || arguments.strict,
      .max_depth = static_cast<std::size_t>(parse_count(option("max_depth")).value_or(limits::max_depth))};
  if (use == DocumentRules::Use::outgoing) choose_style(rules, option("envelope"), option("naming"), option("dialect"));
  if (use == DocumentRules::Use::outgoing && option("enums") == "numbers") rules.enums = Enums::numbers;
  return rules;
}

std::string LinkAddress::text_without_recording() const {
  LinkAddress rest;
  rest.text_ = text_.substr(0, text_.find('?'));
  for (const Address::Option& option : parts_.options()) {
    // A name that this refuses is one that `check_options` refuses too.
    if (option.name != "record") (void)rest.add(option.name, option.value);
  }
  return rest.text_;
}

std::string_view LinkAddress::family() const noexcept {
  const std::string_view scheme = parts_.scheme();
  return scheme.substr(0, scheme.rfind("-listen"));
}

}  // namespace waybill::cli
