// Schemas as people and other tools write them.
#include "schema/support.hpp"
#include "support/files.hpp"

namespace waybill::test {
namespace {

constexpr std::string_view blueprint = R"({"title":"NewBlueprint","type":"object","properties":{
  "IntValue":{"type":"integer"},"BoolValue":{"type":"boolean"},"StringValue":{"type":"string","default":"ABC"}}})";

TEST(Loading, FillsInDefaultsAndRestoresSpelling) {
  const Loaded loaded(blueprint);
  EXPECT_EQ(loaded.convert(R"({"Intvalue":5})"), R"({"IntValue":5,"StringValue":"ABC"})");
  EXPECT_EQ(loaded.warned(), "");
}

struct Case {
  std::string_view schema;
  /// The value of the one key, or nothing to leave the key out.
  std::string_view given;
  /// What is written for it; nothing if the key is left out; or `!` and a part of the error.
  std::string_view expected;
};

constexpr std::string_view definitions = R"({
  "Point":{"properties":{"x":{"type":"number","default":0},"y":{"type":"number","default":1}}},
  "Named":{"properties":{"name":{"type":"string"}},"required":["name"],"additionalProperties":false},
  "Cat":{"properties":{"lives":{"type":"integer","maximum":9},"kind":{"const":"cat"}},"required":["kind"]},
  "Dog":{"properties":{"kind":{"const":"dog"}},"required":["kind"]},
  "Link":{"properties":{"next":{"$ref":"#/$defs/Link"},"n":{"type":"integer"}}},
  "Json":{"anyOf":[{"type":"string"},{"type":"array","items":{"$ref":"#/$defs/Json"}}]},
  "a/b c":{"$anchor":"small","type":"integer","maximum":3,"default":2}})";

