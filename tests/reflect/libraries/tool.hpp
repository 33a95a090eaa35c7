#pragma once

#include <string>

#include <waybill/json.hpp>

struct Tool : waybill::Polymorphic {
  std::string label;
  WAYBILL_CLASS(Tool, (), label);
};

extern "C" __attribute__((visibility("default"))) Tool* new_drill();
void register_gripper();
