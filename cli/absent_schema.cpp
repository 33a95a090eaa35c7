#include "commands.hpp"
#include "console.hpp"

namespace waybill::cli {

Exit run_schema_cpp(const Arguments& /*arguments*/) {
  return fail({ErrorCode::unsupported, "this build has no schemas"});
}
Exit run_schema_infer(const Arguments& arguments) { return run_schema_cpp(arguments); }

}  // namespace waybill::cli
