// Objects on a link: who takes each, in what form, and what goes on the wire.
#include <future>
#include <map>
#include <variant>

#include <waybill/waybill.hpp>

#include "support/links.hpp"

namespace waybill::test::objects {

using namespace std::chrono_literals;
using Strings = std::vector<std::string>;

struct Sensor {
  virtual ~Sensor() = default;
  std::string name;
  WAYBILL_CLASS(Sensor, (), name);
};
struct Lidar : Sensor {
  float range = 30;
  WAYBILL_CLASS(Lidar, (Sensor), range);
};
struct Flash : Lidar {
  WAYBILL_CLASS(Flash, (Lidar));
};
struct Ack {
  int MessageCount = 0;
};
struct Halt {};
struct Letter {
  std::string Type;
  Ack Body;
};
struct Knot : std::enable_shared_from_this<Knot> {
  std::shared_ptr<Knot> next;
  std::weak_ptr<Knot> previous;
  WAYBILL_CLASS(Knot, (), next, previous);
};
struct Gauge {
  Ack ack;
  Ack* shown = nullptr;
};
struct Born {
  std::thread::id on;
  int* user = nullptr;
  static Born waybill_construct(const Construction& construction) {
    return {std::this_thread::get_id(), construction.user<int>()};
  }
  WAYBILL_CLASS(Born, ());
};

struct Subscribe {
  std::string topic;
  static void waybill_options(ClassOptions<Subscribe>& options) {
    options.tag("op");
    options.name("subscribe");
  }
};
struct Unsubscribe {
  std::string topic;
  static void waybill_options(ClassOptions<Unsubscribe>& options) {
    options.tag("op");
    options.name("unsubscribe");
  }
};

class Objects : public testing::Test {
 protected:
  /// Reopens both ends with these options.
  void use(const std::string& options, const LinkOptions& more = {}) {
    link = open("loop:objects?" + options, more).value();
    link.on_error([this](const Error& error) { errors.push_back(error); });
    sender = open("loop:objects?" + options).value();
  }
  void SetUp() override { use("linger=0"); }

  void deliver(const Strings& messages) {
    for (const std::string& message : messages) ASSERT_TRUE(succeeds(sender.send_bytes(bytes_of(message))));
    link.poll();
  }
  template <class... Messages>
  void send(const Messages&... messages) {
    (sender.send(messages).value(), ...);
  }
  /// A handler that notes its label and the JSON of what it got.
  auto note(const std::string& label) {
    return [this, label](const auto& got) { seen.push_back(label + to_json(got).value()); };
  }
  void note_text() {
    link.on_text([this](std::string_view text) { seen.emplace_back(text); });
  }
  testing::AssertionResult only_error(ErrorCode code, std::initializer_list<std::string_view> parts) {
    const std::vector<Error> had = std::exchange(errors, {});
    return had.size() == 1 ? says(had[0], code, parts) : testing::AssertionFailure() << had.size() << " errors";
  }
  void TearDown() override {
    for (const Error& error : errors) ADD_FAILURE() << error.message();
  }

