// Enums, and the converters of those that JSON does not spell as C++ does.
#include <algorithm>

#include "schema/generate/cpp_text.hpp"
#include "schema/generate/generating.hpp"
#include "text/text.hpp"

namespace waybill::schema {
namespace {

// The functions of a converter by names.
constexpr std::string_view to_name = R"(  static As to(Enum value) {
    for (const auto& [enumerator, name] : names) {
      if (enumerator == value) return As(name);
    }
    return std::to_string(static_cast<long long>(value));
  }
)";
constexpr std::string_view plain_name = R"(  static As plain(std::string_view name) {
    As letters;
    for (const char c : name.substr(name.rfind(':') + 1)) {
      if (c != ' ' && c != '_' && c != '-') letters += c >= 'A' && c <= 'Z' ? static_cast<char>(c + 32) : c;
    }
    return letters;
  }
)";
constexpr std::string_view from_exact_name = R"(  static Result<Enum> from(const As& text) {
    for (const auto& [enumerator, name] : names) {
      if (name == text) return enumerator;
    }
)";
constexpr std::string_view from_plain_name = R"(    Enum found{};
    int matches = 0;
    const bool has_sign = text.starts_with('-') || text.ends_with('-');
    for (const auto& [enumerator, name] : names) {
      if (!has_sign && plain(name) == plain(text) && ++matches == 1) found = enumerator;
    }
    if (matches == 1) return found;
)";

/// Whether Waybill finds the enumerators with no list.
bool is_found_unaided(const Enum& described) {
  return !described.flags && std::ranges::all_of(described.entries, [](const detail::EnumInfo::Entry& entry) {
    return entry.value >= 0 && entry.value <= 255;
  });
}

}  // namespace

void Generating::name_enums() {
  for (const Enum& described : model_->enums) {
    EnumNames names{type_names_.take(type_identifier(described.name))};
    Names taken;
    for (const detail::EnumInfo::Entry& entry : described.entries) {
      // An open enum was C++ before, and only its own names would let it keep its unnamed values.
      const bool stays = !described.closed && is_identifier(entry.name);
      names.enumerators.push_back(taken.take(stays ? entry.name : member_identifier(entry.name, "value")));
      names.converted = names.converted || names.enumerators.back() != entry.name;
    }
    names.converted =
        names.converted || described.entries.size() > most_listed || described.numbered || described.exact;
    enum_names_.emplace(&described, std::move(names));
  }
}

std::string Generating::enum_text(const Enum& described) {
  const EnumNames& names = enum_names_.at(&described);
  std::vector<std::string> enumerators = names.enumerators;
  std::int64_t next = 0;
  for (std::size_t i = 0; i < enumerators.size(); ++i) {
    const std::int64_t value = described.entries[i].value;
    const bool is_large = value < 0 && !detail::is_signed(detail::form_of(*described.number));
    if (is_large) enumerators[i] += concat(" = ", static_cast<std::uint64_t>(value), "U");
    if (!is_large && value != next) enumerators[i] += concat(" = ", value);
    next = static_cast<std::int64_t>(static_cast<std::uint64_t>(value) + 1);
  }
  const bool is_int = described.number == &type_of<std::int32_t>();
  const std::string opening =
      concat("enum class ", names.name, is_int ? "" : " : " + type_text({.type = described.number}), " { ");
  std::string text =
      doc_comment(text_of((*described.node)["description"]), "") + wrapped(opening, enumerators, " };\n");
  if (!names.converted && !enumerators.empty() && !is_found_unaided(described)) {
    text += wrapped(concat(described.flags ? "WAYBILL_FLAGS(" : "WAYBILL_ENUM(", names.name, ", "), names.enumerators,
                    ");\n");
  }
  return text + "\n";
}

std::string Generating::converter_opening(const Enum& described, std::string_view as) {
  const std::string whole_name =
      concat(name_space_.empty() ? "" : "::", name_space_, "::", enum_names_.at(&described).name);
  includes_.insert("string");
  return concat("template <>\nstruct waybill::Converter<", whole_name, "> {\n  using As = ", as,
                ";\n  using Enum = ", whole_name, ";\n");
}

std::string Generating::number_converter_text(const Enum& described) {
  const EnumNames& names = enum_names_.at(&described);
  std::vector<std::string> enumerators;
  for (const std::string& enumerator : names.enumerators) enumerators.push_back("Enum::" + enumerator);
  return concat(converter_opening(described, type_text({.type = described.number})),
                R"(  static As to(Enum value) { return static_cast<As>(value); }
  static Result<Enum> from(As number) {
)",
                wrapped("    for (const Enum value : {", enumerators, "}) {\n"),
                R"(      if (to(value) == number) return value;
    }
    return Error(ErrorCode::unknown_enumerator, std::to_string(number) + " is not a )",
                names.name, "\");\n  }\n};\n\n");
}

std::string Generating::converter_text(const Enum& described) {
  if (described.numbered) return number_converter_text(described);
  const EnumNames& names = enum_names_.at(&described);
  if (!names.converted) return "";
  includes_.insert({"string", "string_view", "utility"});
  std::string rows;
  for (std::size_t i = 0; i < names.enumerators.size(); ++i) {
    rows += concat("      {Enum::", names.enumerators[i], ", ", string_literal(described.entries[i].name), "},\n");
  }
  return concat(converter_opening(described, "std::string"),
                "  static constexpr std::pair<Enum, std::string_view> names[] = {\n", rows, "  };\n", to_name,
                described.exact ? "" : plain_name, from_exact_name, described.exact ? "" : from_plain_name,
                R"(    return Error(ErrorCode::unknown_enumerator, '"' + text + "\" is not a )", names.name,
                "\");\n  }\n};\n\n");
}

}  // namespace waybill::schema
