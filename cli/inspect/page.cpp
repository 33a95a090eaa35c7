#include "inspect/page.hpp"

namespace waybill::inspect {

std::string_view page() noexcept {
#ifdef WAYBILL_HAS_PAGE
  static constexpr unsigned char bytes[] = {
#include "page.html.inc"
  };
  return {reinterpret_cast<const char*>(bytes), sizeof bytes};
#else
  return {};
#endif
}

}  // namespace waybill::inspect