constexpr Case cases[] = {
    {R"({"type":"integer"})", "9007199254740993", "9007199254740993"},
    {R"({"type":"integer"})", "7.5", "!not a whole number"},
    {R"({"items":{"type":"integer","minimum":1}})", "[null]", "!found null"},
    {R"({"items":{"$ref":"#/$defs/Named"}})", "[null]", "!found null"},
    {R"({"type":"integer","minimum":1,"default":3})", "null", "!found null"},
    {R"({"type":"integer","minimum":0,"maximum":255})", "256", "!does not fit uint8"},
    {R"({"type":"integer","minimum":0,"maximum":18446744073709551615})", "18446744073709551615",
     "18446744073709551615"},
    {R"({"type":"integer","maximum":9007199254740992})", "9007199254740993", "!is above 9007199254740992"},
    {R"({"type":"integer","minimum":1})", "0", "!v: 0 is below 1, the schema's minimum"},
    {R"({"type":"integer","minimum":1})", "", ""},
    {R"({"type":"integer","minimum":1,"default":4})", "", "4"},
    {R"({"type":"number","exclusiveMaximum":1})", "1", "!is not below 1"},
    {R"({"type":"number","minimum":0,"exclusiveMinimum":true})", "0", "!is not above 0"},
    {R"({"type":"number","minimum":0})", "nan", "!minimum"},
    {R"({"type":"number","multipleOf":0.1})", "0.3", "0.3"},
    {R"({"type":"integer","multipleOf":3})", "-7", "!not a multiple of 3"},
    {R"({"type":"number","format":"float"})", "0.10000000149011612", "0.1"},
    {R"({"type":"string","maxLength":2})", R"("日本")", R"("日本")"},
    {R"({"type":"string","maxLength":2})", R"("abc")", "!has 3 characters"},
    {R"({"type":"string","format":"date-time"})", "", ""},
    {R"({"type":"string","format":"date-time"})", R"("25 Apr 2031 14:30")", R"("2031-04-25T14:30:00Z")"},
    {R"({"type":"string","format":"date-time"})", R"("03/04/2031")", "!03/04/2031"},
    {R"({"type":["string","null"],"format":"date-time","minLength":1})", R"("2031-04-25T14:30:00.5+02:00")",
     R"("2031-04-25T14:30:00.5+02:00")"},
    {R"({"type":"string","default":null})", "", ""},
    {R"({"type":"string","contentEncoding":"base64"})", R"("AQID")", R"("AQID")"},
    {R"({"type":["string","null"],"default":"a"})", "null", "null"},
    {R"({"type":["string","null"],"default":"a"})", "", R"("a")"},
    {R"({"type":"integer","nullable":true})", "null", "null"},
    {R"({"anyOf":[{"type":"integer","minimum":2},{"type":"null"}],"default":null})", "1", "!below 2"},
    {R"({"type":["string","integer"]})", R"("12")", R"("12")"},
    {R"({"type":["string","integer"]})", "12", "12"},
    {R"({"type":["string","integer"]})", "[]", "!expected"},
    {R"({"enum":["Drive","Park"]})", R"("EGear::park")", R"("Park")"},
    {R"({"enum":["Drive","Park"]})", R"("Prak")", "!did you mean \"Park\"?"},
    {R"({"enum":["Drive","Park"]})", "1", "!gives no numbers"},
    {R"({"enum":["Drive","Park",null]})", "null", "null"},
    {R"({"enum":["1","2",""]})", "1", "!expected a string"},
    {R"({"enum":["1","2",""]})", R"("-1")", "!is not what the schema allows"},
    {R"({"enum":["png","a\"b"]})", R"("x.png")", "!is not what the schema allows"},
    {R"({"enum":[1,"a",[2]]})", "[2.0]", "[2]"},
    {R"({"enum":[10,11,12,13,14,15,16,17,18,19]})", "19", "19"},
    {R"({"enum":[10,11,12,13,14,15,16,17,18,19]})", "20", "!is not what the schema allows"},
    {R"({"oneOf":[{"const":"On"},{"const":"Off"}]})", R"("off")", R"("Off")"},
    {R"({"nullable":true,"oneOf":[{"type":"string"},{"$ref":"#/$defs/Point"}]})", "null", "null"},
    {R"({"type":"integer","nullable":true,"default":null})", "", ""},
    {R"({"const":3})", "", ""},
    {R"({"anyOf":[{"const":1,"type":"integer"},{"type":"integer"}]})", "7", "7"},
    {R"({"oneOf":[{"const":"a/b"},{"const":"c/d"}]})", R"("a/d")", "!fits no alternative"},
    {R"({"type":["string","null"],"not":{"type":"null"}})", "null", "!null"},
    {"false", "1", "!does not allow the key \"v\""},
    {R"({"const":"a"})", R"("b")", "!is not what the schema allows"},
    {R"({"type":"array","items":{"type":"string"},"default":["a"]})", "", R"(["a"])"},
    {R"({"type":"array","items":{"type":"string"},"default":["a"]})", R"(["b","c","d","e","f"])",
     R"(["b","c","d","e","f"])"},
    {R"({"type":"array","items":{"type":"integer","minimum":0}})", "[1,-1]", "!v[1]: -1 is below 0"},
    {R"({"type":"array","items":{"type":"number"},"minItems":2,"maxItems":2})", "[1]", "!expected 2 elements"},
    {R"({"type":"array","items":{"$ref":"#/$defs/Point"},"maxItems":1})", "[{},{}]", "!has 2 elements"},
    {R"({"type":"array","uniqueItems":true})", R"([{"a":1,"b":2},3,{"b":2,"a":1.0}])", "!elements 0 and 2 are equal"},
    {R"({"type":"array","contains":{"const":1}})", "[2]", "!too few"},
    {R"({"prefixItems":[{"type":"string"},{"$ref":"#/$defs/Point"}],"minItems":2,"items":false})", R"(["a",{}])",
     R"(["a",{"x":0,"y":1}])"},
    {R"({"type":"array","items":[{"type":"string"}],"additionalItems":{"type":"integer"}})", R"(["a","b"])",
     "!v[1]: expected the type integer"},
    {R"({"type":"object"})", R"({"z":[1],"A":null})", R"({"z":[1],"A":null})"},
    {R"({"additionalProperties":{"$ref":"#/$defs/Point"}})", R"({"b":{"x":1},"a":{},"b":{}})",
     R"({"b":{"x":0,"y":1},"a":{"x":0,"y":1}})"},
    {R"({"type":"object","propertyNames":{"enum":["a"]}})", R"({"b":1})", "!v.b: "},
    {R"({"properties":{"a":{"type":"integer"}},"additionalProperties":true})", R"({"b":1.50})", R"({"b":1.50})"},
    {R"({"properties":{"a":{}},"maxProperties":1})", R"({"a":1,"b":2})", "!has 2 keys"},
    {R"({"$ref":"#/$defs/Point","minProperties":1})", "{}", "!has 0 keys"},
    {R"({"$ref":"#/$defs/Point","minProperties":1})", R"({"x":3})", R"({"x":3})"},
    {R"({"items":{"$ref":"#/$defs/Point"},"uniqueItems":true})", R"([{},{"y":1}])", R"([{},{"y":1}])"},
    {R"({"items":{"$ref":"#/$defs/Point"},"uniqueItems":true})", R"([{"x":1},{"x":1}])", "!are equal"},
    {R"({"properties":{"a":{"default":1}},"if":{"properties":{"a":{"const":2}},"required":["a"]},"then":{"required":["b"]}})",
     R"({"a":2})", "!requires the key \"b\""},
    {R"({"properties":{"a":{}},"additionalProperties":{"type":"integer"}})", R"({"b":"x"})",
     "!v.b: expected the type integer"},
    {R"({"$ref":"#/$defs/Point"})", "", ""},
    {R"({"$ref":"#/$defs/Point","default":{}})", "", R"({"x":0,"y":1})"},
    {R"({"allOf":[{"$ref":"#/$defs/Point"}],"default":{"x":2}})", "", R"({"x":2,"y":1})"},
    {R"({"$ref":"#/$defs/Named"})", "", ""},
    {R"({"$ref":"#/$defs/Named"})", "{}", "!requires the key \"name\""},
    {R"({"$ref":"#/$defs/Named"})", R"({"name":"","age":1})", "!has no field \"age\""},
    {R"({"$ref":"#/$defs/Link"})", R"({"next":{"n":2}})", R"({"next":{"n":2}})"},
    {R"({"$ref":"#"})", R"({"v":{}})", R"({"v":{}})"},
    {R"({"$ref":"#/$defs/a~1b%20c"})", "", "2"},
    {R"({"$ref":"#small","minimum":1})", "4", "!above 3"},
    {R"({"$ref":"#small","minimum":1})", "0", "!below 1"},
    {R"({"$ref":"#/$defs/Json"})", R"([["a"],"b"])", R"([["a"],"b"])"},
    {R"({"$ref":"#/$defs/Json"})", R"([["a",1]])", "!v[0][1]"},
    {R"({"oneOf":[{"$ref":"#/$defs/Cat"},{"$ref":"#/$defs/Dog"}]})", R"({"kind":"dog"})", R"({"kind":"dog"})"},
    {R"({"oneOf":[{"$ref":"#/$defs/Named"},{"$ref":"#/$defs/Dog"}]})", R"({"tail":1,"kind":"dog"})",
     R"({"tail":1,"kind":"dog"})"},
    {R"({"oneOf":[{"$ref":"#/$defs/Cat"},{"$ref":"#/$defs/Dog"}]})", R"({"lives":10,"kind":"cat"})",
     "!v.lives: 10 is above 9"},
    {R"({"oneOf":[{"type":"integer"},{"type":"number"}]})", "1", "!fits 2 alternatives"},
    {R"({"oneOf":[{"properties":{"Type":{"const":"Point"},"Body":{"$ref":"#/$defs/Point"}}},{"properties":{"Type":{"const":"Halt"},"Body":{"type":"object"}}}]})",
     R"({"Body":{"X":3},"Type":"Point"})", R"({"Type":"Point","Body":{"x":3,"y":1}})"},
    {R"({"allOf":[{"type":"integer"},{"minimum":2}]})", "1", "!below 2"},
    {R"({"type":"integer","not":{"const":13}})", "13", "!forbids"},
    {R"({"type":"integer","if":{"minimum":10},"then":{"multipleOf":10}})", "15", "!multiple"},
    {"true", R"([1,{"a":null}])", R"([1,{"a":null}])"},
};

TEST(Loading, EnforcesWhatItDoesNotReport) {
  for (const Case& one : cases) {
    SCOPED_TRACE(std::string(one.schema) + " given " + std::string(one.given));
    const Loaded loaded(with_property(one.schema, definitions));
    const auto document = [](std::string_view value) {
      return value.empty() ? "{}" : R"({"v":)" + std::string(value) + "}";
    };
    const std::string written = loaded.convert(document(one.given));
    EXPECT_EQ(loaded.warned(), "");
    if (one.expected.starts_with('!')) {
      EXPECT_TRUE(written.starts_with("error: ") && written.find(one.expected.substr(1)) != std::string::npos)
          << written;
    } else {
      EXPECT_EQ(written, document(one.expected));
    }
  }
}

TEST(Loading, ReportsEachKeywordThatItDoesNotEnforceByNameAndPlace) {
  const Scratch scratch;
  put_contents(scratch / "a.json",
               "\xEF\xBB\xBF// By hand\r\n"
               R"({"title":"A","description":"d","x-tool":1,"$dynamicRef":"#","properties":{
    "a":{"type":"string","pattern":"(?=x)."},
    "b":{"type":"integer","maximun":3,"default":"many"},}})");
  Registry registry;
  std::vector<Error> warnings;
  ASSERT_TRUE(succeeds(load_classes(scratch / "a.json", {.registry = &registry, .warnings = &warnings})));
  ASSERT_EQ(warnings.size(), 4U);
  EXPECT_TRUE(says(warnings[0], ErrorCode::schema, {"a.json:2:", "\"$dynamicRef\" is not enforced"}));
  EXPECT_TRUE(says(warnings[1], ErrorCode::schema, {"a.json:3:36: properties.a.pattern: ", "not enforced"}));
  EXPECT_TRUE(says(warnings[2], ErrorCode::schema, {"properties.b.maximun", "did you mean \"maximum\"?"}));
  EXPECT_TRUE(says(warnings[3], ErrorCode::schema, {"properties.b.default", "not used", "\"many\""}));

  Registry other;
  EXPECT_TRUE(fails(load_classes(scratch / "a.json", {.registry = &other, .strict = true}), ErrorCode::schema,
                    {"$dynamicRef"}));
  EXPECT_TRUE(other.classes().empty());
  testing::internal::CaptureStderr();
  EXPECT_TRUE(succeeds(load_classes(scratch / "a.json", {.registry = &other})));
  EXPECT_NE(testing::internal::GetCapturedStderr().find("properties.a.pattern"), std::string::npos);
}

TEST(Loading, RefusesNothingBecauseOfAKeywordThatItDoesNotEnforce) {
  for (const auto* schema :
       {R"({"not":{"pattern":"(?=x)."}})", R"({"oneOf":[{"pattern":"(?=a)."},{"pattern":"(b)\\1"}]})"}) {
    EXPECT_EQ(Loaded(with_property(schema)).convert(R"({"v":"a"})"), R"({"v":"a"})");
  }
  const Loaded loaded(R"({"properties":{"a":{}},"patternProperties":{"(?=x).":{}},"additionalProperties":false})");
  EXPECT_EQ(loaded.convert(R"({"x1":2})"), R"({"x1":2})");
  EXPECT_EQ(loaded.warnings.size(), 1U);
}

TEST(Loading, DropsADefaultThatAnotherSchemaOfThePropertyForbids) {
  const Loaded loaded(R"({"$ref":"#/$defs/Boss","$defs":{"Pawn":{"properties":{"hp":{"type":"integer","default":1}}},
    "Boss":{"allOf":[{"$ref":"#/$defs/Pawn"}],"properties":{"hp":{"minimum":50}}}}})");
  EXPECT_EQ(loaded.convert("{}"), "{}");
  EXPECT_EQ(loaded.warned(),
            "$defs.Pawn.properties.hp.default: this default is not used, since for Boss 1 is below 50, the schema's "
            "minimum\n");
}

TEST(Loading, DropsADefaultThatWouldHoldItself) {
  const Loaded loaded(R"({"properties":{"a":{"$ref":"#","default":{}},"n":{"type":"array","default":[1]},
    "b":{"type":"array","items":{"$ref":"#"},"default":[{},{}]}}})");
  EXPECT_EQ(loaded.convert("{}"), R"({"n":[1],"b":[]})");
  ASSERT_EQ(loaded.warnings.size(), 2U);
  EXPECT_TRUE(says(loaded.warnings[0], ErrorCode::schema, {"properties.a.default", "without end"}));
}

TEST(Loading, ExplainsABadSchemaAndRegistersNothing) {
  const std::pair<std::string_view, std::string_view> bad[] = {
      {R"({"$ref":"#/$defs/Godo"})",
       R"($defs.Bad.$ref: the $ref "#/$defs/Godo" points to nothing in this schema; did you mean "Good"?)"},
      {R"({"$ref":"https://example.invalid/a.json"})", "is remote, and nothing is fetched"},
      {R"({"$ref":"other.json#/$defs/Good"})", "only a schema that is a file can refer to other files"},
      {R"({"anyOf":[{"type":"null"},{"not":{"$ref":"#/$defs/Bad"}}]})", "references loop"},
      {R"({"allOf":[{"$ref":"#/$defs/Bad"}]})", "cycle of bases"},
      {R"({"properties":{"a":{"type":"int"}}})", R"($defs.Bad.properties.a.type: "int" is not a type)"},
      {R"({"properties":{"a":"string"}})", R"(write {"type":"string"})"},
      {R"({"properties":{"a":{"required":true}}})", "must be an array of keys"},
      {R"({"minimum":"1"})", "must be a number"},
  };
  for (const auto& [definition, message] : bad) {
    const Loaded loaded(R"({"$defs":{"Good":{"properties":{"a":{}}},"Bad":)" + std::string(definition) + "}}");
    EXPECT_TRUE(fails(loaded.root, ErrorCode::schema, {message}));
    EXPECT_TRUE(loaded.registry.classes().empty());
  }
  EXPECT_TRUE(fails(Loaded("{").root, ErrorCode::syntax));
  EXPECT_TRUE(fails(Loaded("[]").root, ErrorCode::schema, {"expected a schema"}));
  EXPECT_TRUE(fails(load_classes("/no/such.json"), ErrorCode::io, {"such.json"}));
}

TEST(Loading, TakesTheSameClassAgainButNoOtherOfItsName) {
  Loaded loaded(blueprint);
  EXPECT_TRUE(succeeds(classes_from_value(from_json<Value>(blueprint).value(), {.registry = &loaded.registry})));
  EXPECT_EQ(loaded.registry.classes().size(), 1U);
  EXPECT_TRUE(
      fails(classes_from_json(R"({"title":"NewBlueprint","properties":{"a":{}}})", {.registry = &loaded.registry}),
            ErrorCode::ambiguous, {"a different class named NewBlueprint"}));
  EXPECT_TRUE(fails(create_object("NewBlueprint"), ErrorCode::unknown_class));
}

TEST(Loading, FollowsOlderDraftsBundlesAndOpenApi) {
  EXPECT_EQ(Loaded(R"({"$ref":"#/definitions/A","definitions":{"A":{"properties":{"a":{"type":"integer","default":0},
    "b":{"$ref":"#/definitions/A/properties/a"}}}}})")
                .convert("{}"),
            R"({"a":0,"b":0})");
  EXPECT_EQ(Loaded(R"({"$id":"https://example.invalid/s/top","properties":{"a":{"$ref":"part"}},
    "$defs":{"Part":{"$id":"part","properties":{"b":{"$ref":"#/$defs/n"}},"$defs":{"n":{"default":1}}}}})")
                .convert(R"({"a":{}})"),
            R"({"a":{"b":1}})");
  const Loaded api(R"({"openapi":"3.0.0","components":{"schemas":{
    "Pet":{"properties":{"kind":{"type":"string"}},"discriminator":{"propertyName":"kind"}},
    "Cat":{"allOf":[{"$ref":"#/components/schemas/Pet"},{"properties":{"lives":{"type":"integer"}}}]},
    "Home":{"properties":{"pet":{"$ref":"#/components/schemas/Pet"}}}}}})");
  EXPECT_EQ(api.convert(R"({"Type":"Home","Body":{"pet":{"kind":"Cat","lives":9}}})"),
            R"({"pet":{"kind":"Cat","lives":9}})");
}

TEST(Loading, ADescendantMayChangeADefaultAndAddRules) {
  const Loaded loaded(R"({"$defs":{
    "Base":{"x-polymorphic":true,"properties":{"hp":{"type":"integer","default":1},"name":{"type":"string","default":"base"},
                          "tags":{"type":"array","default":[1]}}},
    "Mixin":{"properties":{"m":{"type":"boolean","default":true}}},
    "Boss":{"allOf":[{"$ref":"#/$defs/Base"},{"$ref":"#/$defs/Mixin"}],
            "properties":{"hp":{"type":"integer","minimum":50,"default":99},"name":{"const":"boss"},"tags":{"default":[]}}},
    "Last":{"allOf":[{"$ref":"#/$defs/Boss"}],"required":["hp"]}}})");
  EXPECT_EQ(loaded.warned(), "");
  EXPECT_EQ(loaded.convert(R"({"Type":"Base","Body":{}})"),
            R"({"Type":"Base","Body":{"hp":1,"name":"base","tags":[1]}})");
  EXPECT_EQ(loaded.convert(R"({"Type":"Last","Body":{"hp":50}})"),
            R"({"Type":"Last","Body":{"hp":50,"name":"boss","tags":[],"m":true}})");
  EXPECT_EQ(loaded.convert(R"({"Type":"Last","Body":{"hp":5}})"), "error: hp: 5 is below 50, the schema's minimum");
  EXPECT_EQ(loaded.convert(R"({"Type":"Last","Body":{}})"), "error: : Last requires the key \"hp\"");
}

/// `C0` to `C<count>`. In the definition of each but the last, `@` refers to the next.
std::string chain(int count, std::string_view link) {
  std::string text = R"({"$ref":"#/$defs/C0","$defs":{)";
  for (int i = 0; i < count; ++i) {
    text += "\"C" + std::to_string(i) + "\":";
    for (const char c : link)
      text += c == '@' ? R"({"$ref":"#/$defs/C)" + std::to_string(i + 1) + "\"}" : std::string(1, c);
    text += ",";
  }
  return text + "\"C" + std::to_string(count) + R"(":{"properties":{"end":{"type":"string"}}}}})";
}

TEST(Loading, TakesLongChainsOfClassesAndRefusesThoseOfBases) {
  const auto fresh = [](const Loaded& loaded) { return to_json(create_object("C0", loaded.registry).value()).value(); };
  EXPECT_TRUE(fresh(Loaded(chain(3000, R"({"properties":{"a":@},"required":["a"]})"))).starts_with(R"({"a":{"a":)"));
  EXPECT_LT(fresh(Loaded(chain(60, R"({"properties":{"a":@,"b":@},"required":["a","b"]})"))).size(), 200'000U);
  EXPECT_EQ(Loaded(chain(60, R"({"anyOf":[@,@]})")).convert("{}"), "{}");
  EXPECT_TRUE(fails(Loaded(chain(600, R"({"allOf":[@]})")).root, ErrorCode::limit, {"max_depth"}));
  EXPECT_TRUE(fails(Loaded(chain(600, R"({"items":@})")).root, ErrorCode::limit, {"max_depth"}));
}

}  // namespace
}  // namespace waybill::test