  Link link;
  Link sender;
  Strings seen;
  std::vector<Error> errors;
};

TEST_F(Objects, GoInAnEnvelopeHoweverTheyAreHeld) {
  note_text();
  const std::unique_ptr<Sensor> sensor = std::make_unique<Lidar>();
  send(Ack{1}, std::make_shared<Ack>(), std::variant<Halt, Ack>(), *sensor, sensor, create_object("Lidar").value(),
       std::vector{1, 2}, from_json<Value>(R"({"a":1})").value());
  link.poll();
  const std::string lidar = R"({"Type":"Lidar","Body":{"name":"","range":30}})";
  EXPECT_EQ(seen, (Strings{R"({"Type":"Ack","Body":{"MessageCount":1}})", R"({"Type":"Ack","Body":{"MessageCount":0}})",
                           R"({"Type":"Halt","Body":{}})", lidar, lidar, lidar, "[1,2]", R"({"a":1})"}));
}

TEST_F(Objects, AreWrittenAsTheAddressSays) {
  use("envelope=never&naming=snake&nul=1");
  link.on_bytes([&](auto bytes) { seen.push_back(string_of(bytes)); });
  send(Ack{1});
  link.poll();
  EXPECT_EQ(std::exchange(seen, {}), Strings{std::string(R"({"message_count":1})") + '\0'});
  const std::unique_ptr<Sensor> sensor = std::make_unique<Lidar>();
  EXPECT_TRUE(fails(sender.send(sensor), ErrorCode::invalid_argument, {"loop:objects", "without an envelope"}));

  use("dialect=unreal&envelope=never");
  note_text();
  send(Letter{"\xce\xa9", {2}});
  link.poll();
  EXPECT_EQ(seen, Strings{R"({"Type":"\u03a9","Body":{"messageCount":2}})"});
}

TEST_F(Objects, GoToTheNearestHandlerAndASecondOneReplaces) {
  link.on<Lidar>(note("replaced"));
  link.on<Lidar>([&](const Lidar& lidar) { seen.push_back("lidar " + std::string(type_of(lidar).name())); });
  link.on<Sensor>([&](Sensor& sensor) { seen.push_back("sensor " + std::string(type_of(sensor).name())); });
  link.on<Ack>([&](Ack ack, const Delivery& delivery) { link.send_to(delivery.peer(), ack).value(); });
  link.on<Object>([&](const Object& other) { seen.push_back("object " + std::string(other.type().name())); });
  link.on<Value>(note("value "));
  send(Flash(), Lidar(), Sensor(), Ack{3}, Knot(), Halt());
  link.poll();
  link.on("Flash", [&](Object flash) { seen.emplace_back(flash.as<Flash>() != nullptr ? "named" : "wrong"); });
  send(Flash());
  link.poll();
  EXPECT_EQ(seen, (Strings{"lidar Flash", "lidar Lidar", "sensor Sensor", "object Knot",
                           R"(value {"Type":"Halt","Body":{}})", "named"}));
  EXPECT_EQ(sender.receive<Ack>(patience).value().MessageCount, 3);
}

TEST_F(Objects, AreFoundAsUnrealSpellsThem) {
  link.on<Ack>(note(""));
  link.on<Halt>(note(""));
  deliver({"{\r\n\t\"Body\":\r\n\t{\r\n\t\t\"messagecount\": 4\r\n\t},\r\n\t\"Type\": \"/Game/Ack.Ack_C\"\r\n}" +
               std::string(3, '\0'),
           R"({"_ClassName":"ack","messageCount":5})"});
  EXPECT_EQ(seen, (Strings{R"({"MessageCount":4})", R"({"MessageCount":5})"}));
}

TEST_F(Objects, CanBeOwnedByTheirHandler) {
  std::unique_ptr<Sensor> unique;
  std::shared_ptr<const Knot> shared;
  link.on<Sensor>([&](std::unique_ptr<Sensor> sensor) { unique = std::move(sensor); });
  link.on<Knot>([&](std::shared_ptr<const Knot> knot, const Delivery& /*delivery*/) { shared = std::move(knot); });
  link.on<Value>([&](std::unique_ptr<Value> value) { seen.push_back(to_json(*value).value()); });
  send(Flash(), Knot(), 7);
  link.poll();
  EXPECT_NE(dynamic_cast<Flash*>(unique.get()), nullptr);
  ASSERT_NE(shared, nullptr);
  EXPECT_EQ(shared->shared_from_this(), shared);
  EXPECT_EQ(seen, Strings{"7"});
}

TEST_F(Objects, KeepBackPointersButNoCycleUnlessAllowed) {
  const auto first = std::make_shared<Knot>();
  first->next = std::make_shared<Knot>();
  first->next->previous = first;
  link.on<Knot>(
      [&](const Knot& knot) { seen.emplace_back(knot.next->previous.lock().get() == &knot ? "back" : "lost"); });
  send(first);
  first->next->next = first;
  send(first);
  link.poll();
  EXPECT_EQ(seen, Strings{"back"});
  EXPECT_TRUE(only_error(ErrorCode::reference, {"cycle", "allow_cycles"}));

  use("allow_cycles=1");
  send(first);
  first->next.reset();
  const auto received = link.receive<std::shared_ptr<Knot>>(patience).value();
  EXPECT_EQ(std::exchange(received->next->next, nullptr), received);
}

TEST_F(Objects, WithNoEnvelopeGoToTheOnlyClassHandlerThenValueTextAndBytes) {
  link.on<Ack>(note("ack "));
  link.on<Value>(note("value "));
  note_text();
  link.on_bytes([&](auto bytes) { seen.push_back("bytes " + string_of(bytes)); });
  deliver({R"({"MessageCount":1})", "{}", "[1]", "hi", "", "{\xff", R"({"Other":1})"});
  EXPECT_TRUE(only_error(ErrorCode::unknown_key, {"loop:objects", "MessageCount"}));
  link.on<Halt>(note("halt "));
  deliver({R"({"MessageCount":2})"});
  EXPECT_EQ(seen, (Strings{R"(ack {"MessageCount":1})", R"(ack {"MessageCount":0})", "value [1]", "hi", "",
                           "bytes {\xff", R"(value {"MessageCount":2})"}));
}

TEST_F(Objects, WithNoEnvelopeGoToTheClassThatTheAddressNames) {
  use("type=Lidar");
  link.on<Ack>(note(""));
  link.on<Sensor>([&](const std::shared_ptr<Sensor>& sensor) { seen.push_back(to_json(sensor).value()); });
  deliver({R"({"range":4})", R"({"Type":"Ack","Body":{}})"});
  EXPECT_EQ(seen, (Strings{R"({"Type":"Lidar","Body":{"name":"","range":4}})", R"({"MessageCount":0})"}));

  use("type=Lider");
  link.on<Sensor>(note(""));
  deliver({"{}"});
  EXPECT_TRUE(only_error(ErrorCode::unknown_class, {R"(did you mean "Lidar"?)"}));
}

TEST_F(Objects, GoByTheTagThatTheirClassesDeclare) {
  link.on<Subscribe>(note("first "));
  deliver({R"({"op":"unsubscribe","topic":"a"})"});
  EXPECT_TRUE(only_error(ErrorCode::unknown_class, {"unsubscribe"}));
  link.on<Unsubscribe>(note("second "));
  send(Subscribe{"b"});
  deliver({R"({"topic":"c","op":"unsubscribe"})"});
  EXPECT_EQ(seen, (Strings{R"(first {"op":"subscribe","topic":"b"})", R"(second {"op":"unsubscribe","topic":"c"})"}));
}

TEST_F(Objects, GoByTheTagThatTheAddressNames) {
  use("tag=kind");
  link.on<Halt>(note("halt "));
  link.on<Ack>([&](const Ack& /*ack*/, const Delivery& delivery) { seen.emplace_back(delivery.text()); });
  link.serve<Ack>([](const Ack& ack) { return ack; });
  send(Halt(), Ack{1});
  sender.call_async<Ack>(Ack{2}, patience, [&](const Result<Ack>& ack) { note("answer ")(ack.value()); });
  link.poll();
  sender.poll();
  EXPECT_EQ(seen, (Strings{"halt {}", R"({"kind":"Ack","MessageCount":1})", R"(answer {"MessageCount":2})"}));
  EXPECT_TRUE(fails(open("loop:objects?tag=kind&envelope=never"), ErrorCode::invalid_argument, {"choose one"}));
}

TEST_F(Objects, GoInCborWhateverTheirType) {
  use("format=cbor");
  link.on<int>(note("number "));
  link.on<std::vector<float>>([&](const auto& numbers) { seen.push_back(std::to_string(numbers.size())); });
  link.on_latest<Ack>(note("ack "));
  link.on<Sensor>([&](std::unique_ptr<Sensor> sensor) { seen.emplace_back(type_of(*sensor).name()); });
  link.on<Knot>(
      [&](const Knot& knot) { seen.emplace_back(knot.next->previous.lock().get() == &knot ? "back" : "lost"); });
  const auto first = std::make_shared<Knot>();
  first->next = std::make_shared<Knot>();
  first->next->previous = first;
  send(0, std::vector<float>(100), Ack{1}, Ack{0}, Flash(), first);
  link.poll();
  EXPECT_EQ(seen, (Strings{"number 0", "100", R"(ack {"MessageCount":0})", "Flash", "back"}));
}

TEST_F(Objects, MayBuildNoMoreThanTheLimit) {
  use("max_objects=1KiB");
  link.on<std::vector<Letter>>([&](const auto& letters) { seen.push_back(std::to_string(letters.size())); });
  std::string many = "[{}";
  for (int count = 0; count < 100; ++count) many += ",{}";
  deliver({many + "]", "[{},{}]"});
  EXPECT_TRUE(only_error(ErrorCode::limit, {"max_objects"}));
  EXPECT_EQ(seen, Strings{"2"});
}

TEST_F(Objects, AndContainersAreToldApartByHowTheyStart) {
  link.on<Ack>(note("ack "));
  send(std::vector<Ack>{{1}});
  EXPECT_TRUE(succeeds(link.receive<std::vector<Ack>>(0s)));

  link.on<std::vector<Ack>>(note("list "));
  link.on<int>(note("number "));
  deliver({R"({"MessageCount":2})", R"( [{"MessageCount":3}])", "4"});
  EXPECT_EQ(seen, (Strings{R"(ack {"MessageCount":2})", R"(list [{"MessageCount":3}])", "number 4"}));

  link.on<std::vector<int>>(note(""));
  deliver({"[]"});
  EXPECT_TRUE(only_error(ErrorCode::unhandled, {"could be for the handler of", "member of a class"}));

  use("type=Ack");
  send(std::vector<int>{5});
  EXPECT_TRUE(succeeds(link.receive<std::vector<int>>(0s)));
}

TEST_F(Objects, ThatOnlyLookLikeAnEnvelopeAreNotOpened) {
  link.on<Letter>(note(""));
  deliver({R"({"Type":"urgent","Body":{"MessageCount":1}})", R"({"Type":"Letter","Body":{"Type":"slow"}})"});
  EXPECT_EQ(seen, (Strings{R"({"Type":"urgent","Body":{"MessageCount":1}})",
                           R"({"Type":"slow","Body":{"MessageCount":0}})"}));
}

TEST_F(Objects, ThatAreBadCostOnlyThemselvesAndSayWhy) {
  link.on<Ack>(note(""));
  link.on<Halt>(note(""));
  deliver({R"({"Type":"Ack","Body":{"MessageCount":)"});
  EXPECT_TRUE(only_error(ErrorCode::syntax, {"loop:objects", ":1:38"}));
  deliver({R"({"Type":"Ack","Body":{"MessageCount":7.5}})"});
  EXPECT_TRUE(only_error(ErrorCode::out_of_range, {"MessageCount"}));
  deliver({R"({"Type":"Hald","Body":{}})"});
  EXPECT_TRUE(only_error(ErrorCode::unknown_class, {R"(did you mean "Halt"?)", "register_classes"}));
  deliver({R"({"Type":"Lidar","Body":{}})"});
  EXPECT_TRUE(only_error(ErrorCode::unhandled, {"no handler takes a Lidar"}));
  deliver({R"({"MessageCount":1})"});
  EXPECT_TRUE(only_error(ErrorCode::unhandled, {"Ack or Halt", "type="}));
  deliver({R"({"Type":"Halt","Body":{}})"});
  EXPECT_EQ(seen, Strings{"{}"});
}

TEST_F(Objects, AreHeldToTheLinksLimitsAndStrictness) {
  link.on<Value>(note(""));
  note_text();
  const std::string deep = std::string(513, '[') + std::string(513, ']');
  deliver({deep});
  EXPECT_TRUE(only_error(ErrorCode::limit, {"max_depth", "512"}));

  use("max_depth=513&strict=1&max_message=2000");
  link.on<Value>([&](const Value& value) { seen.push_back(to_json(value, {.max_depth = 513}).value()); });
  link.on<Ack>(note(""));
  deliver({deep, R"({"messagecount":1})"});
  EXPECT_EQ(seen, Strings{deep});
  EXPECT_TRUE(only_error(ErrorCode::unknown_key, {"MessageCount"}));
  EXPECT_TRUE(fails(sender.send(Letter{std::string(2000, 'x'), {}}), ErrorCode::limit, {"max_message", "2000 bytes"}));
}

TEST_F(Objects, AreLookedUpInTheLinksOwnRegistryAsItGrows) {
  Registry registry;
  use("linger=0", {.registry = &registry});
  link.on<Sensor>([&](const Sensor& sensor) { seen.emplace_back(type_of(sensor).name()); });
  link.on("Ack", [&](const Object& ack) { seen.emplace_back(ack.type().name()); });
  send(Lidar(), Ack());
  link.poll();
  EXPECT_EQ(std::exchange(errors, {}).size(), 2);
  registry.add<Lidar, Ack>();
  send(Lidar(), Ack());
  link.poll();
  EXPECT_EQ(seen, (Strings{"Lidar", "Ack"}));
  EXPECT_TRUE(succeeds(link.close()));
}

TEST_F(Objects, AreConstructedOnThePollingThread) {
  int user = 0;
  use("linger=0", {.user = &user});
  std::thread([&] { send(Born()); }).join();
  const Born born = link.receive<Born>(patience).value();
  EXPECT_EQ(born.on, std::this_thread::get_id());
  EXPECT_EQ(born.user, &user);
}

TEST_F(Objects, OnLatestTakesEachPeersNewestOfEachClass) {
  Link second = open("loop:objects").value();
  link.on_latest<Sensor>([&](const Sensor& sensor) { seen.push_back(sensor.name); });
  link.on<Ack>(note(""));
  const auto named = [](auto sensor, const char* name) { return sensor.name = name, sensor; };
  second.send(named(Lidar(), "theirs")).value();
  send(named(Lidar(), "old"), named(Sensor(), "other"), Ack{1}, named(Lidar(), "older"), Ack{2}, named(Lidar(), "new"));
  link.poll();
  send(named(Lidar(), "stale"), named(Lidar(), "next"));
  EXPECT_EQ(link.poll(1), 1);
  EXPECT_EQ(std::erase(seen, "theirs"), 1);
  EXPECT_EQ(seen, (Strings{"other", R"({"MessageCount":1})", R"({"MessageCount":2})", "new", "next"}));
  EXPECT_EQ(link.stats().dropped, 3);
}

TEST_F(Objects, OnLatestTakesTheNewestThatCanBeRead) {
  link.on_latest<Ack>(note(""));
  deliver({R"({"MessageCount":1})", R"({"MessageCount":2})", R"({"MessageCount":"many"})"});
  EXPECT_EQ(seen, Strings{R"({"MessageCount":2})"});
  EXPECT_TRUE(only_error(ErrorCode::type_mismatch, {"MessageCount"}));
}

TEST_F(Objects, OnLatestByAKeyTakesTheNewestForEachValue) {
  link.on_latest<Lidar>(&Lidar::name, [&](const std::shared_ptr<Lidar>& lidar) {
    seen.push_back(lidar->name + to_json(lidar->range).value());
  });
  deliver({R"({"name":"a","range":1})", R"({"name":"b","range":2})", R"({"name":"a","range":3})",
           R"({"name":"c","range":4})", R"({"name":"b","range":5})", R"({"name":"c","range":[]})"});
  EXPECT_EQ(seen, (Strings{"a3", "c4", "b5"}));
  EXPECT_TRUE(only_error(ErrorCode::type_mismatch, {"range"}));
}

TEST_F(Objects, ReceiveTakesOneWhileOtherHandlersRun) {
  link.on<Ack>(note("handler "));
  link.on<Halt>(note("halt "));
  send(Halt(), Ack{1}, Ack{2}, Ack{3});
  EXPECT_EQ(link.receive<Ack>(patience).value().MessageCount, 1);
  EXPECT_EQ(seen, Strings{"halt {}"});
  EXPECT_EQ(link.receive<Ack>(0s).value().MessageCount, 2);
  EXPECT_TRUE(fails(link.receive<Lidar>(0s), ErrorCode::timeout, {"loop:objects", "no Lidar came within"}));
  EXPECT_EQ(seen.back(), R"(handler {"MessageCount":3})");
  link.on<Halt>([&](const Halt& /*halt*/) { (void)link.close(); });
  send(Halt());
  EXPECT_TRUE(fails(link.receive<Ack>(patience), ErrorCode::closed));
}

TEST_F(Objects, ReceiveGivesPointersVariantsContainersAndValues) {
  send(Flash(), Ack{4}, std::map<std::string, int>{{"a", 1}}, Halt());
  EXPECT_EQ(type_of(*link.receive<std::unique_ptr<Sensor>>(patience).value()).name(), "Flash");
  EXPECT_EQ(std::get<Ack>(link.receive<std::variant<Halt, Ack>>(patience).value()).MessageCount, 4);
  EXPECT_EQ((link.receive<std::map<std::string, int>>(patience).value().at("a")), 1);
  EXPECT_EQ(link.receive<Value>(patience).value().get<std::string>("Type").value(), "Halt");
}

TEST_F(Objects, ReceiveNeitherSlicesNorLeavesAPointerDangling) {
  send(Lidar());
  EXPECT_TRUE(fails(link.receive<Sensor>(0s), ErrorCode::timeout));
  EXPECT_TRUE(only_error(ErrorCode::type_mismatch, {"receive a pointer to Sensor"}));
  Gauge gauge;
  gauge.shown = &gauge.ack;
  send(gauge, gauge);
  const std::unique_ptr<Gauge> kept = link.receive<std::unique_ptr<Gauge>>(patience).value();
  EXPECT_EQ(kept->shown, &kept->ack);
  EXPECT_TRUE(fails(link.receive<Gauge>(0s), ErrorCode::timeout));
  EXPECT_TRUE(only_error(ErrorCode::reference, {"move"}));
}

TEST_F(Objects, ReceiveTakesNoStrangerThatMentionsAReference) {
  ASSERT_TRUE(succeeds(sender.send_json(R"({"note":"$ref"})")));
  EXPECT_TRUE(fails(link.receive<Gauge>(0s), ErrorCode::timeout));
  EXPECT_TRUE(only_error(ErrorCode::unknown_key, {"shown"}));
}

TEST_F(Objects, ReceiveInAHandlerTakesOnlyItsOwnMessage) {
  constexpr int burst = 20'000;
  int answered = 0;
  link.on<Halt>([&](const Halt& /*halt*/) {
    const int asked = answered;
    answered += link.receive<Ack>(patience).value().MessageCount == asked ? 1 : 0;
  });
  for (int i = 0; i < burst; ++i) send(Halt());
  for (int i = 0; i < burst; ++i) send(Ack{i});
  link.poll();
  EXPECT_EQ(answered, burst);
}

TEST_F(Objects, ReceiveWorksInAHandlerAndBesideStart) {
  link.on<Halt>([&](const Halt& /*halt*/) { seen.push_back(to_json(link.receive<Ack>(patience).value()).value()); });
  send(Halt(), Ack{1});
  link.poll();
  EXPECT_EQ(seen, Strings{R"({"MessageCount":1})"});

  link.on<Ack>([](const Ack& /*too_early*/) {});
  link.start();
  auto received = std::async(std::launch::async, [&] { return link.receive<Ack>(patience); });
  while (received.wait_for(1ms) != std::future_status::ready) send(Ack{2});
  EXPECT_EQ(received.get().value().MessageCount, 2);
  link.stop();
}

}  // namespace waybill::test::objects
