// What a link reads before any JSON: frames and addresses. Nothing here opens a socket.
#include <vector>

#include "frame/deframer.hpp"
#include "targets.hpp"
#include "transport/options.hpp"

namespace waybill::fuzz {
namespace {

constexpr std::size_t largest_message = 1 << 16;

struct Deframed {
  std::vector<std::string> messages;
  bool failed = false;

  bool operator==(const Deframed& other) const = default;

  void take_all(Deframer& deframer) {
    for (;;) {
      const Deframer::Next next = deframer.next();
      failed = failed || !accepted(next);
      if (!next || !*next) return;
      messages.emplace_back(**next);
    }
  }
};

enum class Arrival : std::uint8_t { stream, slow_stream, packets };

/// Each piece is freed once it has been fed, so that a sanitiser sees a view of it that is kept.
Deframed deframe(const SharedFraming& rule, std::string_view bytes, std::size_t piece_size, Arrival arrival) {
  Deframer deframer(rule, largest_message);
  Deframed found;
  while (!bytes.empty() && (!found.failed || arrival == Arrival::packets)) {
    const std::vector<char> piece(bytes.data(), bytes.data() + std::min(piece_size, bytes.size()));
    bytes.remove_prefix(piece.size());
    if (arrival == Arrival::packets) {
      deframer.feed_packet({piece.data(), piece.size()});
    } else {
      deframer.feed({piece.data(), piece.size()});
    }
    found.take_all(deframer);
    if (arrival == Arrival::slow_stream && deframer.hesitating()) {
      deframer.settle();
      found.take_all(deframer);
    }
  }
  deframer.finish();
  if (!found.failed) found.take_all(deframer);
  return found;
}

void check_sending(const SharedFraming& rule, std::string_view message) {
  Buffer wire;
  if (!accepted(append_frame(*rule, wire, message))) return require(wire.empty(), "a refusal sends nothing");
  required(append_frame(*rule, wire, message), "a message is taken again");
  const Deframed found = deframe(rule, wire.view(), wire.size(), Arrival::stream);
  require(!found.failed && found.messages.size() == 2, "two messages arrive as two");
  // Padding is added under fixed:N, and space is dropped under json.
  if (rule->name().starts_with("fixed") || rule->name() == "json") return;
  for (const std::string& arrived : found.messages) require_same(arrived, message, "a message arrives as it was sent");
}

/// One file for the whole run.
}  // namespace

void framing(std::string_view input) {
  const Result<SharedFraming> rule = parse_framing(take_part(input, "\n"));
  if (!accepted(rule)) return;
  const std::string name = (*rule)->name();
  require_same(required(parse_framing(name), "a rule's name is a rule")->name(), name, "and the same one");

  const Deframed whole = deframe(*rule, input, input.size(), Arrival::stream);
  for (const std::size_t piece_size : {std::size_t{1}, 2 + (input.size() % 300)}) {
    const Deframed split = deframe(*rule, input, piece_size, Arrival::stream);
    // Under these, what has arrived so far decides what bytes that are not JSON are taken for.
    const bool guesses = name == "auto" || (name == "json" && (whole.failed || split.failed));
    require(split == whole || guesses || name == "none", "where reads end changes no message");
    deframe(*rule, input, piece_size, Arrival::packets);
    if (name == "auto") deframe(*rule, input, piece_size, Arrival::slow_stream);
  }
  const bool small = !name.starts_with("fixed") || name.size() <= std::string_view("fixed:9999").size();
  if (name != "none" && name != "auto" && small && input.size() <= largest_message) check_sending(*rule, input);
}

void address(std::string_view input) {
  const Result<Address> parsed = Address::parse(input);
  if (!accepted(parsed)) return;
  const Address shown = required(Address::parse(parsed->text()), "an address is shown as an address");
  require(shown.scheme() == parsed->scheme() && shown.options().empty(), "an address is shown without its options");

  if (const Result<transport::Endpoint> endpoint = transport::parse_bare_endpoint(*parsed); accepted(endpoint)) {
    const std::string text = transport::endpoint_text(endpoint->host, endpoint->port);
    const transport::Endpoint again = required(transport::parse_endpoint(text), "this is an endpoint: " + text);
    require(again.host == endpoint->host && again.port == endpoint->port, "an endpoint reads back the same", text);
  }
  for (const Address::Option& option : parsed->options()) {
    transport::OptionReader options(*parsed);
    options.flag(option.name);
    options.choice(option.name, {"wait", "fail"});
    require(options.count(option.name, 1, 1, 1000) <= 1000, "a count keeps to its range");
    require(options.size(option.name, 1) >= 1, "a size keeps to its range");
    require(options.number(option.name, 0) >= 0, "a number is not negative");
    require(options.time(option.name, {}).count() >= 0, "a time is not negative");
    require(!accepted(options.result()), "no value is both a flag and one of these choices");
  }
}

}  // namespace waybill::fuzz
