#include "protocol/subscribing.hpp"

#include <algorithm>
#include <string>

#include "link/core.hpp"
#include "protocol/json_parts.hpp"
#include "protocol/json_rpc.hpp"
#include "text/text.hpp"

namespace waybill::protocol {
namespace {

Error too_many_subscriptions() {
  return {ErrorCode::limit, concat("a peer may subscribe to at most ", most_subscriptions, " classes")};
}

/// From `{"classes":["Pose"]}`, or by position `["Pose"]`.
Result<links::ClassNames> names_in(std::string_view params) {
  for (Parts members(params); members.is_object() && members.next();) {
    if (members.key() == "classes") params = members.value();
  }
  links::ClassNames names;
  std::string storage;
  Parts elements(params);
  while (elements.is_array() && names.size() <= most_subscriptions && elements.next()) {
    const std::optional<std::string_view> name = string_in(elements.value(), storage);
    if (!name) break;
    names.emplace(*name);
  }
  if (Result<void> checked = check_subscriptions(names); !checked) return checked.error();
  if (elements.is_whole()) return names;
  return Error(ErrorCode::invalid_argument, R"(rpc.subscribe takes names of classes, as in {"classes":["Pose"]})");
}

}  // namespace

Result<void> check_subscriptions(const links::ClassNames& names) {
  if (names.size() > most_subscriptions) return too_many_subscriptions();
  const auto is_fit = [](const std::string& name) { return !name.empty() && name.size() <= longest_subscription; };
  if (std::ranges::all_of(names, is_fit)) return {};
  return Error(ErrorCode::limit,
               concat("the name of a class to subscribe to has 1 to ", longest_subscription, " bytes"));
}

// Where others would hear it too, or Unreal would read it as an object, the link leaves out the rest as it arrives.
Result<void> send_subscriptions(detail::LinkCore& core, const links::ClassNames& names) {
  const transport::Replies replies = core.replies();
  if (replies == transport::Replies::subject || replies == transport::Replies::none || core.settings().for_unreal()) {
    return {};
  }
  Value params;
  for (const std::string& name : names) params["classes"].push_back(name);
  Buffer text;
  if (Result<void> written = write_request(text, 0, subscribe_method, detail::reference_to(params), {}); !written) {
    return core.placed(written.error());
  }
  links::Outgoing message = core.text(text.view());
  message.mode = links::Outgoing::Mode::retained;
  message.purpose = links::Purpose::request;
  message.topic.name = subscribe_method;
  message.expiry = transport::Clock::time_point::max();
  return core.send(message, nullptr);
}

std::string_view subscription_in(std::string_view text) {
  constexpr std::size_t method_lies_within = 64;
  if (!text.starts_with(R"({"jsonrpc")") ||
      text.substr(0, method_lies_within).find(subscribe_method) == std::string_view::npos) {
    return {};
  }
  const RpcMessage message = RpcMessage::parse(text, false);
  std::string storage;
  const bool is_one = message.kind == RpcMessage::Kind::request && message.id.empty() &&
                      string_in(message.method, storage) == subscribe_method;
  return is_one ? message.params : std::string_view();
}

Result<void> take_subscription(detail::LinkCore& core, links::PeerLine& line, std::string_view params) {
  Result<links::ClassNames> names = names_in(params);
  if (!names) return names.error();
  // One listener must not choose for the others.
  if (core.replies() != transport::Replies::connection) return {};
  links::Outgoing confirmation = core.text(subscribed_notice);
  confirmation.purpose = links::Purpose::answer;
  confirmation.expiry = transport::Clock::time_point::max();
  if (core.sender().subscribe(line, std::move(*names), most_subscriptions, confirmation)) return {};
  return too_many_subscriptions();
}

}  // namespace waybill::protocol
