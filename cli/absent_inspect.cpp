#include "commands.hpp"
#include "console.hpp"

namespace waybill::cli {

Exit run_inspect(const Arguments& /*arguments*/) {
  return fail({ErrorCode::unsupported, "this build has no inspector"});
}

}  // namespace waybill::cli
