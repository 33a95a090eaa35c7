#pragma once

#include <string>

#include <waybill/json.hpp>

struct Tool : waybill::Polymorphic {
  std::string label;
  WAYBILL_CLASS(Tool, (), label);
};

#if !defined(_WIN32)
#define TOOL_EXPORT __attribute__((visibility("default")))
#elif defined(drill_EXPORTS) || defined(saw_EXPORTS)
#define TOOL_EXPORT __declspec(dllexport)
#else
#define TOOL_EXPORT
#endif

extern "C" TOOL_EXPORT Tool* new_drill();
void register_gripper();
