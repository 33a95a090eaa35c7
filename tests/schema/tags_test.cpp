// Classes that one of their keys tells apart, in schemas that are read.
#include "schema/support.hpp"

namespace waybill::test {
namespace {

constexpr std::string_view pets = R"({
  "Cat":{"properties":{"kind":{"const":"cat"},"lives":{"type":"integer"}},"required":["kind"]},
  "Dog":{"properties":{"kind":{"enum":["canine"]}},"required":["kind"]},
  "Either":{"anyOf":[{"$ref":"#/$defs/Cat"},{"$ref":"#/$defs/Dog"}]},
  "Eel":{"properties":{"kind":{"type":"string"},"volts":{"type":"number"}}},
  "Ray":{"properties":{"kind":{"type":"string"}}},
  "Bird":{"properties":{"kind":{"type":"string"},"wings":{"type":"integer"}},"required":["kind"]}})";

std::string with(std::string_view value) { return R"({"v":)" + std::string(value) + "}"; }

Type::Kind kind_of_property(const Loaded& loaded) {
  return loaded.root.value().type->fields()[0].type().element()->kind();
}

TEST(Tags, AUnionOfClassesIsAVariant) {
  struct Row {
    std::string_view schema, first, second;
  };
  constexpr Row rows[] = {
      {R"({"$ref":"#/$defs/Either"})", R"({"kind":"cat","lives":9})", R"({"kind":"canine"})"},
      {R"({"oneOf":[{"$ref":"#/$defs/Either"},{"type":"string"},{"properties":{"kind":{"const":"ant"}},"required":["kind"]}]})",
       R"({"kind":"ant"})", R"("none")"},
      {R"({"oneOf":[{"$ref":"#/$defs/Eel"},{"$ref":"#/$defs/Ray"}],"discriminator":{"propertyName":"kind","mapping":{"e":"Eel"}}})",
       R"({"kind":"e","volts":600})", R"({"kind":"Ray"})"},
      {R"({"oneOf":[{"allOf":[{"$ref":"#/$defs/Bird"}],"properties":{"kind":{"const":"owl"}}},
                    {"$ref":"#/$defs/Bird","properties":{"kind":{"const":"emu"},"legs":{}}}]})",
       R"({"kind":"owl","wings":2})", R"({"kind":"emu","legs":2})"},
  };
  for (const Row& row : rows) {
    SCOPED_TRACE(row.schema);
    const Loaded loaded(with_property(row.schema, pets));
    EXPECT_EQ(loaded.warned(), "");
    EXPECT_EQ(kind_of_property(loaded), Type::Kind::variant);
    const Loaded again(to_json(schema_of(*loaded.root->type, loaded.registry)).value());
    for (const std::string_view value : {row.first, row.second}) {
      EXPECT_EQ(loaded.convert(with(value), true), with(value));
      EXPECT_EQ(again.convert(with(value), true), with(value));
    }
  }
}

