// In a static library. The linker takes this file only for a program that calls its function.
#include "tool.hpp"

struct Gripper : Tool {
  int force = 1;
  WAYBILL_CLASS(Gripper, (Tool), force);
};

void register_gripper() { waybill::register_classes<Gripper>(); }
