#include <waybill/unreal/text.hpp>

#include <algorithm>
#include <array>

#include "core/path.hpp"
#include "model/unreal/struct_text.hpp"
#include "text/text.hpp"

namespace waybill {

using unreal::Text;

namespace {

struct Macro {
  std::string_view opening;
  std::size_t arguments;
  bool has_text;
};

constexpr std::array<Macro, 4> macros{
    {{"NSLOCTEXT(", 3, true}, {"LOCTEXT(", 2, true}, {"INVTEXT(", 1, true}, {"LOCTABLE(", 2, false}}};

const Macro* macro_of(std::string_view text) {
  for (const Macro& macro : macros) {
    if (text.starts_with(macro.opening)) return &macro;
  }
  return nullptr;
}

/// The strings of `"a", "b")`. Empty if the text is anything else.
std::vector<std::string> arguments_in(std::string_view rest, std::size_t count) {
  std::vector<std::string> arguments;
  while (arguments.size() < count) {
    rest = trimmed(rest);
    std::optional<std::string> argument = model::take_quoted(rest);
    rest = trimmed(rest);
    if (!argument || (arguments.size() + 1 == count ? rest != ")" : !rest.starts_with(','))) return {};
    arguments.push_back(std::move(*argument));
    rest.remove_prefix(1);
  }
  return arguments;
}

/// `en`, `pt-BR` or `zh_Hans`.
bool is_culture(std::string_view name) {
  const std::string_view language = name.substr(0, name.find_first_of("-_"));
  return (language.size() == 2 || language.size() == 3) && std::ranges::all_of(language, is_letter);
}

/// How well a culture stands in for the text as a whole.
int rank_of(std::string_view culture) {
  if (!equal_ignoring_case(culture.substr(0, culture.find_first_of("-_")), "en")) return 0;
  return culture.size() == 2 ? 2 : 1;
}

/// An FText as its three parts, which is how asset tools export one.
Result<Text> text_from_parts(const Value& parts) {
  Text text;
  for (const auto [key, value] : parts.members()) {
    std::string* part = nullptr;
    if (equal_ignoring_case(key, "Namespace")) part = &text.name_space;
    if (equal_ignoring_case(key, "Key")) part = &text.key;
    if (equal_ignoring_case(key, "SourceString")) part = &text.text;
    // This is the source string in the exporter's language, which the engine looks up again by the key.
    if (equal_ignoring_case(key, "LocalizedString")) continue;
    if (part == nullptr) {
      return Error(ErrorCode::unknown_key, concat("this object is not a Text: beside SourceString it may have "
                                                  "Namespace and Key, and not ",
                                                  in_quotes(key)));
    }
    Result<std::string> given = value.is_null() ? std::string() : value.get<std::string>();
    if (!given) return within_path(key_step(key), given.error());
    *part = std::move(*given);
  }
  return text;
}

}  // namespace

std::string Converter<Text>::to(const Text& text) {
  using model::quoted_for_unreal;
  const Macro* macro = macro_of(text.text);
  if (macro != nullptr && !macro->has_text && !text.invariant && from(text.text)) return text.text;
  if (!text.key.empty() || !text.name_space.empty()) {
    return concat("NSLOCTEXT(", quoted_for_unreal(text.name_space), ", ", quoted_for_unreal(text.key), ", ",
                  quoted_for_unreal(text.text), ")");
  }
  return macro != nullptr || text.invariant ? concat("INVTEXT(", quoted_for_unreal(text.text), ")") : text.text;
}

Result<Text> Converter<Text>::from(std::string text) {
  const Macro* macro = macro_of(text);
  if (macro == nullptr) return Text{std::move(text)};
  std::vector<std::string> parts = arguments_in(std::string_view(text).substr(macro->opening.size()), macro->arguments);
  if (parts.empty()) {
    return Error(
        ErrorCode::type_mismatch,
        concat(in_quotes(text), " is not a Text: ", macro->opening, ") takes ",
               macro->arguments == 1 ? "1 string" : concat(macro->arguments, " strings"), " in double quotes"));
  }
  if (!macro->has_text) parts.push_back(std::move(text));
  parts.insert(parts.begin(), 3 - parts.size(), std::string());
  return Text{std::move(parts[2]), std::move(parts[0]), std::move(parts[1]), {}, macro->arguments == 1};
}

Result<Text> Converter<Text>::from_object(const Value& parts) {
  for (const auto [key, value] : parts.members()) {
    if (equal_ignoring_case(key, "SourceString")) return text_from_parts(parts);
  }
  Text text;
  for (const auto [culture, value] : parts.members()) {
    if (!is_culture(culture)) {
      return Error(ErrorCode::type_mismatch,
                   concat("this object is not a Text: ", in_quotes(culture), " is not a culture, such as en or pt-BR"));
    }
    Result<std::string> translation = value.get<std::string>();
    if (!translation) return within_path(key_step(culture), translation.error());
    text.cultures.emplace_back(culture, std::move(*translation));
  }
  const auto best = std::ranges::max_element(text.cultures, {}, [](const auto& entry) { return rank_of(entry.first); });
  if (best != text.cultures.end()) text.text = best->second;
  return text;
}

}  // namespace waybill
