// A plug-in with hidden symbols.
#include "tool.hpp"

struct Saw : Tool {
  std::vector<int> teeth;
  WAYBILL_CLASS(Saw, (Tool), teeth);
};

extern "C" TOOL_EXPORT bool can_create(const char* name) { return waybill::create<Tool>(name).has_value(); }
