// The constructors and constants of the engine's own types.
#include <algorithm>
#include <chrono>
#include <span>

#include <waybill/codec/convert.hpp>
#include <waybill/unreal/guid.hpp>
#include <waybill/unreal/text.hpp>
#include <waybill/unreal/time.hpp>

#include "text/names.hpp"
#include "text/text.hpp"
#include "unreal/headers/defaults.hpp"

namespace waybill::unreal {
namespace {

using Arguments = std::span<const Expression>;

/// Each constant, as the constructor's arguments.
constexpr std::pair<std::string_view, std::string_view> engine_constants[] = {
    {"FVector::ZeroVector", "0"},
    {"FVector::OneVector", "1"},
    {"FVector::Zero", "0"},
    {"FVector::One", "1"},
    {"FVector::ForwardVector", "1,0,0"},
    {"FVector::RightVector", "0,1,0"},
    {"FVector::UpVector", "0,0,1"},
    {"FVector::BackwardVector", "-1,0,0"},
    {"FVector::LeftVector", "0,-1,0"},
    {"FVector::DownVector", "0,0,-1"},
    {"FVector::XAxisVector", "1,0,0"},
    {"FVector::YAxisVector", "0,1,0"},
    {"FVector::ZAxisVector", "0,0,1"},
    {"FVector2D::ZeroVector", "0"},
    {"FVector2D::UnitVector", "1"},
    {"FRotator::ZeroRotator", "0"},
    {"FQuat::Identity", "0,0,0,1"},
    {"FTransform::Identity", ""},
    {"FMatrix::Identity", "{1,0,0,0},{0,1,0,0},{0,0,1,0},{0,0,0,1}"},
    {"FIntPoint::ZeroValue", "0"},
    {"FIntPoint::NoneValue", "-1"},
    {"FIntVector::ZeroValue", "0"},
    {"FIntVector::NoneValue", "-1"},
    {"FColor::White", "255,255,255"},
    {"FColor::Black", "0,0,0"},
    {"FColor::Transparent", "0,0,0,0"},
    {"FColor::Red", "255,0,0"},
    {"FColor::Green", "0,255,0"},
    {"FColor::Blue", "0,0,255"},
    {"FColor::Yellow", "255,255,0"},
    {"FColor::Cyan", "0,255,255"},
    {"FColor::Magenta", "255,0,255"},
    {"FLinearColor::White", "1,1,1"},
    {"FLinearColor::Black", "0,0,0"},
    {"FLinearColor::Transparent", "0,0,0,0"},
    {"FLinearColor::Gray", "0.5,0.5,0.5"},
    {"FLinearColor::Red", "1,0,0"},
    {"FLinearColor::Green", "0,1,0"},
    {"FLinearColor::Blue", "0,0,1"},
    {"FLinearColor::Yellow", "1,1,0"},
    {"FTimespan::Zero", "0"},
    {"FDateTime::MinValue", "0"},
    {"FText::GetEmpty", ""},
    {"FGameplayTag::EmptyTag", ""},
    {"EKeys::Invalid", ""}};

/// A struct of numbers, with its keys in the order of its constructor.
struct NumberStruct {
  std::string_view name;
  std::string_view number_type;
  std::vector<std::string_view> keys;
  /// The last argument where it may be left out, or else 0.
  int last = 0;
  /// Whether one argument gives every part.
  bool spreads = false;
};

const NumberStruct* number_struct_named(std::string_view name) {
  static const std::vector<NumberStruct> all{
      {"FVector", "double", {"x", "y", "z"}, 0, true},    {"FVector2D", "double", {"x", "y"}, 0, true},
      {"FVector4", "double", {"x", "y", "z", "w"}, 1},    {"FRotator", "double", {"pitch", "yaw", "roll"}, 0, true},
      {"FQuat", "double", {"x", "y", "z", "w"}},          {"FColor", "uint8", {"r", "g", "b", "a"}, 255},
      {"FLinearColor", "float", {"r", "g", "b", "a"}, 1}, {"FIntPoint", "int32", {"x", "y"}, 0, true},
      {"FIntVector", "int32", {"x", "y", "z"}, 0, true},  {"FGuid", "uint32", {"a", "b", "c", "d"}}};
  const auto found = std::ranges::find(all, name, &NumberStruct::name);
  return found != all.end() ? &*found : nullptr;
}

std::optional<Value> numbers_from(const NumberStruct& type, Arguments arguments) {
  std::vector<Value> numbers;
  for (const Expression& argument : arguments) numbers.push_back(number_of(argument));
  if (numbers.size() == 1 && type.spreads) numbers.resize(type.keys.size(), Value(numbers[0]));
  if (numbers.size() + 1 == type.keys.size() && type.last != 0) numbers.emplace_back(type.last);
  if (numbers.size() != type.keys.size()) return std::nullopt;
  Value object;
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    const Result<double> real = numbers[i].get<double>();
    if (type.number_type == "double" && real) {
      object[type.keys[i]] = *real;
    } else if (type.number_type == "float" && real && std::abs(*real) < 1e38) {
      object[type.keys[i]] = static_cast<float>(*real);
    } else if (fits(numbers[i], type.number_type)) {
      object[type.keys[i]] = numbers[i];
    } else {
      return std::nullopt;
    }
  }
  return type.name == "FGuid" ? Value(from_value<Guid>(object)->to_string()) : object;
}

std::optional<Value> parts_from(Arguments arguments,
                                std::initializer_list<std::pair<std::string_view, std::string_view>> parts) {
  if (arguments.size() != parts.size()) return std::nullopt;
  Value object;
  for (const auto& [key, type] : parts) {
    const std::optional<Value> part = engine_value_of(type, arguments[object.size()]);
    if (!part) return std::nullopt;
    object[key] = *part;
  }
  return object;
}

std::optional<Value> time_from(std::string_view type, Arguments arguments) {
  using namespace std::chrono;
  constexpr Ticks first = sys_days(year(1) / 1 / 1).time_since_epoch();
  constexpr Ticks last = sys_days(year(10'000) / 1 / 1).time_since_epoch();
  const Result<std::int64_t> ticks = (arguments.size() == 1 ? number_of(arguments[0]) : Value()).get<std::int64_t>();
  if (!ticks || (type == "FDateTime" && (*ticks < 0 || *ticks >= (last - first).count()))) return std::nullopt;
  const Result<Value> text =
      type == "FTimespan" ? to_value(Timespan(Ticks(*ticks))) : to_value(DateTime(first + Ticks(*ticks)));
  return text ? std::optional(*text) : std::nullopt;
}

std::optional<Value> text_from(const Expression& call) {
  std::vector<std::string> parts;
  for (const Expression& argument : call.parts) {
    const std::optional<std::string> part = string_of(argument);
    if (!part) return std::nullopt;
    parts.push_back(*part);
  }
  if (call.text == "NSLOCTEXT" && parts.size() == 3) return Converter<Text>::to({parts[2], parts[0], parts[1]});
  if (parts.size() != 1 || (call.text != "FText::FromString" && call.text != "INVTEXT")) return std::nullopt;
  return Converter<Text>::to({.text = parts[0], .invariant = call.text == "INVTEXT"});
}

std::optional<Value> constructed_from(std::string_view type, Arguments arguments) {
  if (arguments.empty()) return fresh_engine_value(type, false);
  if (arguments.size() == 1 && arguments[0].kind == Expression::Kind::name) {
    if (arguments[0].text == "ForceInitToZero" ||
        (arguments[0].text == "ForceInit" && type != "FQuat" && type != "FVector4")) {
      return fresh_engine_value(type, true);
    }
  }
  if (arguments.size() == 1) {
    if (std::optional<Value> copied = engine_value_of(type, arguments[0])) return copied;
  }
  if (const NumberStruct* numbers = number_struct_named(type)) return numbers_from(*numbers, arguments);
  if (type == "FDateTime" || type == "FTimespan") return time_from(type, arguments);
  if (type == "FTransform") {
    return parts_from(arguments, {{"rotation", "FQuat"}, {"translation", "FVector"}, {"scale3D", "FVector"}});
  }
  if (type != "FMatrix") return std::nullopt;
  return parts_from(arguments,
                    {{"xPlane", "FVector4"}, {"yPlane", "FVector4"}, {"zPlane", "FVector4"}, {"wPlane", "FVector4"}});
}

}  // namespace

std::optional<Value> fresh_engine_value(std::string_view type, bool is_zeroed) {
  const Expression zero{Expression::Kind::number, "0"};
  if (type == "FDateTime" || type == "FTimespan") return time_from(type, {&zero, 1});
  if (type == "FText") return "";
  if (type == "FKey" || type == "FSoftObjectPath") return "None";
  if (type == "FGameplayTag" || type == "FTransform") return Value::object();
  // The constructor of an FVector4 has set its last part in some versions of the engine, and not in others.
  const NumberStruct* numbers = type != "FVector4" ? number_struct_named(type) : nullptr;
  if (numbers == nullptr || (!is_zeroed && type != "FGuid")) return std::nullopt;
  return numbers_from(*numbers, std::vector(numbers->keys.size(), zero));
}

std::optional<Value> engine_value_of(std::string_view type, const Expression& expression) {
  const std::string& name = expression.text;
  const bool is_call = expression.kind == Expression::Kind::call;
  const bool is_name = expression.kind == Expression::Kind::name;
  if (is_call && (name.empty() || name == type || (name == "FPlane" && type == "FVector4"))) {
    return constructed_from(type, expression.parts);
  }
  const std::string scope = concat(type == "FKey" ? "EKeys" : type, "::");
  if ((is_name || (is_call && expression.parts.empty())) && name.starts_with(scope)) {
    for (const auto& [constant, arguments] : engine_constants) {
      if (constant == name) return constructed_from(type, parse_arguments(tokenize(arguments).tokens).parts);
    }
    if (type == "FKey" && is_name) return without_scope(name);
  }
  if (type == "FSoftObjectPath" && is_name && name == "nullptr") return "None";
  if (type == "FText" && is_call) return text_from(expression);
  if (type == "FGameplayTag" && name == "FGameplayTag::RequestGameplayTag" && !expression.parts.empty()) {
    if (const std::optional<std::string> tag = string_of(expression.parts[0]))
      return Value::object({{"tagName", *tag}});
  }
  const std::optional<std::string> text =
      type == "FKey" || type == "FSoftObjectPath" ? string_of(expression) : std::nullopt;
  return text ? std::optional<Value>(text->empty() ? "None" : *text) : std::nullopt;
}

}  // namespace waybill::unreal