TEST(Tags, AMissingUnknownOrRepeatedOneListsThoseThatAreKnown) {
  const Loaded loaded(with_property(R"({"$ref":"#/$defs/Either"})", pets));
  for (const auto* value :
       {R"({"lives":9})", R"({"kind":"cow"})", R"({"kind":7})", R"({"kind":"cat","kind":"canine"})"}) {
    EXPECT_TRUE(is_refusal(loaded.convert(with(value)), "cat")) << value;
  }
  EXPECT_TRUE(is_refusal(loaded.convert(with(R"({"kind":"Dog"})"), true), "canine"));
  EXPECT_TRUE(
      is_refusal(Loaded(with_property(R"({"$ref":"#/$defs/Cat"})", pets)).convert(with("{}")), "lacks the tag"));
}

TEST(Tags, AClassKeepsTheNameOfItsDefinitionToo) {
  const std::string schema = with_property("{}", pets);
  Loaded loaded(schema);
  EXPECT_EQ(to_json(create_object("Dog", loaded.registry).value()).value(), R"({"kind":"canine"})");
  const auto saved = from_json<Object>(R"({"Type":"Dog","Body":{"kind":"canine"}})", {.registry = &loaded.registry});
  EXPECT_EQ(saved.value().type().name(), "canine");
  const std::size_t count = loaded.registry.classes().size();
  EXPECT_TRUE(succeeds(classes_from_json(schema, {.registry = &loaded.registry})));
  EXPECT_EQ(loaded.registry.classes().size(), count);
}

std::string hierarchy(std::string_view in_base) {
  return with_property(R"({"$ref":"#/$defs/Pet"})",
                       R"({"Pet":{"properties":{"kind":{"type":"string"}},)" + std::string(in_base) + R"(},
    "Cat":{"allOf":[{"$ref":"#/$defs/Pet"}],"properties":{"lives":{"type":"integer","maximum":9}}},
    "Lion":{"allOf":[{"$ref":"#/$defs/Cat"}]}})");
}

TEST(Tags, ADiscriminatorOnABaseMakesAHierarchy) {
  for (const auto* in_base :
       {R"("discriminator":{"propertyName":"kind"})", R"("discriminator":"kind")",
        R"("discriminator":{"propertyName":"kind"},"oneOf":[{"$ref":"#/$defs/Cat"},{"$ref":"#/$defs/Lion"}])"}) {
    SCOPED_TRACE(in_base);
    const Loaded loaded(hierarchy(in_base));
    EXPECT_EQ(loaded.warned(), "");
    EXPECT_EQ(loaded.convert(with(R"({"lives":1,"kind":"Lion"})")), with(R"({"kind":"Lion","lives":1})"));
    EXPECT_TRUE(is_refusal(loaded.convert(with(R"({"kind":"Cat","lives":10})")), "v.lives: 10 is above 9"));
    EXPECT_TRUE(is_refusal(loaded.convert(with(R"({"kind":"Eel"})")), "Lion"));
    EXPECT_TRUE(is_refusal(loaded.convert(with("null")), "null"));
  }
}

TEST(Tags, AnElementIsNullOnlyWhereTheSchemaAllows) {
  constexpr std::string_view family = R"({"Pet":{"type":"object","discriminator":{"propertyName":"kind"}},
                                          "Cat":{"allOf":[{"$ref":"#/$defs/Pet"}]}})";
  const std::string given = with(R"([{"kind":"Cat"},null])");
  EXPECT_TRUE(
      is_refusal(Loaded(with_property(R"({"items":{"$ref":"#/$defs/Pet"}})", family)).convert(given), "v[1]: "));
  EXPECT_EQ(Loaded(with_property(R"({"items":{"$ref":"#/$defs/Pet","nullable":true}})", family)).convert(given), given);
}

TEST(Tags, AKeyWhoseValueCouldChangeStaysAnOrdinaryOne) {
  const Loaded twice(hierarchy(R"("discriminator":{"propertyName":"kind","mapping":{"cat":"Cat","puss":"Cat"}})"));
  EXPECT_EQ(twice.convert(with(R"({"kind":"puss","lives":9})")), with(R"({"kind":"puss","lives":9})"));
  const Loaded dangling(hierarchy(R"("discriminator":{"propertyName":"kind","mapping":{"cat":"#/$defs/Gone"}})"));
  EXPECT_NE(dangling.warned().find("this mapping is not used"), std::string::npos);
  EXPECT_EQ(dangling.convert(with(R"({"kind":"cat"})")), with(R"({"kind":"cat"})"));
  const Loaded unrequired(with_property(R"({"oneOf":[{"properties":{"k":{"const":"a"}},"required":["n"]},
                                                     {"properties":{"k":{"const":"b"}},"required":["k"]}]})"));
  EXPECT_EQ(unrequired.convert(with(R"({"n":1})")), with(R"({"n":1})"));
}

}  // namespace
}  // namespace waybill::test
