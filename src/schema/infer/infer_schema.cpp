// Writes what was seen in samples as a schema.
#include <limits>
#include <unordered_set>

#include "schema/infer/inferring.hpp"
#include "schema/keywords.hpp"
#include "schema/naming.hpp"
#include "text/names.hpp"

namespace waybill::schema {
namespace {

/// Arrays and maps that are nested deeper are left untyped.
constexpr std::size_t deepest_containers = 16;

/// False if no type holds them all without loss.
bool add_scalars(unsigned found, Value& forms) {
  const auto has = [found](unsigned wanted) { return (found & wanted) != 0; };
  const bool is_real = has(Seen::real) || (has(Seen::integer) && has(Seen::non_finite) && !has(Seen::text));
  if (has(Seen::untyped) || (is_real && has(Seen::beyond_double)) || (has(Seen::beyond_int64) && has(Seen::negative))) {
    return false;
  }
  if (has(Seen::bytes)) {
    if (has(~unsigned{Seen::bytes | Seen::null})) return false;
    forms.push_back(of_type("string"))["contentEncoding"] = "base64";
  }
  if (has(Seen::boolean)) forms.push_back(of_type("boolean"));
  if (is_real && has(Seen::non_finite) && !has(Seen::text)) {
    forms.push_back(Value::object({{"type", Value::array({"number", "string"})}, {"pattern", non_finite_pattern}}));
    return true;
  }
  if (is_real || has(Seen::integer)) {
    Value& number = forms.push_back(of_type(is_real ? "number" : "integer"));
    if (has(Seen::beyond_int64)) {
      number["minimum"] = 0;
      number["maximum"] = std::numeric_limits<std::uint64_t>::max();
    }
  }
  if (has(Seen::text | Seen::non_finite)) forms.push_back(of_type("string"));
  return true;
}

Value any_of(Value forms) {
  if (forms.size() <= 1) return forms.empty() ? Value::object() : std::move(forms[0]);
  Value types;
  for (const Value& form : forms.elements()) {
    if (form.size() == 1 && form["type"].is_string()) types.push_back(form["type"]);
  }
  Value schema;
  schema[types.size() == forms.size() ? "type" : "anyOf"] = std::move(types.size() == forms.size() ? types : forms);
  return schema;
}

class Drafting {
 public:
  explicit Drafting(const std::vector<Seen*>& classes) : classes_(&classes) {
    for (Seen* named : classes) {
      if (!named->tag.empty()) continue;
      names_.take(named->name);
      folded_.insert(fold(named->name));
      name_by_class_.emplace(named, named->name);
      defined_.push_back(named);
    }
    for (const Seen* named : classes) refer_to(*named);
  }

  Value document_for(Seen& root) {
    Value document = Value::object({{"$schema", "https://json-schema.org/draft/2020-12/schema"}});
    document["x-unknown-keys"] = "skip";
    const bool is_class = !root.keys.empty() && root.found == 0 && root.elements == nullptr && root.classes.empty();
    if (is_class) {
      root_ = &root;
      document["title"] = name_for(root);
    } else if (root.classes.empty() && root.keys.empty()) {
      const bool is_shared = root.elements != nullptr && current(*root.elements).name == root.name;
      document["title"] = names_.take(is_shared ? root.name + "List" : root.name);
    }
    Value own = is_class ? of_class(root) : of_position(root, 0);
    for (auto [key, value] : own.members()) document[key] = std::move(value);
    // Defining a class comes upon further ones.
    for (std::size_t next = 0; next < defined_.size();) {
      const Seen& seen = *defined_[next++];
      Value made = of_class(seen);
      document["$defs"][name_by_class_.at(&seen)] = std::move(made);
    }
    for (const auto [name, definition] : engine_definitions_.members()) document["$defs"][name] = definition;
    return document;
  }

