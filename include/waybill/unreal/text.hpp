#pragma once

#include <string>
#include <utility>
#include <vector>

#include <waybill/reflect/hooks.hpp>

namespace waybill::unreal {

/// An FText. It is written with whatever it has besides `text`, and compared by `text` alone.
struct Text {
  /// What is displayed. Of an object keyed by culture: the English text, or else the first.
  std::string text{};
  /// Of `NSLOCTEXT("namespace", "key", "text")`. Of `LOCTABLE("table", "key")` too, which has no text but itself.
  std::string name_space{};
  std::string key{};
  /// Each culture and its text, of an object such as `{"en":"Apply","fr":"Appliquer"}`.
  std::vector<std::pair<std::string, std::string>> cultures{};
  /// Of `INVTEXT("text")`, which is never translated.
  bool invariant = false;

  bool operator==(const Text& other) const noexcept { return text == other.text; }
};

}  // namespace waybill::unreal

template <>
struct WAYBILL_API waybill::Converter<waybill::unreal::Text> {
  using As = std::string;
  static As to(const unreal::Text& text);
  static Result<unreal::Text> from(As text);
  static Result<unreal::Text> from_object(const Value& parts);
};
