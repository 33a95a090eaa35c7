// Values of <waybill/unreal.hpp> as calls of the engine's constructors.
#include <chrono>

#include <waybill/codec/convert.hpp>
#include <waybill/unreal/guid.hpp>
#include <waybill/unreal/text.hpp>
#include <waybill/unreal/time.hpp>

#include "schema/generate/for_unreal/spelling.hpp"
#include "text/text.hpp"

namespace waybill::schema {
namespace {

/// `value` has every key.
Result<std::string> constructor_call(std::string_view name, const Type& type, const Value& value) {
  std::string arguments;
  for (const Field* field : unreal::fields_as_constructed(type)) {
    const Value& part = value[field->key()];
    Result<std::string> one = concat(part.get<std::int64_t>().value_or(0));
    if (field->type().kind() == Type::Kind::real) one = real_literal(part, field->type() == type_of<float>());
    if (const unreal::EngineType* inner = unreal::engine_type_of(field->type())) {
      one = name == "FMatrix" ? constructor_call("FPlane", *inner->type, part) : engine_expression(*inner, &part);
    }
    if (!one) return one;
    arguments += concat(arguments.empty() ? "" : ", ", *one);
  }
  return concat(name, "(", arguments, ")");
}

Result<std::string> call_with_texts(std::string opening, std::initializer_list<std::string_view> texts,
                                    std::string_view closing) {
  for (const std::string_view& text : texts) {
    const Result<std::string> literal = wide_literal(text);
    if (!literal) return literal;
    opening += concat(&text == texts.begin() ? "" : ", ", *literal);
  }
  return concat(opening, closing);
}

Result<std::string> text_expression(const unreal::Text& text) {
  if (!text.key.empty()) return call_with_texts("NSLOCTEXT(", {text.name_space, text.key, text.text}, ")");
  if (text.invariant) return call_with_texts("INVTEXT(", {text.text}, ")");
  return text.text.empty() ? "FText()" : call_with_texts("FText::FromString(TEXT(", {text.text}, "))");
}

/// Where it has one, the engine's name for a value.
std::string_view constant_for(std::string_view type, bool is_fresh) {
  constexpr std::pair<std::string_view, std::string_view> constants[] = {{"FVector", "FVector::ZeroVector"},
                                                                         {"FVector2D", "FVector2D::ZeroVector"},
                                                                         {"FRotator", "FRotator::ZeroRotator"},
                                                                         {"FQuat", "FQuat::Identity"},
                                                                         {"FTransform", "FTransform::Identity"},
                                                                         {"FMatrix", "FMatrix::Identity"},
                                                                         {"FColor", "FColor::Black"},
                                                                         {"FLinearColor", "FLinearColor::Black"},
                                                                         {"FIntPoint", "FIntPoint::ZeroValue"},
                                                                         {"FIntVector", "FIntVector::ZeroValue"},
                                                                         {"FGuid", "FGuid()"},
                                                                         {"FKey", "FKey()"},
                                                                         {"FTimespan", "FTimespan()"},
                                                                         {"FGameplayTag", "FGameplayTag()"},
                                                                         {"FSoftObjectPath", "FSoftObjectPath()"}};
  for (const auto& [name, constant] : constants) {
    if (is_fresh && name == type) return constant;
  }
  return {};
}

}  // namespace

Result<std::string> engine_expression(const unreal::EngineType& engine, const Value* value) {
  const Result<Value> read = engine.rewritten(value);
  if (!read) return read.error();
  const Value& whole = *read;
  const std::string_view name = engine.name;
  if (const std::string_view constant = constant_for(name, whole == *engine.rewritten(nullptr)); !constant.empty()) {
    return std::string(constant);
  }
  if (name == "FText") return text_expression(*from_value<unreal::Text>(whole));
  if (name == "FKey" || name == "FSoftObjectPath")
    return call_with_texts(concat(name, "(TEXT("), {text_of(whole)}, "))");
  if (name == "FGameplayTag") {
    return call_with_texts("FGameplayTag::RequestGameplayTag(TEXT(", {text_of(whole["tagName"])}, "), false)");
  }
  if (name == "FGuid") {
    const unreal::Guid guid = *from_value<unreal::Guid>(whole);
    return concat("FGuid(", guid.a, "u, ", guid.b, "u, ", guid.c, "u, ", guid.d, "u)");
  }
  if (name == "FTimespan") {
    const std::int64_t ticks = from_value<unreal::Timespan>(whole)->count();
    return concat("FTimespan(", ticks == INT64_MIN ? "MIN_int64" : concat(ticks), ")");
  }
  if (name != "FDateTime") return constructor_call(name, *engine.type, whole);
  using namespace std::chrono;
  const unreal::DateTime time = *from_value<unreal::DateTime>(whole);
  const unreal::DateTime first = sys_days(year(1) / 1 / 1);
  if (time < first || time >= sys_days(year(10'000) / 1 / 1)) {
    return Error(ErrorCode::schema, "an FDateTime holds only the years 1 to 9999");
  }
  return time == first ? "FDateTime()" : concat("FDateTime(", (time - first).count(), ")");
}

}  // namespace waybill::schema
