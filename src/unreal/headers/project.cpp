#include "unreal/headers/project.hpp"

#include <algorithm>
#include <array>

#include "text/names.hpp"
#include "text/text.hpp"
#include "text/utf8.hpp"

namespace waybill::unreal {
namespace {

using Meaning = PropertyType::Kind;

constexpr std::size_t most_bases = 100;

bool is_among(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::ranges::find(names, name) != names.end();
}

std::string in_lower_case(std::string_view name) {
  std::string lower(name);
  std::ranges::transform(lower, lower.begin(), to_lower);
  return lower;
}

bool is_integer_type(std::string_view name) {
  return is_among(name, {"int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64"});
}

/// The type of <waybill/unreal.hpp> that has the same JSON, by its name in Unreal.
std::string_view with_same_json(std::string_view name) {
  if (name.starts_with("FVector_NetQuantize") || is_among(name, {"FVector3f", "FVector3d"})) return "FVector";
  if (is_among(name, {"FVector2f", "FVector2d", "FDeprecateSlateVector2D"})) return "FVector2D";
  if (is_among(name, {"FVector4f", "FVector4d", "FPlane", "FPlane4f"})) return "FVector4";
  if (is_among(name, {"FRotator3f", "FRotator3d"})) return "FRotator";
  if (is_among(name, {"FQuat4f", "FQuat4d"})) return "FQuat";
  if (is_among(name, {"FTransform3f", "FTransform3d"})) return "FTransform";
  if (is_among(name, {"FMatrix44f", "FMatrix44d"})) return "FMatrix";
  if (is_among(name, {"FInt32Point", "FIntVector2", "FInt32Vector2"})) return "FIntPoint";
  if (is_among(name, {"FInt32Vector", "FIntVector3"})) return "FIntVector";
  if (is_among(name, {"FSoftClassPath", "FStringAssetReference", "FStringClassReference"})) return "FSoftObjectPath";
  return name;
}

PropertyType left_out(std::string_view cause) { return {.remark = concat("is left out, since ", cause)}; }

}  // namespace

std::string_view engine_name_of(const Record& record) {
  std::string_view name = record.name;
  if (name.size() > 1 && is_among(name.substr(0, 1), {"F", "U", "A"})) name.remove_prefix(1);
  if (name.starts_with("DEPRECATED_") && name.size() > 11) name.remove_prefix(11);
  return name;
}

std::string_view key_of(const Property& property) {
  const std::string_view declared = property.value_of("waybillkey");
  if (!declared.empty() && is_utf8(declared)) return declared;
  std::string_view name = property.name;
  if (name.ends_with("_DEPRECATED") && name.size() > 11) name.remove_suffix(11);
  return name;
}

bool fits(const Value& number, std::string_view integer_type) {
  if (!number.is_integer() || !is_integer_type(integer_type)) return false;
  const bool is_unsigned = integer_type.starts_with('u');
  if (integer_type.ends_with("64")) {
    return is_unsigned ? number.get<std::uint64_t>().has_value() : number.get<std::int64_t>().has_value();
  }
  int bits = integer_type.ends_with("32") ? 32 : 16;
  if (integer_type.ends_with('8')) bits = 8;
  const std::int64_t count = std::int64_t{1} << bits;
  const std::int64_t value = number.get<std::int64_t>().value_or(count);
  return is_unsigned ? value >= 0 && value < count : value >= -count / 2 && value < count / 2;
}

Project::Project(Declarations& declarations) : declarations_(&declarations) {
  const auto add = [&](const auto& declaration, auto& by_name, auto& list) {
    const auto [first, added] = by_name.try_emplace(declaration.name, &declaration);
    if (added) return list.push_back(&declaration);
    declarations.warnings.add(declaration.file, declaration.line,
                              concat("this ", declaration.name, " is left out, since ", first->second->file, ":",
                                     first->second->line, " declares one too"));
  };
  for (const Record& record : declarations.records) add(record, records_, own_records_);
  for (const Enumeration& one : declarations.enumerations) add(one, enumerations_, own_enumerations_);
  scan_header(engine_structs(), "", declarations);
  for (const Record& record : declarations.records) records_.try_emplace(record.name, &record);
  for (const auto& [name, record] : records_) {
    // A deprecated property gives way to one that has taken its name.
    for (const bool deprecated : {false, true}) {
      for (const Property& property : record->properties) {
        if (property.name.ends_with("_DEPRECATED") != deprecated) continue;
        properties_.try_emplace({record, in_lower_case(key_of(property))}, &property);
        properties_.try_emplace({record, in_lower_case(property.name)}, &property);
      }
    }
  }
  add_names();
  link_bases(declarations);
}

// A class's name travels, so it has the first choice. Whatever finds its name taken keeps its prefix.
void Project::add_names() {
  std::set<std::string, std::less<>> taken;
  const auto give = [&](const Declaration& declaration, std::string_view engine_name) {
    if (names_.contains(&declaration)) return;
    const std::string_view stated = declaration.value_of("waybillname");
    std::string name(stated.empty() || !is_utf8(stated) ? engine_name : stated);
    if (taken.contains(name)) name = declaration.name;
    while (!taken.insert(name).second) name += '_';
    names_.emplace(&declaration, std::move(name));
  };
  for (const Record* record : own_records_) {
    if (record->is_object) give(*record, engine_name_of(*record));
  }
  for (const Record* record : own_records_) give(*record, engine_name_of(*record));
  for (const Enumeration* enumeration : own_enumerations_) give(*enumeration, enumeration->name);
  for (const auto& [name, record] : records_) give(*record, engine_name_of(*record));
}

void Project::link_bases(Declarations& declarations) {
  const auto declared_base = [&](const Record& record) {
    const auto found = records_.find(record.base);
    return found != records_.end() && found->second->is_object == record.is_object ? found->second : nullptr;
  };
  for (const Record* record : own_records_) {
    std::size_t count = 0;
    for (const Record* above = record; above != nullptr && count <= most_bases; above = declared_base(*above)) ++count;
    if (count > most_bases) {
      declarations.warnings.add(record->file, record->line,
                                concat(record->name,
                                       " is read without its base, since its bases form a cycle or number "
                                       "over ",
                                       most_bases));
    } else if (count > 1) {
      with_descendants_.insert(bases_[record] = declared_base(*record));
    }
  }
}

const Record* Project::base_of(const Record& record) const {
  const auto found = bases_.find(&record);
  return found != bases_.end() ? found->second : nullptr;
}

Project::Member Project::find(const Record& record, std::string_view name) const {
  Member topmost;
  for (const Record* owner = &record; owner != nullptr; owner = base_of(*owner)) {
    const auto found = properties_.find({owner, in_lower_case(name)});
    if (found != properties_.end()) topmost = {owner, found->second};
  }
  return topmost;
}

std::optional<std::int64_t> Project::enumerator(std::string_view qualified_name) const {
  const auto found = enumerations_.find(qualified_name.substr(0, qualified_name.find("::")));
  if (found == enumerations_.end()) return std::nullopt;
  const Result<std::int64_t> value = found->second->values.get<std::int64_t>(without_scope(qualified_name));
  return value ? std::optional(*value) : std::nullopt;
}

PropertyType Project::type_of(const Record& owner, const Property& property) const {
  PropertyType type = resolve(property.type, owner, property);
  if (property.is_bit_field && type.kind == Meaning::integer) type = {Meaning::boolean, "bool"};
  if (!property.length || type.kind == Meaning::none) return type;
  const Value length = number_of(*property.length, [&](std::string_view name) { return enumerator(name); });
  PropertyType array{.kind = Meaning::list, .length = length.get<std::uint32_t>().value_or(0), .remark = type.remark};
  array.parts.push_back(std::move(type));
  return array;
}

PropertyType Project::resolve(const TypeName& type, const Record& owner, const Property& property) const {
  const std::string_view name = type.name;
  if (type.is_pointer) return resolve_pointer(name, owner, property);
  if (!type.arguments.empty()) return resolve_template(type, owner, property);
  if (name == "bool") return {Meaning::boolean, name};
  if (is_integer_type(name)) {
    const auto flags = enumerations_.find(without_scope(property.value_of("bitmaskenum")));
    if (flags != enumerations_.end() && flags->second->has("waybillflags")) return resolve_enumeration(flags->first);
    return {Meaning::integer, name};
  }
  if (name == "float" || name == "double") return {Meaning::real, name};
  if (is_among(name, {"FString", "FName", "FUtf8String", "FAnsiString"})) return {Meaning::string, name};
  if (const EngineType* engine = engine_type_named(with_same_json(name))) return {Meaning::engine, engine->name};
  if (const auto found = records_.find(name); found != records_.end()) return {Meaning::record, name, found->second};
  if (declarations_->delegates.contains(without_scope(name)) || property.has("blueprintassignable") ||
      name.ends_with("Delegate") || name.ends_with("Signature")) {
    return left_out(concat(name, " is a delegate"));
  }
  if (enumerations_.contains(name.substr(0, name.find("::"))) ||
      (name.size() > 1 && name[0] == 'E' && is_upper(name[1]))) {
    return resolve_enumeration(name);
  }
  return {.kind = Meaning::any,
          .name = name,
          .remark = concat("passes through as any JSON, since these headers do not declare ", name)};
}

PropertyType Project::resolve_template(const TypeName& type, const Record& owner, const Property& property) const {
  const std::string_view name = type.name;
  const TypeName& first = type.arguments[0];
  if (name == "TEnumAsByte") return resolve_enumeration(first.name);
  if (name == "TObjectPtr") return resolve_pointer(first.name, owner, property);
  if (name == "TSubclassOf") return resolve_pointer("UClass", owner, property);
  if (name == "TOptional") return resolve(first, owner, property);
  if (is_among(name, {"TSoftObjectPtr", "TSoftClassPtr", "TWeakObjectPtr", "TLazyObjectPtr", "TScriptInterface",
                      "TAssetPtr", "TAssetSubclassOf", "TFieldPath"})) {
    return {Meaning::engine, "FSoftObjectPath"};
  }
  const bool is_map = name == "TMap" && type.arguments.size() > 1;
  if (!is_map && name != "TArray" && name != "TSet") {
    return {.kind = Meaning::any,
            .name = name,
            .remark = concat("passes through as any JSON, since ", name, " is not known")};
  }
  PropertyType container{is_map ? Meaning::map : Meaning::list, name};
  if (is_map) container.parts.push_back(resolve(first, owner, property));
  const PropertyType& element = container.parts.emplace_back(resolve(type.arguments[is_map ? 1 : 0], owner, property));
  if (element.kind == Meaning::none) return element;
  container.remark = element.remark;
  return container;
}

// The plugin writes whole whatever an object points to. Inside a struct, only an instanced object is written so.
PropertyType Project::resolve_pointer(std::string_view name, const Record& owner, const Property& property) const {
  const auto found = records_.find(name);
  const Record* target = found != records_.end() && found->second->is_object ? found->second : nullptr;
  if (!name.starts_with('U') && !name.starts_with('A') && target == nullptr) {
    return left_out(concat(name, "* does not point to an object"));
  }
  bool is_whole = owner.is_object || property.has("instanced");
  for (const Record* above = target; above != nullptr; above = base_of(*above)) {
    is_whole = is_whole || above->has("defaulttoinstanced");
  }
  if (!is_whole) return {Meaning::engine, "FSoftObjectPath"};
  if (target != nullptr) return {Meaning::pointer, name, target};
  if (name == "UObject" || name == "UClass") return {Meaning::any, name};
  return {.kind = Meaning::any,
          .name = name,
          .remark = concat("passes through as any JSON, since these headers do not declare ", name)};
}

PropertyType Project::resolve_enumeration(std::string_view name) const {
  name = name.substr(0, name.find("::"));
  const auto found = enumerations_.find(name);
  if (found != enumerations_.end()) return {Meaning::enumeration, name, nullptr, found->second};
  return {.kind = Meaning::unknown_enumeration,
          .name = name,
          .remark = concat("takes any name or number, since these headers do not declare ", name)};
}

}  // namespace waybill::unreal
