// Every order in which a few threads can use the turns of two links, tried on `TurnState` with no real threads.
#include <algorithm>
#include <array>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include <gtest/gtest.h>

#include "link/receive/turn_state.hpp"

namespace waybill::links {
namespace {

using Answer = TurnState::Answer;
using Ending = TurnState::Ending;

/// What a thread does, as steps that each hold a link's mutex once. A step's letter is followed by its link's index.
///
///   b begins a run      g begins a started run    t waits for the turn    l leaves it    u leaves it once stopped
///   s stops             S waits as stop does      c begins to close       C waits as close does
///
/// A thread that is refused the turn skips to after its `l` or `u`. Steps in between are those of a handler.
using Script = std::string_view;

struct Actor {
  std::size_t next = 0;
  std::optional<TurnState::Run> run{};
  std::array<bool, 2> holds{};
  bool is_waiting = false;
  auto operator<=>(const Actor&) const = default;
};

struct World {
  std::array<TurnState, 2> turns{};
  std::array<Phase, 2> phases{};
  std::array<bool, 2> is_quiet{};  ///< A `close` from outside any handler has returned.
  std::vector<Actor> actors;
  auto operator<=>(const World&) const = default;
};

class Explorer {
 public:
  explicit Explorer(std::vector<Script> scripts) : scripts_(std::move(scripts)) {
    std::vector<World> open{{.actors = std::vector<Actor>(scripts_.size())}};
    while (!open.empty()) {
      const World world = std::move(open.back());
      open.pop_back();
      bool moves = false;
      for (std::size_t actor = 0; actor < scripts_.size(); ++actor) {
        World after = world;
        if (!step(after, actor)) continue;
        moves = true;
        if (seen_.insert(after).second) open.push_back(std::move(after));
      }
      if (!moves) note_end(world);
    }
  }

  /// What went wrong in any order of events.
  std::set<std::string> faults;

 private:
  void note_end(const World& world) {
    for (std::size_t actor = 0; actor < scripts_.size(); ++actor) {
      if (world.actors[actor].next < scripts_[actor].size()) faults.insert(std::string(scripts_[actor]) + " hangs");
    }
  }

  /// A wait first marks the turns that the thread holds, as a step of its own.
  static bool wait(World& world, Actor& actor) {
    if (std::exchange(actor.is_waiting, true)) return false;
    mark(world, actor, true);
    return true;
  }

  static void mark(World& world, const Actor& actor, bool is_blocked) {
    for (std::size_t link = 0; link < 2; ++link) {
      if (actor.holds.at(link)) world.turns.at(link).set_blocked(is_blocked);
    }
  }

  void skip_handler(Actor& actor, std::size_t index, char link) const {
    const Script script = scripts_[index];
    actor.next =
        std::min(script.find(std::string{'l', link}, actor.next), script.find(std::string{'u', link}, actor.next));
  }

  /// False if the thread cannot move.
  bool step(World& world, std::size_t index) {
    Actor& actor = world.actors[index];
    if (actor.next >= scripts_[index].size()) return false;
    const char action = scripts_[index][actor.next];
    const char link_name = scripts_[index][actor.next + 1];
    const auto link = static_cast<std::size_t>(link_name - '0');
    TurnState& turns = world.turns.at(link);
    const bool in_handler = actor.holds[0] || actor.holds[1];
    const std::optional<TurnState::Run> run = in_handler ? std::nullopt : actor.run;
    const Answer answer = turns.answer(index + 1, world.phases.at(link), run);
    if (action == 't' && answer == Answer::busy) return wait(world, actor);
    if ((action == 'S' || action == 'C') &&
        turns.must_wait(action == 'S' ? Ending::stop : Ending::close, index + 1, in_handler)) {
      return wait(world, actor);
    }
    if (action == 'u' && !turns.is_stopped(*actor.run) && world.phases.at(link) == Phase::open) return false;
    if (std::exchange(actor.is_waiting, false)) mark(world, actor, false);

    switch (action) {
      case 'b': actor.run = turns.begin_run(); break;
      case 'g':
        actor.run = turns.start(world.phases.at(link));
        if (!actor.run) skip_handler(actor, index, link_name);
        break;
      case 't':
        if (answer == Answer::granted) {
          take(world, index, link, run);
        } else {
          if (run) turns.end_run(*std::exchange(actor.run, std::nullopt));
          skip_handler(actor, index, link_name);
        }
        break;
      case 'l':
      case 'u':
        actor.holds.at(link) = false;
        if (action == 'u') turns.end_run(*std::exchange(actor.run, std::nullopt));
        turns.leave();
        break;
      case 's': turns.stop(); break;
      case 'c': world.phases.at(link) = Phase::draining; break;
      case 'C': world.is_quiet.at(link) = world.is_quiet.at(link) || !in_handler; break;
      default: break;
    }
    actor.next += 2;
    for (const Actor& any : world.actors) {
      if (any.holds.at(link) && world.is_quiet.at(link)) faults.insert("a handler runs after close");
    }
    return true;
  }

