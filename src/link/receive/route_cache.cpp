#include "link/receive/route_cache.hpp"

#include <utility>

#include "link/receive/decoded_message.hpp"

namespace waybill::links {
namespace {

// A peer chooses the names, so what is remembered of them has limits.
constexpr std::size_t most_names = 1024;
constexpr std::size_t longest_name = 512;

}  // namespace

void RouteCache::set_handlers(ClassHandlers handlers) {
  handlers_.assign(handlers.begin(), handlers.end());
  forget();
}

void RouteCache::add_handler(const ClassHandler& handler) {
  handlers_.push_back(&handler);
  forget();
}

void RouteCache::forget() noexcept {
  by_name_.clear();
  for (std::optional<Route>& route : without_envelope_) route.reset();
  tags_.reset();
  last_route_ = nullptr;
}

const Route& RouteCache::look_up(std::string_view text, std::uint64_t stamp) {
  if (std::exchange(stamp_, stamp) != stamp || by_name_.size() >= most_names) forget();
  if (!tags_ && !format::is_enveloped(text)) tags_ = tags_of(handlers_, settings_->reading);
  const format::Peek peek =
      format::peek(text, name_storage_, settings_->reading, tags_ ? *tags_ : std::span<const std::string_view>());
  if (!peek.class_name) {
    if (!settings_->reads_unnamed(text)) return unremembered_ = {};
    const Opening opening = format::opening_of(text);
    std::optional<Route>& route = without_envelope_[static_cast<std::size_t>(opening)];
    if (!route) route = route_without_envelope(handlers_, opening, *settings_);
    return *route;
  }
  auto known = by_name_.find(*peek.class_name);
  if (known == by_name_.end()) {
    Route route = route_for(handlers_, *peek.class_name, *settings_);
    if (peek.class_name->size() > longest_name) return unremembered_ = std::move(route);
    route.is_on_stack = fits_on_stack(route);
    known = by_name_.emplace(*peek.class_name, std::move(route)).first;
  }
  if (!peek.prefix.empty()) {
    last_prefix_ = peek.prefix;
    last_route_ = &known->second;
  }
  return known->second;
}

}  // namespace waybill::links
