// The header as a whole: its enums, then its structs, then its classes. What Unreal's types cannot say of the schema
// goes into metadata whose names start with Waybill, where the scanner of headers finds it again.
#include <algorithm>

#include <waybill/schema/unreal.hpp>

#include "schema/generate/cpp_text.hpp"
#include "schema/generate/for_unreal/spelling.hpp"
#include "schema/load/loading.hpp"
#include "text/names.hpp"
#include "text/text.hpp"

namespace waybill {
namespace schema {
namespace {

/// Unreal Header Tool makes it a tooltip.
std::string tooltip_for(const Value& node, std::string_view indent) {
  const std::string lines = doc_comment(text_of(node["description"]), "");
  if (lines.empty()) return {};
  const bool is_short = std::ranges::count(lines, '\n') == 1;
  std::string comment = concat(indent, is_short ? "/**" : "/**\n");
  for (std::string_view rest = lines; !rest.empty(); rest.remove_prefix(rest.find('\n') + 1)) {
    comment += is_short ? " " : concat(indent, " * ");
    for (const char c : rest.substr(4, rest.find('\n') - 4)) {
      if ((c == '/' && comment.back() == '*') || (c == '*' && comment.back() == '/') ||
          (c == '?' && comment.back() == '?'))
        comment += ' ';
      comment += c;
    }
    if (!is_short) comment += '\n';
  }
  return concat(comment, is_short ? "" : indent, " */\n");
}

class Metadata {
 public:
  void add(std::string_view name) { text_ += concat(text_.empty() ? "" : ", ", name); }
  void add(std::string_view name, std::string_view value) {
    add(concat(name, " = ", wide_literal(value).value_or("\"\"")));
  }
  [[nodiscard]] std::string text() const { return text_.empty() ? text_ : concat(", meta = (", text_, ")"); }

 private:
  std::string text_;
};

class UnrealHeader {
 public:
  UnrealHeader(const Model& model, const UnrealHeaderOptions& options, const UnrealPlan& plan, Refusals& refusals)
      : model_(&model), options_(&options), plan_(&plan), refusals_(&refusals) {}

  std::string text(std::string_view source) {
    std::string body;
    for (const Class* owner : plan_->objects) {
      if (plan_->instanced.contains(owner)) body += concat("class ", plan_->object_names.at(owner), ";\n");
    }
    if (!body.empty()) body.insert(0, "\n");
    for (const Enum& described : model_->enums) body += enum_text(described, plan_->enums.at(&described));
    for (const Class* owner : plan_->structs) body += class_text(*owner, false);
    for (const Class* owner : plan_->objects) body += class_text(*owner, true);

    std::string text = concat("// Written by `waybill schema unreal` from ", string_literal(source),
                              ".\n\n#pragma once\n\n#include \"CoreMinimal.h\"\n");
    if (!plan_->objects.empty()) includes_.insert("UObject/Object.h");
    for (const std::string_view header : includes_) text += concat("#include \"", header, "\"\n");
    return concat(text, "#include \"", options_->file, ".generated.h\"\n", body);
  }

 private:
  static std::string enum_text(const Enum& described, const UnrealEnum& planned) {
    if (planned.name.empty()) return "";
    const bool is_mask = planned.form == UnrealEnum::Form::bit_mask;
    const bool is_byte = std::ranges::all_of(planned.entries, [](const auto& entry) { return entry.value < 255; });
    constexpr std::string_view for_mask =
        "meta = (Bitflags, UseEnumValuesAsMaskValuesInEditor = \"true\", WaybillFlags)";
    std::string text = concat("\n", tooltip_for(*described.node, ""), "UENUM(", is_mask ? for_mask : "BlueprintType",
                              ")\nenum class ", planned.name, is_byte ? " : uint8\n{\n" : " : int32\n{\n");
    std::int64_t next = 0;
    for (const auto& entry : planned.entries) {
      const bool is_added = &entry == planned.entries.data() && planned.entries.size() > described.entries.size();
      text += concat("\t", entry.name, entry.value != next ? concat(" = ", entry.value) : "",
                     is_added ? " UMETA(Hidden),\n" : ",\n");
      next = entry.value + 1;
    }
    return text + "};\n";
  }

  /// Empty where the scanner would take the same for granted.
  [[nodiscard]] std::string_view envelope_of(const Class& owner) const {
    const Class* top = &owner;
    while (top->base != nullptr) top = top->base;
    const bool in_hierarchy = owner.base != nullptr || owner.has_descendants;
    const Value& stated = (*owner.node)["x-envelope"];
    if (stated == "never" || (!owner.polymorphic && stated != "always" && !plan_->enveloped.contains(&owner))) {
      return in_hierarchy ? "never" : "";
    }
    if (top->is_bare && stated != "always") return "descendants";
    return in_hierarchy ? "" : "always";
  }

