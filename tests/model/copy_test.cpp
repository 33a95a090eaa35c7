// Copies and comparisons of Objects.
#include <map>
#include <mutex>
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

}  // namespace waybill::test::copies
