#include "link/send/subscriptions.hpp"

#include <algorithm>
#include <vector>

#include "link/format.hpp"
#include "reflect/info.hpp"

namespace waybill::links {
namespace {

// What is forwarded has names that a peer chose.
constexpr std::size_t most_audiences = 1024;
constexpr std::size_t longest_topic = 512;

/// The names under which a peer may have subscribed to the topic.
std::vector<std::string_view> lineage_of(const Topic& topic, const ReadOptions& options) {
  if (topic.name.empty()) return {};
  std::vector<std::string_view> names{topic.name};
  const Type* const type =
      topic.type != nullptr ? topic.type : format::find_class(topic.name, options).value_or(nullptr);
  if (type == nullptr || detail::form_of(*type) != detail::Form::record) return names;
  for (const detail::Part& part : detail::class_info(*type).parts) names.push_back(part.info->name);
  return names;
}

bool holds_any(const ClassNames& names, const std::vector<std::string_view>& lineage) {
  return std::ranges::any_of(lineage, [&names](std::string_view name) { return names.contains(name); });
}

}  // namespace

Topic topic_of(detail::Reference object, bool names_any) {
  const detail::Reference held = format::held_in(object);
  const bool is_named = names_any || detail::form_of(*held.type) == detail::Form::record;
  return is_named ? Topic{held.type->name(), held.type} : Topic();
}

bool is_among(const Topic& topic, const ClassNames& names, const ReadOptions& options) {
  return names.contains(topic.name) || holds_any(names, lineage_of(topic, options));
}

std::shared_ptr<const PeerQueues> Audiences::of(const Topic& topic) {
  if (const auto known = by_name_.find(topic.name); known != by_name_.end()) return known->second;
  const std::vector<std::string_view> lineage = lineage_of(topic, *options_);
  auto audience = std::make_shared<PeerQueues>();
  for (const std::shared_ptr<PeerQueue>& peer : *peers_) {
    if (!peer->subscriptions_ || holds_any(*peer->subscriptions_, lineage)) audience->push_back(peer);
  }
  if (by_name_.size() >= most_audiences) by_name_.clear();
  if (topic.name.size() <= longest_topic) by_name_.emplace(topic.name, audience);
  return audience;
}

std::shared_ptr<const PeerQueues> Audiences::everyone() {
  if (!everyone_) everyone_ = std::make_shared<const PeerQueues>(*peers_);
  return everyone_;
}

void Audiences::forget() noexcept {
  everyone_.reset();
  by_name_.clear();
}

}  // namespace waybill::links
