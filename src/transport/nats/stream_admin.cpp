#include "transport/nats/stream_admin.hpp"

#include <algorithm>

#include "text/text.hpp"

namespace waybill::transport::nats {
namespace {

using namespace std::chrono_literals;

Result<Value> accepted(Result<Value> reply, std::string_view doing) {
  if (!reply || !has_error(*reply)) return reply;
  return Error(ErrorCode::connection, concat("cannot ", doing, ": ", description_of(*reply)));
}

// The server names any other cause after a comma: a node that is offline, or full.
bool cluster_is_too_small(const Result<Value>& reply) {
  return reply && has_error(*reply, ApiError::no_suitable_peers) &&
         description_of(*reply).find(',') == std::string_view::npos;
}

// Only the server knows the size of its cluster, since nodes need not advertise themselves. So it is asked for three
// replicas, and one is settled for only if it has no three nodes to offer, even with all of them running.
Result<Value> create_stream(const Api& api, const Settings& settings) {
  std::string doing;
  const auto create = [&](int replicas) {
    doing = concat("create the stream ", settings.stream, " with replicas=", replicas);
    return api.request(doing, concat("STREAM.CREATE.", settings.stream),
                       Value::object({{"name", settings.stream},
                                      {"subjects", Value::array({settings.subject})},
                                      {"storage", "file"},
                                      {"num_replicas", replicas}}));
  };
  Result<Value> reply = create(settings.replicas != 0 ? settings.replicas : 3);
  if (settings.replicas != 0) return accepted(std::move(reply), doing);
  // Two nodes of three that start together can choose a leader before they have heard from the third.
  for (int attempt = 0; attempt < 4 && cluster_is_too_small(reply); ++attempt) {
    if (!api.pause(500ms)) return accepted(std::move(reply), doing);
    reply = create(3);
  }
  if (cluster_is_too_small(reply) || (reply && has_error(*reply, ApiError::not_clustered))) reply = create(1);
  return accepted(std::move(reply), doing);
}

PullLimits limits_of(const Value& config, const Settings& settings) {
  const auto at_most = [](auto ours, const Value& theirs) {
    return integer_of(theirs) > 0 ? std::min(ours, static_cast<decltype(ours)>(integer_of(theirs))) : ours;
  };
  PullLimits limits{.ack_wait = at_most(std::chrono::nanoseconds::max(), config["ack_wait"]),
                    .lifetime = at_most(std::chrono::nanoseconds(1s), config["max_expires"]),
                    .batch = at_most(settings.prefetch, config["max_batch"])};
  // Each of these takes the place of ack_wait for one delivery.
  for (const Value& wait : config["backoff"].elements()) limits.ack_wait = at_most(limits.ack_wait, wait);
  return limits;
}

}  // namespace

Result<Retention> ensure_stream(const Api& api, const Settings& settings) {
  const std::string doing = concat("find the stream ", settings.stream);
  Result<Value> info = api.request(doing, concat("STREAM.INFO.", settings.stream));
  if (info && has_error(*info, ApiError::stream_not_found)) info = create_stream(api, settings);
  const Result<Value> found = accepted(std::move(info), doing);
  if (!found) return found.error();
  return text_of((*found)["config"]["retention"]) == "workqueue" ? Retention::work_queue : Retention::keeps;
}

Consumer::Consumer(Api api, const Settings& settings, const std::string& link_name)
    : api_(std::move(api)),
      settings_(&settings),
      name_(settings.queue.empty() ? "waybill-" + link_name : settings.queue),
      path_(concat(settings.stream, '.', name_)) {}

Result<PullLimits> Consumer::ensure() {
  Result<Value> info = find();
  if (info && has_error(*info, ApiError::consumer_not_found)) info = create_or_update(new_config());
  const Result<Value> found = accepted(std::move(info), concat("find the consumer ", name_));
  if (!found) return found.error();
  const Value& config = (*found)["config"];
  if (const std::string objection = objection_to(config); !objection.empty()) {
    return Error(ErrorCode::invalid_argument,
                 concat("the group ", name_, ' ', objection, "; choose another name for queue="));
  }
  return limits_of(config, *settings_);
}

std::optional<Error> Consumer::clear_jam() const {
  constexpr int servers_default = 1000;
  const Result<Value> info = find();
  if (!info) return std::nullopt;
  const std::int64_t limit = integer_of((*info)["config"]["max_ack_pending"]);
  if (limit <= 0 || integer_of((*info)["num_ack_pending"]) < limit || integer_of((*info)["num_pending"]) == 0) {
    return std::nullopt;
  }
  const Result<Value> updated = limit == servers_default ? create_or_update((*info)["config"]) : info;
  const bool raised = updated && integer_of((*updated)["config"]["max_ack_pending"]) > limit;
  return Error(ErrorCode::limit,
               concat("unfinished messages fill the group ", name_, " (its max_ack_pending is ", limit,
                      raised ? "), so that limit has been raised" : "), and new ones wait; raise that limit"));
}

// Asking about a consumer makes the server look through its pulls.
void Consumer::forget_abandoned_pulls() const { (void)find(); }

Result<Value> Consumer::find() const {
  return api_.request(concat("find the consumer ", name_), concat("CONSUMER.INFO.", path_));
}

Result<Value> Consumer::create_or_update(Value config) const {
  const std::string doing = concat("create the consumer ", name_);
  const auto ask_for = [&](std::int64_t most_pending) {
    config["max_ack_pending"] = most_pending;
    return api_.request(doing, concat("CONSUMER.DURABLE.CREATE.", path_),
                        Value::object({{"stream_name", settings_->stream}, {"config", config}}));
  };
  // Not -1 for "no limit", which the server does not hold against the limits that its operator has set.
  Result<Value> reply = ask_for(INT32_MAX);
  // The server, the account and the stream may each have one. A refusal ends with the first that is passed.
  for (int limits = 3; limits > 0 && reply && has_error(*reply, ApiError::max_ack_pending_too_high); --limits) {
    const std::string_view words = description_of(*reply);
    reply = ask_for(integer_of(parse_reply(words.substr(words.rfind(' ') + 1))));
  }
  return accepted(std::move(reply), doing);
}

Value Consumer::new_config() const {
  Value config = Value::object({{"durable_name", name_},
                                {"filter_subject", settings_->subject},
                                {"deliver_policy", "all"},
                                {"ack_policy", "explicit"},
                                {"ack_wait", settings_->ack_wait.count()}});
  if (settings_->queue.empty()) config["inactive_threshold"] = std::chrono::nanoseconds(10min).count();
  return config;
}

std::string Consumer::objection_to(const Value& config) const {
  if (!text_of(config["deliver_subject"]).empty()) return "is a push consumer, and a link reads only pull consumers";
  if (const std::string_view policy = text_of(config["ack_policy"]); policy != "explicit") {
    return concat("has the ack_policy ", in_quotes(policy), ", which loses unfinished messages; it needs \"explicit\"");
  }
  if (config["headers_only"] == true) return "delivers only headers";
  if (!config["priority_groups"].empty()) return "has priority groups, which a link cannot join";
  std::vector<std::string_view> subjects;
  for (const Value& subject : config["filter_subjects"].elements()) subjects.push_back(text_of(subject));
  if (const std::string_view one = text_of(config["filter_subject"]); !one.empty()) subjects.push_back(one);
  if (subjects.empty() || std::ranges::find(subjects, settings_->subject) != subjects.end()) return "";
  return concat("reads the subject ", listed(subjects));
}

}  // namespace waybill::transport::nats
