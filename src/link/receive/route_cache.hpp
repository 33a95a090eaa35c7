// The routes that have been worked out for one list of handlers and one state of the registry.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "link/receive/routes.hpp"

namespace waybill::links {

class RouteCache {
 public:
  explicit RouteCache(const Settings& settings) noexcept : settings_(&settings) {}

  /// They must outlive their use here.
  void set_handlers(ClassHandlers handlers);
  void add_handler(const ClassHandler& handler);
  [[nodiscard]] ClassHandlers handlers() const noexcept { return handlers_; }

  /// The route lasts until the next call.
  const Route& find(std::string_view text) {
    const std::uint64_t stamp = format::registry_stamp(settings_->reading);
    return last_route_ != nullptr && stamp_ == stamp && text.starts_with(last_prefix_) ? *last_route_
                                                                                       : look_up(text, stamp);
  }

 private:
  const Route& look_up(std::string_view text, std::uint64_t stamp);
  void forget() noexcept;

  const Settings* settings_;
  std::vector<const ClassHandler*> handlers_;
  std::uint64_t stamp_ = 0;
  std::map<std::string, Route, std::less<>> by_name_;
  std::array<std::optional<Route>, opening_count> without_envelope_;
  std::optional<std::vector<std::string_view>> tags_;
  Route unremembered_;
  std::string last_prefix_;
  const Route* last_route_ = nullptr;
  std::string name_storage_;
};

}  // namespace waybill::links
