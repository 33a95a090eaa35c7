// Written by `waybill schema cpp` from "captured.schema.json".
#pragma once

#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include <waybill/json.hpp>

namespace captured {

struct Bone {
  std::string Name;

  WAYBILL_CLASS(Bone, (), Name);
  static void waybill_options(waybill::ClassOptions<Bone>& options) {
    options.member(&Bone::Name).required();
  }
};

struct Pose {
  double MaxSpeed = 0;
  std::vector<Bone> Bones;
  std::map<std::string, bool> By;
  std::optional<std::string> class_;

  WAYBILL_CLASS(Pose, (), MaxSpeed, Bones, By, class_);
  static void waybill_options(waybill::ClassOptions<Pose>& options) {
    options.member(&Pose::MaxSpeed).key("Max Speed").required();
    options.member(&Pose::Bones).required();
    options.member(&Pose::By).required();
    options.member(&Pose::class_).key("class").omit_if_empty();
  }
};

using Message = std::variant<Pose>;

}  // namespace captured
