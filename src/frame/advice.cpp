#include "frame/advice.hpp"

#include <algorithm>
#include <optional>

#include "frame/recogniser.hpp"
#include "text/text.hpp"

namespace waybill {
namespace {

using Kind = Rule::Kind;

bool is_text(std::string_view bytes) {
  return std::ranges::all_of(bytes, [](char c) { return (c >= ' ' && c <= '~') || is_space(c); });
}

std::optional<Rule> likely_rule(std::string_view bytes) {
  HeaderGuess guess;
  if (guess.judge(bytes, HeaderGuess::Outlook::ended) != HeaderGuess::Verdict::found) {
    const Reading* reading = guess.front_runner();
    if (reading == nullptr) return std::nullopt;
    if (reading->width() == 0) return Rule{.kind = Kind::json};
    // With only a part of the message to go by, the smaller length is the likelier.
    Rule rule = reading->rule();
    rule.little_endian =
        read_size_header(bytes.data(), rule.size, true) < read_size_header(bytes.data(), rule.size, false);
    return rule;
  }
  Recogniser recogniser;
  Framing::Search search{.last = true};
  return recogniser.cut(bytes, search) ? recogniser.rule() : std::nullopt;
}

std::string suggestion(const Rule& rule) {
  const std::string name = name_of(rule);
  if (rule.kind == Kind::size) return concat("JSON after a ", rule.size, "-byte size header: try frame=", name, ".");
  const std::string_view bare = "JSON without a size header: try frame=";
  if (rule.kind == Kind::json) return concat(bare, "json.");
  const bool json_skips_it = rule.terminator.find_first_not_of(std::string_view("\r\n\0", 3)) == std::string::npos;
  return json_skips_it ? concat(bare, "json, or frame=", name, ".") : concat(bare, name, ".");
}

std::string opening(std::string_view bytes) {
  const std::string_view start = bytes.substr(0, 4);
  return concat("It starts with ", is_text(start) ? printable(start) : hex_preview(bytes, 8));
}

bool is_line_of_pretty_json(std::string_view line) {
  const std::string_view bare = trimmed(without_trailing_nuls(line));
  if (bare == "{" || bare == "[" || bare == "}" || bare == "]") return true;
  return !bare.empty() && is_space(line.front()) && std::string_view("\"{}[]").find(bare[0]) != std::string_view::npos;
}

}  // namespace

std::string advice_on_stream(const Framing& in_use, std::string_view bytes) {
  if (bytes.empty()) return "";
  const std::string_view protocol = foreign_protocol(bytes);
  if (protocol == "HTTP")
    return concat(opening(bytes), ", so it is probably HTTP: for WebSocket, use ws or ws-listen.");
  if (protocol == "TLS") return concat(opening(bytes), ", so it is probably TLS: use tls or wss, at both ends.");

  const std::string name = in_use.name();
  if (const std::optional<Rule> rule = likely_rule(bytes)) {
    const bool agrees = name_of(*rule) == name || name == "auto";
    const bool lacks_ending = rule->kind == Kind::json && (name == "lf" || name == "crlf" || name == "nul");
    if (lacks_ending) return concat(opening(bytes), ", so it is probably JSON without the terminator: try frame=json.");
    if (!agrees) return concat(opening(bytes), ", so it is probably ", suggestion(*rule));
  } else if (bytes.size() >= 4 && name != "size4" && bytes[0] == '\0' && bytes[1] == '\0' &&
             read_size_header(bytes.data(), 4, false) == bytes.size() - 4) {
    return concat(opening(bytes), ", so it probably has a 4-byte size header: try frame=size4.");
  } else if (is_text(bytes) && bytes.find('\n') != std::string_view::npos && name != "auto") {
    const std::string_view lines = bytes.find("\r\n") == std::string_view::npos ? "lf" : "crlf";
    if (name != lines) return concat(opening(bytes), ", so it is probably lines of text: try frame=", lines, ".");
  }
  return concat("It starts with ", hex_preview(bytes), is_text(bytes.substr(0, 16)) ? " " : "",
                is_text(bytes.substr(0, 16)) ? concat("(", printable(bytes.substr(0, 16)), ").") : ".");
}

std::string advice_on_message(const Framing& in_use, std::string_view message) {
  const std::string name = in_use.name();
  if ((name == "lf" || name == "crlf") && is_line_of_pretty_json(message)) {
    return concat("It looks like one line of pretty JSON, cut up at each ", name == "lf" ? "LF" : "CR LF",
                  ": try frame=json, or a size header at both ends.");
  }
  if (name.starts_with("fixed:") && !message.empty() && json::opens_container(message.front()) &&
      message.back() != '\0' && json::Scan().find_end(message) == 0) {
    return concat("It fills its frame, so the sender probably cut it short: raise the size of frame=", name,
                  " at both ends.");
  }
  const std::optional<Rule> rule = message.empty() ? std::nullopt : likely_rule(message);
  if (rule && rule->kind == Kind::size && !name.starts_with("size") && is_control(message.front())) {
    return concat(opening(message), ", so it is probably ", suggestion(*rule));
  }
  return "";
}

std::string advice_on_stream(std::string_view frame, std::string_view bytes) {
  const Result<SharedFraming> framing = parse_framing(frame);
  return framing ? advice_on_stream(**framing, bytes) : "";
}

std::string advice_on_message(std::string_view frame, std::string_view message) {
  const Result<SharedFraming> framing = parse_framing(frame);
  return framing ? advice_on_message(**framing, message) : "";
}

std::string plugin_packet_rule(std::string_view frame) {
  const Result<Rule> rule = parse_rule(frame);
  if (!rule) return "";
  switch (rule->kind) {
    case Kind::size:
      return concat("Size and Body (Size Length ", rule->size, ", ", rule->little_endian ? "Little" : "Big",
                    " endian)");
    case Kind::fixed: return concat("Fixed Length (Fixed Size ", rule->size, ")");
    case Kind::none:
    case Kind::json: return "No Division";
    case Kind::automatic: return "";
    case Kind::end: break;
  }
  // The plugin ends its strings with a NUL of its own.
  const std::string terminate = concat("Terminate (bytes ", hex_preview(rule->terminator), ")");
  return name_of(*rule) == "nul" ? concat("No Division, or ", terminate) : terminate;
}

}  // namespace waybill
