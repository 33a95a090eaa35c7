// Built without exceptions or RTTI, as Unreal builds. It also calls the file that the other program leaves behind.
#include <cstdio>

#include "libraries/tool.hpp"

namespace {

struct Lamp : waybill::Polymorphic {
  int lumen = 5;
  WAYBILL_CLASS(Lamp, (), lumen);
};
struct Torch : Tool, Lamp {
  Lamp* self = this;
  WAYBILL_CLASS(Torch, (Tool, Lamp), self);
};
struct Undescribed : Torch {};
struct Estranged : Lamp {
  WAYBILL_CLASS(Estranged, ());
};

int failures = 0;

void expect(const waybill::Result<std::string>& result, std::string_view part) {
  const std::string& text = result ? *result : result.error().message();
  if (text.find(part) != std::string::npos) return;
  std::printf("expected %s\n     got %s\n", std::string(part).c_str(), text.c_str());
  ++failures;
}

template <class Base>
waybill::Result<std::string> reread(std::string_view text) {
  const auto read = waybill::from_json<std::unique_ptr<Base>>(text);
  if (!read) return read.error();
  return waybill::to_json(*read);
}

}  // namespace

int main() {
  const char* torch = R"({"$id":"1","Type":"Torch","Body":{"label":"","lumen":5,"self":{"$ref":"1"}}})";
  expect(waybill::to_json(std::unique_ptr<Lamp>(new Undescribed)), torch);
  expect(reread<Lamp>(torch), torch);
  expect(reread<Tool>(torch), torch);
  expect(waybill::to_json(std::unique_ptr<Lamp>(new Estranged)), "this Lamp is really a Estranged");
  expect(reread<Lamp>(R"({"lumen":"x"})"), "1:10: lumen: ");

  register_gripper();
  const char* gripper = R"({"Type":"Gripper","Body":{"label":"g","force":2}})";
  expect(reread<Tool>(gripper), gripper);
  return failures;
}
