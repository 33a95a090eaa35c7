// A plug-in. Loading it registers its class.
#include "scene.hpp"

namespace {

struct Mover : scene::Component {
  glm::vec3 velocity{0};
  WAYBILL_CLASS(Mover, (scene::Component), velocity);

  void update(scene::Node& node, float seconds) override { node.position += velocity * seconds; }
};

}  // namespace
