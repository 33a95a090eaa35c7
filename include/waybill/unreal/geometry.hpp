// They only carry values, in Unreal's units: centimetres and degrees, with X forward, Y right and Z up.
#pragma once

namespace waybill::unreal {

struct Vector {
  double x = 0;
  double y = 0;
  double z = 0;

  bool operator==(const Vector& other) const = default;
};

struct Vector2D {
  double x = 0;
  double y = 0;

  bool operator==(const Vector2D& other) const = default;
};

struct Rotator {
  double pitch = 0;
  double yaw = 0;
  double roll = 0;

  bool operator==(const Rotator& other) const = default;
};

/// By default, no rotation.
struct Quat {
  double x = 0;
  double y = 0;
  double z = 0;
  double w = 1;

  bool operator==(const Quat& other) const = default;
};

/// By default, the identity.
struct Transform {
  Quat rotation{};
  Vector translation{};
  Vector scale3D{1, 1, 1};

  bool operator==(const Transform& other) const = default;
};

}  // namespace waybill::unreal
