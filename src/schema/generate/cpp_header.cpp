// The header as a whole: its enums, then its classes, then names for the other types.
#include <algorithm>

#include "schema/generate/cpp_text.hpp"
#include "schema/generate/generating.hpp"
#include "text/text.hpp"
#include "unreal/engine_types.hpp"

namespace waybill::schema {
namespace {

using Kind = Shape::Kind;

bool is_namespace(std::string_view text) {
  const std::size_t joint = text.find("::");
  const std::string_view first = text.substr(0, joint);
  // Inside such a namespace, the header could not reach the real one.
  if (!is_identifier(first) || may_be_macro(first) || first == "std" || first == "waybill") return false;
  return joint == std::string_view::npos || is_namespace(text.substr(joint + 2));
}

/// Whether Waybill finds the enumerators with no list.
bool is_found_unaided(const Enum& described) {
  return !described.flags && std::ranges::all_of(described.entries, [](const detail::EnumInfo::Entry& entry) {
    return entry.value >= 0 && entry.value <= 255;
  });
}

}  // namespace

Result<std::string> generate_header(Model& model, std::string_view source, std::string_view name_space) {
  if (!name_space.empty() && !is_namespace(name_space)) {
    return Error(ErrorCode::invalid_argument, concat(in_quotes(name_space), " cannot be the name of a namespace"));
  }
  return Generating(model, name_space).header(source);
}

Generating::Generating(Model& model, std::string_view name_space) : model_(&model), name_space_(name_space) {
  for (const bool named : {true, false}) {
    for (const Class& owner : model.classes) {
      if (owner.named == named) class_names_.emplace(&owner, type_names_.take(type_identifier(owner.name)));
    }
  }
  for (const Enum& described : model.enums) {
    EnumNames names{type_names_.take(type_identifier(described.name))};
    Names taken;
    for (const detail::EnumInfo::Entry& entry : described.entries) {
      // An open enum was C++ before, and only its own names would let it keep its unnamed values.
      const bool stays = !described.closed && is_identifier(entry.name);
      names.enumerators.push_back(taken.take(stays ? entry.name : member_identifier(entry.name, "value")));
      names.converted = names.converted || names.enumerators.back() != entry.name;
    }
    names.converted = names.converted || described.entries.size() > most_listed;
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

std::string Generating::converter_text(const Enum& described) {
  const EnumNames& names = enum_names_.at(&described);
  if (!names.converted) return "";
  includes_.insert({"string", "string_view", "utility"});
  std::string rows;
  for (std::size_t i = 0; i < names.enumerators.size(); ++i) {
    rows += concat("      {Enum::", names.enumerators[i], ", ", string_literal(described.entries[i].name), "},\n");
  }
  return concat("template <>\nstruct waybill::Converter<", name_space_.empty() ? "" : "::", name_space_,
                "::", names.name,
                "> {\n  using As = std::string;\n  using Enum = ", name_space_.empty() ? "" : "::", name_space_,
                "::", names.name, ";\n  static constexpr std::pair<Enum, std::string_view> names[] = {\n", rows, R"(  };
  static As to(Enum value) {
    for (const auto& [enumerator, name] : names) {
      if (enumerator == value) return As(name);
    }
    return std::to_string(static_cast<long long>(value));
  }
  static As plain(std::string_view name) {
    As letters;
    for (const char c : name.substr(name.rfind(':') + 1)) {
      if (c != ' ' && c != '_' && c != '-') letters += c >= 'A' && c <= 'Z' ? static_cast<char>(c + 32) : c;
    }
    return letters;
  }
  static Result<Enum> from(const As& text) {
    Enum found{};
    int matches = 0;
    for (const auto& [enumerator, name] : names) {
      if (name == text) return enumerator;
    }
    for (const auto& [enumerator, name] : names) {
      if (plain(name) == plain(text) && ++matches == 1) found = enumerator;
    }
    if (matches == 1) return found;
    return Error(ErrorCode::unknown_enumerator, '"' + text + "\" is not a )",
                names.name, "\");\n  }\n};\n\n");
}

std::string Generating::aliases_text() {
  scope_ = {};
  std::string text;
  const auto add = [&](const Shape& shape, std::string_view name) {
    const Shape& inner = shape.kind == Kind::optional ? *shape.parts[0] : shape;
    if (inner.kind == Kind::record || inner.kind == Kind::enumeration || inner.kind == Kind::pointer) return;
    const std::string comment = shape.node != nullptr ? doc_comment(text_of((*shape.node)["description"]), "") : "";
    text += concat(comment, "using ", type_names_.take(type_identifier(name)), " = ", type_text(shape), ";\n");
  };
  for (const Shape& shape : model_->shapes) {
    if (!shape.name.empty() && unreal::engine_type_in(*shape.node) == nullptr) add(shape, shape.name);
  }
  const Shape* root = model_->root;
  if (root != nullptr && root->name.empty()) add(*root, root->kind == Kind::variant ? "Message" : "Root");
  return text.empty() ? text : text + "\n";
}

std::string Generating::in_namespace(const std::string& text) const {
  if (name_space_.empty() || text.empty()) return text;
  return concat("namespace ", name_space_, " {\n\n", text, "}  // namespace ", name_space_, "\n\n");
}

Result<std::string> Generating::header(std::string_view source) {
  std::string enums;
  std::string converters;
  for (const Enum& described : model_->enums) {
    enums += enum_text(described);
    converters += converter_text(described);
  }
  std::string classes;
  for (const Class* owner : in_order_of_use(*model_)) {
    if (owner->members.size() > most_listed) {
      return model_->document->fault(
          *owner->node,
          concat(owner->name, " has ", owner->members.size(), " properties, and a compiled class can list ",
                 most_listed, "; move some into a base, or make it a map with additionalProperties"),
          ErrorCode::limit);
    }
    classes += class_text(*owner);
  }
  classes += aliases_text();
  if (!forward_declarations_.empty()) classes.insert(0, forward_declarations_ + "\n");

  std::string text = concat("// Written by `waybill schema cpp` from ", string_literal(source), ".\n#pragma once\n\n");
  for (const std::string_view header : includes_) text += concat("#include <", header, ">\n");
  text += concat(includes_.empty() ? "" : "\n", "#include <waybill/json.hpp>\n",
                 uses_unreal_types_ ? "#include <waybill/unreal.hpp>\n\n" : "\n");
  // A converter is at global scope, and must come before the classes that use it.
  text += converters.empty() ? in_namespace(enums + classes) : in_namespace(enums) + converters + in_namespace(classes);
  text.pop_back();
  return text;
}

}  // namespace waybill::schema
