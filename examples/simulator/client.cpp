// Drives the simulator's cart to its goal, and fails if it does not get there.
//
//   client [ADDRESS]     by default tcp://:8000
#include <algorithm>
#include <cmath>
#include <iostream>

#include <waybill/waybill.hpp>

#include "messages.hpp"

using namespace std::chrono_literals;

namespace {

bool drive(waybill::Link& link) {
  // The server then never even writes a camera frame.
  link.subscribe<World, Pose>().value();
  double shown = 0;
  link.on_latest<Pose>(&Pose::body, [&](const Pose& pose) { shown = pose.position; });

  const World world = link.receive<World>(30s).value();
  Observation cart = link.call<Observation>(Reset{-5}, 30s).value();

  const waybill::Result<Observation> refused = link.call<Observation>(Step{1000}, 30s);
  if (refused) return false;
  std::cout << "refused: " << refused.error().reason() << '\n';

  while (std::abs(world.goal - cart.position) + std::abs(cart.speed) > 0.01 && cart.tick < 1000) {
    const double thrust = (4 * (world.goal - cart.position)) - (4 * cart.speed);
    cart = link.call<Observation>(Step{std::clamp(thrust, -20.0, 20.0)}, 30s).value();
    link.poll();
  }
  std::cout << "at " << cart.position << " on the " << world.name << " after " << cart.tick << " ticks\n";
  link.call<void>(Quit(), 30s).value();
  link.poll();
  return cart.tick < 1000 && std::abs(shown - world.goal) < 1;
}

}  // namespace

int main(int count, char** arguments) {
  try {
    waybill::Link link = waybill::open(count > 1 ? arguments[1] : "tcp://:8000").value();
    return drive(link) ? 0 : 1;
  } catch (const waybill::Exception& exception) {
    std::cerr << exception.what() << '\n';
    return 1;
  }
}
