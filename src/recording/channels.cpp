#include "recording/channels.hpp"

#include "codec/cbor/message.hpp"
#include "codec/message.hpp"
#include "text/bytes.hpp"
#include "text/names.hpp"
#include "text/text.hpp"
#include "text/utf8.hpp"

namespace waybill::recording {
namespace {

const char* const class_key = "waybill.class";
const char* const direction_key = "waybill.direction";
const char* const nul_key = "waybill.nul";

// A peer chooses the names. Past these, its messages go to the channel of those that name no class.
constexpr std::size_t most_channels = 10'000;
constexpr std::size_t longest_name = 1024;

// An object that is cut short counts, so that it stays with its class and whoever reads that is told of it.
bool looks_like_json(std::string_view text) {
  text = trimmed(text);
  if (text.starts_with('{') && trimmed(text.substr(1)).starts_with('"')) return true;
  return (text.starts_with('{') && text.ends_with('}')) || (text.starts_with('[') && text.ends_with(']'));
}

std::string plain_name(std::string_view name) { return fold(without_class_suffix(without_scope(trimmed(name)))); }

}  // namespace

bool is_ours(const RecordedChannel& channel) { return channel.metadata.contains(direction_key); }

bool ends_in_nul(const RecordedChannel& channel) { return channel.metadata.contains(nul_key); }

void read_metadata(RecordedChannel& channel) {
  if (!is_ours(channel)) {
    channel.class_name = channel.schema && !channel.schema->name.empty() ? channel.schema->name : channel.topic;
    return;
  }
  channel.sent = channel.metadata.at(direction_key) == "sent";
  if (channel.metadata.contains(class_key)) channel.class_name = channel.metadata.at(class_key);
}

bool answers_to(const RecordedChannel& channel, std::string_view name) {
  if (name == channel.topic || name == channel.class_name) return true;
  return !channel.class_name.empty() && plain_name(name) == plain_name(channel.class_name);
}

const SharedChannel& ChannelTable::channel_of(std::string_view message, bool sent, std::string_view class_name) {
  const std::string_view text = without_trailing_nuls(message);
  Content content = Content::bytes;
  const std::string_view assumed = class_name.empty() ? type_ : class_name;
  std::string_view name;
  if (cbor::starts_like_cbor(message)) {
    const std::optional<std::string_view> named = cbor::class_name_in(message, storage_, reading_);
    // Any bytes may start as CBOR does, and a short run of them may well be a whole item.
    constexpr std::size_t least_that_is_telling = 4;
    if (named || (message.size() >= least_that_is_telling && check_cbor(std::as_bytes(std::span(message)), reading_))) {
      content = Content::cbor;
      name = named.value_or(assumed);
    }
  } else if (looks_like_json(text)) {
    content = message.size() - text.size() == 1 ? Content::json_and_nul : Content::json;
    name = codec::class_name_in(text, storage_, reading_).value_or(assumed);
  }
  auto found = channels_.find(std::tuple(name, sent, content));
  if (found != channels_.end()) return found->second;
  if (channels_.size() >= most_channels || name.size() > longest_name || !is_utf8(name)) name = {};

  SharedChannel& kept = channels_[{std::string(name), sent, content}];
  if (kept) return kept;
  RecordedChannel channel{.class_name = std::string(name), .sent = sent};
  channel.encoding = content == Content::bytes ? "bytes" : content == Content::cbor ? "cbor" : "json";
  channel.topic = concat(sent ? "sent/" : "", name.empty() ? channel.encoding : name);
  channel.metadata[direction_key] = sent ? "sent" : "received";
  if (!name.empty()) channel.metadata[class_key] = name;
  if (content == Content::json_and_nul) channel.metadata[nul_key] = "1";
  return kept = std::make_shared<const RecordedChannel>(std::move(channel));
}

}  // namespace waybill::recording