  std::string class_text(const Class& owner, bool is_object) {
    const auto& names = is_object ? plan_->object_names : plan_->struct_names;
    const std::string& name = names.at(&owner);
    report_class(owner);
    Metadata metadata;
    const bool has_its_name = owner.named && (is_object || !plan_->object_names.contains(&owner));
    if (has_its_name && name.substr(1) != owner.name) metadata.add("WaybillName", owner.name);
    if (is_object && !envelope_of(owner).empty()) metadata.add("WaybillEnvelope", envelope_of(owner));

    std::string properties;
    std::vector<std::string> statements;
    std::set<std::string> taken = inherited_names(owner);
    for (const Member& member : owner.members) {
      const Result<void> added = member.inherited
                                     ? add_override(owner, member, statements)
                                     : add_property(member, name, is_object, taken, properties, statements);
      if (!added) refusals_->add(*member.node, added.error().reason());
    }

    std::string api = options_->module_name;
    std::ranges::transform(api, api.begin(), to_upper);
    std::string base = is_object ? " : public UObject" : "";
    if (owner.base != nullptr) base = " : public " + names.at(owner.base);
    std::string text = concat("\n", tooltip_for(*owner.node, ""),
                              is_object ? "UCLASS(BlueprintType, Blueprintable" : "USTRUCT(BlueprintType",
                              is_object && plan_->instanced.contains(&owner) ? ", EditInlineNew" : "", metadata.text(),
                              is_object ? ")\nclass " : ")\nstruct ", api, api.empty() ? "" : "_API ", name, base,
                              "\n{\n\tGENERATED_BODY()\n");
    std::string members;
    if (!statements.empty()) {
      members = concat("\n\t", name, "()\n\t{\n");
      for (const std::string& statement : statements) members += concat("\t\t", statement, "\n");
      members += "\t}\n";
    }
    members += properties;
    return concat(text, is_object && !members.empty() ? "\npublic:" : "", members, "};\n");
  }

  void report_class(const Class& owner) {
    if (!owner.tag.empty()) {
      refusals_->add(*owner.node, concat(owner.name, " is known by its key ", in_quotes(owner.tag),
                                         ", and the plugin knows a class only by its envelope"));
    }
    if (count_of((*owner.node)["x-version"]) != 0) {
      model_->document->warn((*owner.node)["x-version"],
                             "Unreal writes no $version, so its messages count as of the first");
    }
    report_rules(owner.rules);
  }

  void report_rules(const std::vector<Rule>& rules) {
    for (const Rule& rule : rules) {
      const bool is_kept = rule.keyword->name == "format" || (*rule.argument)["pattern"] == integer_pattern;
      if (is_kept) continue;
      model_->document->warn(*rule.argument,
                             concat("the keyword ", in_quotes(rule.keyword->name), " is not enforced by Unreal"));
    }
  }

  void report_shape(const Shape& shape) {
    if (!reported_.insert(&shape).second) return;
    report_rules(shape.rules);
    for (const Shape* part : shape.parts) report_shape(*part);
  }

  static std::string without_case(std::string name) {
    std::ranges::transform(name, name.begin(), to_lower);
    return name;
  }

  [[nodiscard]] std::set<std::string> inherited_names(const Class& owner) const {
    std::set<std::string> names;
    for (const Class* above = owner.base; above != nullptr; above = above->base) {
      for (const Member& member : above->members)
        names.insert(without_case(property_name_of(member, *plan_).value_or("")));
    }
    return names;
  }

  Result<void> add_override(const Class& owner, const Member& member, std::vector<std::string>& statements) {
    const Member* original = declared_member(owner, member.key);
    if (original == nullptr) return Error("in Unreal, a class cannot give its base's property another key");
    report_rules(member.rules);
    const std::optional<std::string> name = property_name_of(*original, *plan_);
    // What is wrong with the base's property has been said there.
    if (member.fallback == nullptr || !name || !unreal_type_of(value_shape_of(*original), *original->node, *plan_))
      return {};
    return add_assignments(*name, value_shape_of(*original), *member.fallback, *plan_, statements);
  }