  void take(World& world, std::size_t index, std::size_t link, const std::optional<TurnState::Run>& run) {
    for (const Actor& other : world.actors) {
      if (other.holds.at(link)) faults.insert("two hold the turn");
    }
    world.turns.at(link).take(index + 1, run);
    world.actors[index].holds.at(link) = true;
  }

  std::vector<Script> scripts_;
  std::set<World> seen_;
};

using Faults = std::set<std::string>;

TEST(TurnState, NoThreeThreadsHangOverlapOrOutliveClose) {
  // Each is a poll or a receive whose handler uses a link, or else a call from outside.
  constexpr std::array<Script, 12> scripts{"t0l0",     "t0s0S0l0", "t0t1l1l0", "t1t0l0l1", "t0c1C1l0", "t1c0C0l1",
                                           "t0c0C0l0", "t0s1S1l0", "t1s0S0l1", "s0S0",     "c0C0",     "c1C1"};
  for (std::size_t first = 0; first < scripts.size(); ++first) {
    for (std::size_t second = first; second < scripts.size(); ++second) {
      for (std::size_t third = second; third < scripts.size(); ++third) {
        const std::vector<Script> chosen{scripts.at(first), scripts.at(second), scripts.at(third)};
        Faults faults = Explorer(chosen).faults;
        // Only a receive's own time limit ends two that wait for each other.
        if (std::ranges::count(chosen, "t0t1l1l0") != 0 && std::ranges::count(chosen, "t1t0l0l1") != 0) {
          std::erase_if(faults, [](const std::string& fault) { return fault.ends_with("hangs"); });
        }
        EXPECT_EQ(faults, Faults()) << chosen[0] << " " << chosen[1] << " " << chosen[2];
      }
    }
  }
}

TEST(TurnState, StartedHandlersMayStopOrCloseEachOther) {
  for (const Script first : {"g0t0s1S1s0u0", "g0t0c1C1s0u0"}) {
    for (const Script second : {"g1t1s0S0s1u1", "g1t1c0C0s1u1", "g1t1t0l0s1u1"}) {
      for (const Script third : {"s0S0", "c1C1", "t0l0"}) {
        EXPECT_EQ(Explorer({first, second, third}).faults, Faults()) << first << " " << second << " " << third;
      }
    }
  }
}

TEST(TurnState, AStopEndsARunWhicheverComesFirst) {
  for (const Script stopper : {"s0S0", "c0C0", "t1s0S0l1"}) {
    EXPECT_EQ(Explorer({"b0t0u0", stopper, "t0l0"}).faults, Faults()) << stopper;
  }
  EXPECT_EQ(Explorer({"t0s0S0l0b0t0u0"}).faults, Faults());
  // The explorer does see a run that nothing stops.
  EXPECT_EQ(Explorer({"b0t0u0", "s1S1"}).faults, Faults{"b0t0u0 hangs"});
}

TEST(TurnState, OneStopEndsAllRunsUnderWayAndNoLaterOne) {
  TurnState turns;
  const TurnState::Run run = turns.begin_run();
  const TurnState::Run started = turns.start(Phase::open).value();
  EXPECT_FALSE(turns.start(Phase::open));
  turns.stop();
  EXPECT_TRUE(turns.is_stopped(run) && turns.is_stopped(started));
  EXPECT_FALSE(turns.is_stopped(turns.begin_run()));
  EXPECT_FALSE(turns.is_stopped(turns.start(Phase::open).value()));
}

}  // namespace
}  // namespace waybill::links
