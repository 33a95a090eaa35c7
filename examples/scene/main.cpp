// Loads a scene that an older program saved, saves it without its plug-in, and then runs it with the plug-in.
//
//     example_scene OLD_SCENE NEW_SCENE PLUGIN
#include <iostream>

#include <dlfcn.h>

#include "scene.hpp"

namespace {

using scene::Node;

int failures = 0;

void expect(bool holds, const char* claim) {
  std::cout << (holds ? "ok: " : "FAILED: ") << claim << '\n';
  if (!holds) ++failures;
}

/// Children point to their parents, so the root is read into a pointer, where it will not move.
std::unique_ptr<Node> load_scene(const char* path) { return waybill::load<std::unique_ptr<Node>>(path).value(); }

void convert(const char* old_path, const char* new_path) {
  const std::unique_ptr<Node> hall = load_scene(old_path);
  const Node& cart = *hall->children.at(0);
  expect(dynamic_cast<scene::Light&>(*cart.children.at(0)->components.at(0)).lumens == 900,
         "the light's watts became lumens");
  expect(dynamic_cast<scene::MissingComponent&>(*cart.components.at(1)).kept.name == "Mover",
         "without its plug-in, the Mover is kept");
  waybill::save(hall, new_path).value();
}

void run(const char* path) {
  const std::unique_ptr<Node> hall = load_scene(path);
  const Node& cart = *hall->children.at(0);
  const auto material_of = [](const Node& node) { return dynamic_cast<scene::Mesh&>(*node.components.at(0)).material; };
  expect(material_of(*hall) != nullptr && material_of(*hall) == material_of(cart), "the meshes share one material");
  hall->update(2);
  expect(cart.children.at(0)->world_position() == glm::vec3(5, 0, 2), "the Mover moved the cart, and the lamp with it");
}

}  // namespace

int main(int count, char** arguments) try {
  if (count != 4) {
    std::cerr << "usage: example_scene OLD_SCENE NEW_SCENE PLUGIN\n";
    return 2;
  }
  convert(arguments[1], arguments[2]);
  void* plugin = dlopen(arguments[3], RTLD_NOW);
  if (plugin == nullptr) {
    std::cerr << dlerror() << '\n';
    return 1;
  }
  run(arguments[2]);
  // The plug-in's objects are gone by now, as they must be.
  dlclose(plugin);
  return failures == 0 ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
