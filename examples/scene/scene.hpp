// The classes that the program and its plug-ins share.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include <waybill/glm.hpp>
#include <waybill/json.hpp>

namespace scene {

struct Node;

class Component : public waybill::Polymorphic {
 public:
  virtual void update(Node& /*node*/, float /*seconds*/) {}

 private:
  bool enabled_ = true;

  static std::string waybill_key(std::string_view member) {
    return std::string(member.ends_with('_') ? member.substr(0, member.size() - 1) : member);
  }
  WAYBILL_CLASS(Component, (), enabled_);
  friend struct Node;
};

struct Material {
  glm::vec3 colour{1};
  float roughness = 0.5F;
};

/// An aggregate, so it needs no macro.
struct Node {
  std::string name;
  glm::vec3 position{0};
  Node* parent = nullptr;
  std::vector<std::unique_ptr<Component>> components;
  std::vector<std::unique_ptr<Node>> children;

  [[nodiscard]] glm::vec3 world_position() const {
    return parent != nullptr ? parent->world_position() + position : position;
  }
  void update(float seconds) {
    for (const auto& component : components) {
      if (component->enabled_) component->update(*this, seconds);
    }
    for (const auto& child : children) child->update(seconds);
  }
};

struct Mesh : Component {
  std::string file;
  std::shared_ptr<Material> material;
  WAYBILL_CLASS(Mesh, (Component), file, material);
};

struct Light : Component {
  float lumens = 800;
  WAYBILL_CLASS(Light, (Component), lumens);

  /// Version 1 gave the watts of a filament bulb.
  static void waybill_options(waybill::ClassOptions<Light>& options) {
    options.version(2);
    options.upgrade(1, [](waybill::Value& body) -> waybill::Result<void> {
      const waybill::Result<float> watts = body.get<float>("watts");
      if (!watts) return watts.error();
      body["lumens"] = *watts * 15;
      body.erase("watts");
      return {};
    });
  }
};

/// Stands in for a component whose plug-in is not loaded, so that saving the scene does not lose it.
struct MissingComponent : Component {
  waybill::UnknownClass kept;
  WAYBILL_CLASS(MissingComponent, (Component), kept);
};

}  // namespace scene
