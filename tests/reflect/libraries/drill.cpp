// In a shared library with hidden symbols.
#include "tool.hpp"

struct Drill : Tool {
  int speed = 1;
  WAYBILL_CLASS(Drill, (Tool), speed);
};

Tool* new_drill() { return new Drill; }
