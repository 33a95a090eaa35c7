// Copies and comparisons of Objects.
#include <algorithm>
#include <map>
#include <mutex>
#include <queue>
#include <set>

#include "model/both_paths.hpp"

namespace waybill::test::copies {

struct Cached {
  std::string name;
  std::string cache;
  WAYBILL_CLASS(Cached, (), name);
};
struct Shelf {
  std::vector<Cached> items;
  std::shared_ptr<int> count;
  WAYBILL_CLASS(Shelf, (), items, count);
};

TEST(Copies, HaveTheMembersThatAreNotListed) {
  Object object = create_object("Shelf").value();
  Shelf& shelf = *object.as<Shelf>();
  shelf.items.resize(1);
  shelf.items[0].name = "\xFF";
  shelf.items[0].cache = "warm";
  shelf.count = std::make_shared<int>(3);
  Object copy = object;
  EXPECT_EQ(copy.as<Shelf>()->items[0].name + copy.as<Shelf>()->items[0].cache, "\xFFwarm");
  EXPECT_NE(copy.as<Shelf>()->count, shelf.count);
  EXPECT_TRUE(copy == object);
  *shelf.count = 4;
  EXPECT_FALSE(copy == object);
}

struct Counter {
  virtual ~Counter() = default;
  virtual int count() { return 0; }
  WAYBILL_CLASS(Counter, ());
};
struct Tally : Counter {
  int count() override { return ++calls; }
  std::string name;
  int calls = 0;
  WAYBILL_CLASS(Tally, (Counter), name);
};
struct Locked {
  std::mutex lock;
  int value = 0;
  WAYBILL_CLASS(Locked, (), value);
};

TEST(Copies, NeverLoseAMemberInSilence) {
  Object tally = create_object("Tally").value();
  tally.as<Counter>()->count();
  EXPECT_EQ(Object(tally).as<Counter>()->count(), 2);
  const Object locked = create_object("Locked").value();
  EXPECT_THROW(Object{locked}, Exception);
}

struct Room {
  std::vector<std::unique_ptr<Counter>> owned;
  std::vector<std::shared_ptr<Room>> next;
  std::weak_ptr<Room> back;
  Counter* favourite = nullptr;
  std::set<std::string> words;
  std::map<int, std::variant<int, std::u16string>> notes;
  WAYBILL_CLASS(Room, (), owned, next, back, favourite, words, notes);
};

TEST(Copies, KeepTheShapeOfAGraph) {
  Object object = create_object("Room").value();
  Room& room = *object.as<Room>();
  room.favourite = room.owned.emplace_back(std::make_unique<Tally>()).get();
  room.next.assign(2, std::make_shared<Room>());
  room.next[0]->back = room.next[0];
  room.words = {"a", "b"};
  room.notes[1] = u"x";
  const Object copy = object;
  const Room& twin = *copy.as<Room>();
  EXPECT_EQ(twin.favourite, twin.owned[0].get());
  EXPECT_EQ(twin.next[0], twin.next[1]);
  EXPECT_NE(twin.next[0], room.next[0]);
  EXPECT_EQ(twin.next[0]->back.lock(), twin.next[0]);
  EXPECT_EQ(json(copy), json(object));
  EXPECT_TRUE(copy == object);
}

TEST(Copies, OfALongChainTakeLittleStack) {
  std::string text = R"({"Type":"Room","Body":{"next":[{"$id":"0"})";
  for (int i = 1; i < 20'000; ++i)
    text += R"(,{"$id":")" + std::to_string(i) + R"(","next":[{"$ref":")" + std::to_string(i - 1) + "\"}]}";
  Object object = from_json<Object>(text + "]}}").value();
  std::vector<std::shared_ptr<Room>>& rooms = object.as<Room>()->next;
  rooms.erase(rooms.begin(), rooms.end() - 1);
  EXPECT_TRUE(Object(object) == object);
}

struct Queued {
  std::queue<std::shared_ptr<Queued>> next;
  WAYBILL_CLASS(Queued, (), next);
};
struct Layered {
  int mark = 0;
  std::set<std::shared_ptr<Layered>> next;
  WAYBILL_CLASS(Layered, (), mark, next);
};
struct Graphs {
  std::vector<std::shared_ptr<Queued>> queued;
  std::vector<std::shared_ptr<Layered>> layered;
  WAYBILL_CLASS(Graphs, (), queued, layered);
};

/// Each object points to all those of the layer before it. The list holds the last layer.
Object layers_of(const std::string& list, int layers, int width, int first_mark = 0) {
  std::string text;
  for (int i = 0; i < layers * width; ++i) {
    text += (i == 0 ? R"({"$id":")" : R"(,{"$id":")") + std::to_string(i) + R"(","next":[)";
    for (int k = 0; k < width && i >= width; ++k)
      text += (k == 0 ? R"({"$ref":")" : R"(,{"$ref":")") + std::to_string(((i / width - 1) * width) + k) + "\"}";
    text += i == 0 && first_mark != 0 ? R"(],"mark":)" + std::to_string(first_mark) + "}" : "]}";
  }
  Object object = from_json<Object>(R"({"Type":"Graphs","Body":{")" + list + "\":[" + text + "]}}").value();
  std::ranges::reverse(object.as<Graphs>()->queued);
  std::ranges::reverse(object.as<Graphs>()->layered);
  return object;
}

TEST(Copies, OfChainsThroughQueuesAndSetsTakeLittleStack) {
  for (const char* list : {"queued", "layered"}) {
    const Object object = layers_of(list, 10'000, 1);
    EXPECT_TRUE(Object(object) == object) << list;
  }
  Object one = layers_of("layered", 500, 1);
  Object other = layers_of("layered", 500, 1, 7);
  one.as<Graphs>()->layered.resize(1);
  other.as<Graphs>()->layered.resize(1);
  EXPECT_FALSE(one == other);
}

TEST(Copies, OfSetsThatShareTheirElementsCompareEachPairOnce) {
  Object one = layers_of("layered", 50, 2);
  Object other = layers_of("layered", 50, 2, 7);
  one.as<Graphs>()->layered.resize(2);
  other.as<Graphs>()->layered.resize(2);
  EXPECT_TRUE(Object(one) == one);
  EXPECT_FALSE(one == other);
}

struct Peg {
  int x = 0;
};
struct Pegs {
  std::multimap<int, Peg> all;
  Peg* chosen = nullptr;
  std::shared_ptr<Peg> own;
  std::shared_ptr<int> part;
  WAYBILL_CLASS(Pegs, (), all, chosen, own, part);
};

Result<Object> copy_of(const Object& object) {
  try {
    return Object(object);
  } catch (const Exception& failure) {
    return failure.error();
  }
}

TEST(Copies, AreRefusedIfAPointerCannotFollowItsTarget) {
  Object object = create_object("Pegs").value();
  Pegs& pegs = *object.as<Pegs>();
  pegs.chosen = &pegs.all.emplace(1, Peg())->second;
  EXPECT_TRUE(fails(copy_of(object), ErrorCode::reference, {"into the original"}));
  pegs.own = std::make_shared<Peg>();
  pegs.chosen = pegs.own.get();
  EXPECT_TRUE(succeeds(copy_of(object)));
  pegs.part = std::shared_ptr<int>(pegs.own, &pegs.own->x);
  EXPECT_TRUE(fails(copy_of(object), ErrorCode::reference, {"alias"}));
}

}  // namespace waybill::test::copies
