#include "link/settings.hpp"

#include <algorithm>
#include <vector>

#include "text/text.hpp"
#include "transport/options.hpp"

namespace waybill::links {
namespace {

constexpr std::string_view common_options =
    "frame envelope naming enums dialect nul type strict allow_cycles record overwrite offline overflow max_message "
    "max_queue max_memory max_peers max_depth send_timeout linger spin";

void add_words(std::vector<std::string_view>& words, std::string_view text) {
  while (!text.empty()) {
    const std::size_t end = std::min(text.find(' '), text.size());
    words.push_back(text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
}

Result<void> check_names(const Address& address, const transport::Scheme& scheme) {
  std::vector<std::string_view> known;
  add_words(known, scheme.options);
  add_words(known, common_options);
  for (const Address::Option& option : address.options()) {
    if (std::find(known.begin(), known.end(), option.name) != known.end()) continue;
    std::string advice = did_you_mean(option.name, known);
    if (advice.empty()) advice = concat("; ", scheme.name, " takes ", listed(known, "and", known.size()));
    return Error(ErrorCode::invalid_argument, concat("unknown option ", in_quotes(option.name), advice));
  }
  return {};
}

void read_queueing(transport::OptionReader& options, Settings& settings) {
  settings.queue_offline = options.choice("offline", {"queue", "drop"}) == 0;
  settings.overflow = static_cast<Overflow>(options.choice("overflow", {"wait", "fail", "drop-oldest"}));
  settings.max_message = options.size("max_message", settings.max_message);
  settings.max_queue = options.size("max_queue", settings.max_queue);
  const std::size_t largest = std::min(std::max(settings.max_message, settings.max_queue), SIZE_MAX / 4);
  settings.max_memory = options.size("max_memory", std::max(settings.max_memory, 4 * largest));
  settings.max_peers = static_cast<std::size_t>(options.count("max_peers", settings.max_peers, 1, 1'000'000'000));
  settings.send_timeout = options.time("send_timeout", settings.send_timeout);
  settings.linger = options.time("linger", settings.linger);
  settings.spin = options.time("spin", settings.spin);
}

void read_encoding(transport::OptionReader& options, Settings& settings) {
  settings.nul = options.flag("nul");
  settings.writing.dialect = static_cast<Dialect>(options.choice("dialect", {"standard", "unreal"}));
  settings.writing.envelope = static_cast<Envelope>(options.choice("envelope", {"automatic", "always", "never"}));
  settings.writing.naming = static_cast<Naming>(options.choice("naming", {"declared", "camel", "pascal", "snake"}));
  settings.writing.enums = static_cast<Enums>(options.choice("enums", {"names", "numbers"}));
  settings.writing.max_depth = static_cast<std::size_t>(options.count("max_depth", limits::max_depth, 1, 1'000'000));
  settings.reading.max_depth = settings.writing.max_depth;
  settings.reading.strict = options.flag("strict");
  settings.reading.allow_cycles = options.flag("allow_cycles");
}

}  // namespace

Result<Settings> read_settings(const Address& address, const transport::Scheme& scheme) {
  if (const Result<void> named = check_names(address, scheme); !named) return named.error();
  Result<SharedFraming> framing =
      parse_framing(scheme.frame.empty() ? "none" : address.option("frame").value_or(scheme.frame));
  if (!framing) return framing.error();

  Settings settings;
  settings.role = scheme.role;
  settings.shape = scheme.shape;
  settings.framing = std::move(*framing);
  settings.type = address.option("type").value_or("");
  transport::OptionReader options(address);
  read_queueing(options, settings);
  read_encoding(options, settings);
  if (const Result<void> read = options.result(); !read) return read.error();
  if (settings.for_unreal() && !address.option("envelope")) {
    return Error(ErrorCode::invalid_argument,
                 "dialect=unreal needs envelope=never, for the plugin's object box using JSON, or envelope=always, for "
                 "its dynamic box: given the wrong one, Unreal reads only defaults and says nothing");
  }
  return settings;
}

}  // namespace waybill::links
