// A cart on a rail, in lock step: time passes only when a client calls Step.
//
//   server [ADDRESS]     by default tcp-listen://:8000
#include <cmath>
#include <iostream>

#include <waybill/waybill.hpp>

#include "messages.hpp"

int main(int count, char** arguments) {
  waybill::Result<waybill::Link> opened = waybill::open(count > 1 ? arguments[1] : "tcp-listen://:8000");
  if (!opened) {
    std::cerr << opened.error().message() << '\n';
    return 1;
  }
  waybill::Link& link = *opened;

  const World world{"rail", 10, 0.05};
  link.retain(world).value();

  Observation cart;
  link.serve<Reset>([&](const Reset& reset) { return cart = {0, reset.start, 0}; });
  link.serve<Step>([&](const Step& step) -> waybill::Result<Observation> {
    if (std::abs(step.thrust) > 20) return waybill::Error("the motor gives 20 at most");
    ++cart.tick;
    cart.speed += step.thrust * world.seconds_per_tick;
    cart.position += cart.speed * world.seconds_per_tick;
    // A viewer that falls behind skips frames, and never holds up the simulation.
    link.send_latest(Pose{"cart", cart.position}).value();
    link.send_latest(CameraFrame{cart.tick, std::vector<std::byte>(std::size_t{320} * 240)}).value();
    return cart;
  });
  link.serve<Quit>([&](const Quit& /*quit*/) { link.stop(); });

  link.run();
  return link.close() ? 0 : 1;
}
