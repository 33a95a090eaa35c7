// Properties, flattened members and optional keys.
#include "model/both_paths.hpp"

namespace waybill::test::classes {

using enum ErrorCode;

struct Spot {
  int x = 1;
  int y = 2;
};

class Hero {
 public:
  [[nodiscard]] int hp() const { return hp_; }
  Result<void> set_hp(int hp) {
    if (hp < 0) return Error("health is never negative");
    hp_ = hp;
    return {};
  }
  [[nodiscard]] const Spot& home() const { return home_; }
  void set_home(const Spot& home) { home_ = home; }
  [[nodiscard]] std::shared_ptr<Spot> goal() const { return goal_; }
  Hero& set_goal(std::shared_ptr<Spot> goal) { return goal_ = std::move(goal), *this; }

 private:
  int hp_ = 100;
  Spot home_{8, 9};
  std::shared_ptr<Spot> goal_;

  WAYBILL_CLASS(Hero, ());
  static void waybill_options(ClassOptions<Hero>& options) {
    options.property("hp", &Hero::hp, &Hero::set_hp).alias("health");
    options.property("home", &Hero::home, &Hero::set_home);
    options.property("goal", &Hero::goal, &Hero::set_goal);
  }
};

TEST(Properties, AreFieldsLikeAnyOther) {
  EXPECT_TRUE(travels_as(Hero(), R"({"hp":100,"home":{"x":8,"y":9},"goal":null})"));
  EXPECT_EQ(taken<Hero>(R"({"Health":"7","home":{"y":3}})"), R"({"hp":7,"home":{"x":8,"y":3},"goal":null})");
  EXPECT_TRUE(is_refused<std::vector<Hero>>(R"([{"hp":-1}])", refused, {"[0].hp", "never negative"}));
  Hero hero;
  EXPECT_TRUE(succeeds(set_field(hero, "hp", 5)));
  EXPECT_TRUE(fails(set_field(hero, "hp", -5), refused, {"hp"}));
  EXPECT_TRUE(fails(update_from_json(hero, R"({"hp":6,"home":{"x":[]}})"), type_mismatch, {"home.x"}));
  EXPECT_EQ(get_field<int>(hero, "hp").value(), 5);
  EXPECT_EQ(type_of<Hero>().fields()[0].name(), "hp");
}

TEST(Properties, KeepIdentity) {
  std::vector<Hero> heroes(2);
  heroes[1].set_goal(heroes[0].set_goal(std::make_shared<Spot>()).goal());
  heroes = from_json<std::vector<Hero>>(json(heroes)).value();
  EXPECT_NE(heroes[0].goal(), nullptr);
  EXPECT_EQ(heroes[0].goal(), heroes[1].goal());
}

struct Meta {
  std::string author_name;
  int year = 0;
  static void waybill_options(ClassOptions<Meta>& options) {
    options.after_load([](Meta& meta) { return meta.year >= 0 ? Result<void>() : Error("too early"); });
  }
};
struct Doc {
  int id = 0;
  Meta meta;
  Meta* about = nullptr;
  static void waybill_options(ClassOptions<Doc>& options) { options.member(&Doc::meta).flatten(); }
};
struct Clash {
  int year = 0;
  Meta meta;
  static void waybill_options(ClassOptions<Clash>& options) { options.member(&Clash::meta).flatten(); }
};

TEST(Flattened, KeysStandAmongTheOwners) {
  Doc doc{1, {"Ada", 1843}};
  EXPECT_TRUE(travels_as(doc, R"({"id":1,"author_name":"Ada","year":1843,"about":null})"));
  EXPECT_EQ(json(doc, {.naming = Naming::camel}), R"({"id":1,"authorName":"Ada","year":1843,"about":null})");
  EXPECT_TRUE(is_refused<Doc>(R"({"year":"soon"})", type_mismatch, {"year: "}));
  EXPECT_TRUE(is_refused<Doc>(R"({"year":-1})", refused, {"too early"}));
  EXPECT_EQ(get_field<int>(doc, "meta.year").value(), 1843);
  EXPECT_TRUE(fails(to_json(Clash()), bad_class, {"year and meta.year"}));
  doc.about = &doc.meta;
  const auto loaded = from_json<std::unique_ptr<Doc>>(json(doc)).value();
  EXPECT_EQ(loaded->about, &loaded->meta);
}

struct Node {
  std::optional<int> parent;
  std::optional<std::optional<int>> mesh;
  static void waybill_options(ClassOptions<Node>& options) {
    options.member(&Node::parent).optional_key();
    options.member(&Node::mesh).optional_key();
  }
};

TEST(OptionalKeys, TellAbsentFromNull) {
  for (const char* text : {"{}", R"({"parent":1})", R"({"mesh":null})", R"({"parent":0,"mesh":2})"})
    EXPECT_EQ(taken<Node>(text), text);
  EXPECT_TRUE(is_refused<Node>(R"({"parent":null})", type_mismatch, {"parent"}));
}

struct Memo {
  std::string text;
  std::string draft;
  WAYBILL_CLASS(Memo, (), text);
};
struct Fighter {
  int most = 10;
  int hp = 10;
  std::string title;
  Memo memo;
  std::vector<Fighter> squires;
  WAYBILL_CLASS(Fighter, ());
  static void waybill_options(ClassOptions<Fighter>& options) {
    options.property("most", [](const Fighter& one) { return one.most; }, [](Fighter& one, int n) { one.most = n; });
    options.property(
        "hp", [](const Fighter& one) { return one.hp; }, [](Fighter& one, auto n) { one.hp = std::min(n, one.most); });
    options.property(
        "title", [](const Fighter& one) { return std::string_view(one.title); },
        [](Fighter& one, std::string_view text) { one.title = text; });
    options.property(
        "memo", [](const Fighter& one) { return one.memo; },
        [](Fighter& one, Memo given) { one.memo = std::move(given); });
    options.property(
        "squires", [](const Fighter& one) -> const auto& { return one.squires; },
        [](Fighter& one, std::vector<Fighter> all) { one.squires = std::move(all); });
  }
};

TEST(Properties, AreSetInTheOrderOfTheirDeclaration) {
  EXPECT_EQ(taken<Fighter>(R"({"title":"Sir","hp":50,"Most":100})"),
            R"({"most":100,"hp":50,"title":"Sir","memo":{"text":""},"squires":[]})");
  EXPECT_TRUE(is_refused<Fighter>(R"({"hp":"many","most":100})", type_mismatch, {"hp"}));
  std::string deep;
  for (int i = 0; i < 100'000; ++i) deep += R"({"squires":[)";
  EXPECT_TRUE(fails(from_json<Fighter>(deep), limit));
}

TEST(Properties, LoseNoUnlistedMemberInAnUpdate) {
  Fighter fighter;
  fighter.memo.draft = "kept";
  EXPECT_TRUE(fails(update_from_json(fighter, R"({"memo":{"text":"a"}})"), bad_class, {"copyable"}));
  EXPECT_EQ(fighter.memo.draft, "kept");
}

}  // namespace waybill::test::classes
