// The classes of the workloads. They know no library, so every contender reads and writes the same objects.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace bench {

struct Tiny {
  std::int32_t IntValue = 0;
  bool BoolValue = false;
  std::string StringValue;
};

struct Position {
  double X = 0, Y = 0, Z = 0;
};

struct Rotation {
  float X = 0, Y = 0, Z = 0, W = 1;
};

struct Bone {
  std::string Name;
  Position Location;
  Rotation Facing;
};

struct Pose {
  std::uint32_t Id = 0;
  std::int64_t Timestamp = 0;
  std::string Name;
  std::vector<Bone> Bones;
};

struct Point {
  float X = 0, Y = 0, Z = 0;
};

struct Node {
  Node() = default;
  Node(const Node&) = default;
  Node(Node&&) noexcept = default;
  Node& operator=(const Node&) = default;
  Node& operator=(Node&&) noexcept = default;
  virtual ~Node() = default;
  /// The class's place in `AnyNode`, for code written by hand to switch on.
  [[nodiscard]] virtual int kind() const = 0;

  std::uint32_t Id = 0;
  std::string Name;
  bool Visible = true;
};

struct Mesh final : Node {
  [[nodiscard]] int kind() const override { return 0; }
  std::string Asset;
  Point Location;
  std::int32_t Triangles = 0;
  std::vector<std::string> Materials;
};

struct Light final : Node {
  [[nodiscard]] int kind() const override { return 1; }
  Point Location;
  std::array<float, 3> Color{};
  float Intensity = 0;
  bool CastShadows = false;
};

struct Actor final : Node {
  [[nodiscard]] int kind() const override { return 2; }
  std::string Dialogue;
  std::int32_t Health = 0;
  std::int64_t Account = 0;
  std::vector<std::string> Tags;
  std::vector<std::int32_t> Inventory;
};

struct Path final : Node {
  [[nodiscard]] int kind() const override { return 3; }
  bool Closed = false;
  std::vector<std::array<float, 3>> Points;
};

using AnyNode = std::variant<Mesh, Light, Actor, Path>;

struct Scene {
  std::string Name;
  std::vector<std::unique_ptr<Node>> Nodes;
};

struct VariantScene {
  std::string Name;
  std::vector<AnyNode> Nodes;
};

struct Article {
  std::string Title, Text, Translation;
};

struct Wide {
  std::int32_t Frame = 0, Lap = 0, Rank = 0, Gear = 0, EngineSpeed = 0, FuelGrams = 0, Penalties = 0, Sector = 0;
  std::int64_t Session = 0, StartedAt = 0, LapMicroseconds = 0, BestLapMicroseconds = 0;
  float Throttle = 0, Brake = 0, Clutch = 0, Steering = 0, WearFrontLeft = 0, WearFrontRight = 0, WearRearLeft = 0;
  float WearRearRight = 0, OilTemperature = 0, WaterTemperature = 0;
  double Latitude = 0, Longitude = 0, Distance = 0, Heading = 0;
  bool InPit = false, Limiter = false, Headlights = false, Wipers = false, Stalled = false, OffTrack = false;
  bool Finished = false, Assisted = false;
  std::string Driver, Team, Car, Track, Compound, Flag;
};

struct Samples {
  std::vector<std::int32_t> Levels;
  std::vector<std::uint32_t> Indices;
  std::vector<std::int64_t> Stamps;
};

struct Tables {
  std::map<std::string, std::int32_t> Counts;
  std::map<std::string, std::string> Labels;
  std::map<std::string, Point> Markers;
};

struct Patch {
  std::optional<std::int32_t> Health, Armor, Score;
  std::optional<float> Speed, Scale;
  std::optional<bool> Visible, Locked;
  std::optional<std::string> Name, Owner;
  std::optional<Point> Location;
};

}  // namespace bench