 private:
  /// Names that differ only in case would make an envelope's ambiguous.
  std::string name_for(const Seen& seen) {
    std::string name = names_.take(seen.name);
    while (!folded_.insert(fold(name)).second) name = names_.take(seen.name);
    return name;
  }

  Value refer_to(const Seen& seen) {
    if (&seen == root_) return Value::object({{"$ref", "#"}});
    const auto [known, added] = name_by_class_.try_emplace(&seen);
    if (added) {
      known->second = name_for(seen);
      defined_.push_back(&seen);
    }
    return reference_to_definition(known->second);
  }

  Value of_class(const Seen& seen) {
    Value schema = Value::object({{"type", "object"}, {"properties", Value::object()}});
    std::vector<std::string_view> keys;
    for (const Seen::Key& key : seen.keys) keys.push_back(key.text);
    const bool are_reals = unreal::are_keys_of_reals(keys);
    for (const Seen::Key& key : seen.keys) {
      const Seen& position = current(*key.seen);
      Value property = of_position(position, 0);
      // Unreal writes 2.0 as 2.
      if (are_reals && property == of_type("integer") && (position.found & Seen::beyond_double) == 0) {
        property = of_type("number");
      }
      if (!seen.tag.empty() && key.text == seen.tag) property = Value::object({{"const", seen.name}});
      schema["properties"][key.text] = std::move(property);
      if (key.count == seen.objects) schema["required"].push_back(key.text);
    }
    if (!seen.tag.empty()) schema["discriminator"]["propertyName"] = seen.tag;
    return schema;
  }

  Value of_container(std::string_view type, std::string_view keyword, Seen* inner, std::size_t depth) {
    Value schema = of_type(type);
    Value each = inner != nullptr ? of_position(current(*inner), depth + 1) : Value();
    if (!each.empty()) schema[keyword] = std::move(each);
    // Where it has a name, an object with nothing said of it would be a class.
    if (type == "object" && !schema.contains(keyword)) schema[keyword] = true;
    return schema;
  }

  Value of_position(const Seen& seen, std::size_t depth) {
    const unreal::EngineType* engine = unreal::first_engine_type(seen.engine_types);
    if (engine != nullptr && !names_.has(unreal::definition_name_of(*engine))) {
      const Value one = unreal::use_engine_type(*engine, engine_definitions_);
      return (seen.found & Seen::null) != 0 ? any_of(Value::array({one, of_type("null")})) : one;
    }
    Value forms = Value::array();
    if (depth > deepest_containers || !add_scalars(seen.found, forms)) return Value::object();
    if (seen.elements != nullptr) forms.push_back(of_container("array", "items", seen.elements, depth));
    if (!seen.keys.empty()) {
      forms.push_back(refer_to(seen));
    } else if (seen.objects != 0) {
      forms.push_back(of_container("object", "additionalProperties", seen.values, depth));
    }
    std::set<std::string_view> tags;
    for (const std::size_t number : seen.classes) {
      const Seen& named = *(*classes_)[number];
      forms.push_back(named.tag.empty() ? envelope_schema(named.name, refer_to(named)) : refer_to(named));
      tags.insert(named.tag);
    }
    // Nothing but nulls says nothing of what else it could be.
    if ((seen.found & Seen::null) != 0 && !forms.empty()) forms.push_back(of_type("null"));
    const bool has_one_tag = tags.size() == 1 && !tags.contains("") && seen.objects == 0;
    return has_one_tag && forms.size() > 1 ? Value::object({{"oneOf", forms}}) : any_of(std::move(forms));
  }

  const std::vector<Seen*>* classes_;
  const Seen* root_ = nullptr;
  Names names_;
  std::unordered_set<std::string, InputHash> folded_;
  std::unordered_map<const Seen*, std::string> name_by_class_;
  std::vector<const Seen*> defined_;
  Value engine_definitions_;
};

}  // namespace

Value schema_of_samples(Seen& root, const std::vector<Seen*>& classes) { return Drafting(classes).document_for(root); }

}  // namespace waybill::schema
