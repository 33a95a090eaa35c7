#include "link/access.hpp"

#include "link/core.hpp"

namespace waybill::detail {

std::uint64_t LinkAccess::unsent(const Link& link) {
  LinkStats outgoing;
  link.core_->sender().add_to(outgoing);
  return outgoing.dropped;
}

bool LinkAccess::has_gap(const Link& link) { return link.core_->sender().has_gap(); }

void LinkAccess::stop_acknowledging(Link& link) { link.core_->dispatcher().stop_acknowledging(); }

Result<void> LinkAccess::send_bare_text(Link& link, std::string_view text) { return link.core_->send_bare_text(text); }

}  // namespace waybill::detail