  Result<void> add_property(const Member& member, std::string_view owner, bool in_object, std::set<std::string>& taken,
                            std::string& text, std::vector<std::string>& statements) {
    const std::optional<std::string> name = property_name_of(member, *plan_);
    if (!name) {
      return Error(concat("a property's name is its key, and none can be called ", in_quotes(member.key),
                          "; give it another with x-unreal-key"));
    }
    if (!taken.insert(without_case(*name)).second) {
      return Error(concat("Unreal ignores case, so another property is called ", *name,
                          " already; give this one another "
                          "name with x-unreal-key"));
    }
    const Shape& shape = value_shape_of(member);
    const Result<UnrealType> type = unreal_type_of(shape, *member.node, *plan_);
    if (!type) return type.error();
    const Result<UnrealDefault> initial = unreal_default_of(*name, shape, member.fallback, *plan_);
    if (!initial) return initial.error();
    report_shape(shape);
    if (in_object && type->text == "TArray<FDateTime>") {
      model_->document->warn(*member.node,
                             "the plugin writes an object's TArray<FDateTime> as one string; put it in a struct");
    }
    if (type->text.find("FGameplayTag") != std::string::npos) includes_.insert("GameplayTagContainer.h");
    if (type->text == "FKey" || type->text.ends_with("FKey>")) includes_.insert("InputCoreTypes.h");
    if (type->text.find("FSoftObjectPath") != std::string::npos) includes_.insert("UObject/SoftObjectPath.h");

    statements.insert(statements.end(), initial->statements.begin(), initial->statements.end());
    text += concat("\n", tooltip_for(*member.node, "\t"), "\tUPROPERTY(EditAnywhere, BlueprintReadWrite, ",
                   type->has_pointer ? "Instanced, " : "", "Category = \"", owner.substr(1), "\"",
                   metadata_of(member, *name, *type).text(), ")\n\t", type->text, " ", *name,
                   initial->initialiser.empty() ? "" : " = ", initial->initialiser, ";\n");
    return {};
  }

  [[nodiscard]] Metadata metadata_of(const Member& member, std::string_view name, const UnrealType& type) const {
    Metadata metadata;
    if (type.bit_mask != nullptr) {
      const std::string_view enum_name = type.bit_mask->name;
      metadata.add("Bitmask");
      metadata.add("BitmaskEnum", options_->module_name.empty()
                                      ? std::string(enum_name)
                                      : concat("/Script/", options_->module_name, ".", enum_name));
    }
    if (name != member.key) metadata.add("WaybillKey", member.key);
    if (!type.format.empty()) metadata.add("WaybillFormat", type.format);
    if (member.required) metadata.add("WaybillRequired");
    if (member.omitted && !member.required && member.fallback == nullptr) metadata.add("WaybillOptional");
    return metadata;
  }

  const Model* model_;
  const UnrealHeaderOptions* options_;
  const UnrealPlan* plan_;
  Refusals* refusals_;
  std::set<std::string_view> includes_;
  std::set<const Shape*> reported_;
};

Result<void> check_names(const UnrealHeaderOptions& header) {
  const auto is_plain = [](char c) { return is_letter(c) || is_digit(c) || c == '_'; };
  if (header.file.empty() || !std::ranges::all_of(header.file, [&](char c) { return is_plain(c) || c == '-'; })) {
    return Error(
        ErrorCode::invalid_argument,
        concat(in_quotes(header.file), " cannot be the name of a header in Unreal; use letters, digits and _"));
  }
  if (!std::ranges::all_of(header.module_name, is_plain) ||
      (!header.module_name.empty() && !is_letter(header.module_name[0]))) {
    return Error(ErrorCode::invalid_argument, concat(in_quotes(header.module_name), " cannot be the name of a module"));
  }
  return {};
}

}  // namespace
}  // namespace schema

Result<std::string> unreal_header_for(const SchemaText& schema, const UnrealHeaderOptions& header,
                                      const SchemaOptions& options) {
  using schema::Class;
  if (const Result<void> valid = schema::check_names(header); !valid) return valid.error();
  Registry registry;
  std::vector<Error> repeated_below;
  SchemaOptions apart = options;
  apart.registry = &registry;
  apart.warnings = &repeated_below;
  schema::Model model;
  if (const Result<void> loaded = schema::load({schema.text, schema.source}, apart, model); !loaded)
    return loaded.error();
  if (model.classes.empty() && model.enums.empty()) {
    return Error(ErrorCode::schema, "this defines no class; if it is a sample, give it to waybill schema infer first",
                 {schema.source});
  }
  std::vector<const Class*> messages;
  for (const std::string& name : header.messages) {
    const Result<const Type*> type = registry.find(name);
    if (!type) return type.error();
    messages.push_back(&*std::ranges::find(model.classes, *type, [](const Class& owner) { return &owner.type(); }));
  }

  schema::Refusals refusals(*model.document);
  const schema::UnrealPlan plan = schema::plan_for_unreal(model, messages, refusals);
  const std::string_view file = std::string_view(schema.source).substr(schema.source.find_last_of("/\\") + 1);
  std::string text = schema::UnrealHeader(model, header, plan, refusals).text(file);
  const std::vector<Error>& errors = refusals.errors();
  const Result<void> reported = schema::report(
      errors.empty() ? model.document->warnings() : std::vector(errors.begin() + 1, errors.end()), options);
  if (!errors.empty()) return errors.front();
  return reported ? Result<std::string>(std::move(text)) : reported.error();
}

}  // namespace waybill
