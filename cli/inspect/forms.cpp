#include "inspect/forms.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include <waybill/codec/any_ref.hpp>
#include <waybill/json.hpp>
#include <waybill/schema/schema.hpp>

namespace waybill::inspect {

Forms::Forms(cli::DocumentRules rules, std::string tag)
    : rules_(std::move(rules)), tag_(std::move(tag)), documents_(rules_) {}

Result<void> Forms::describe(Setup& setup) const {
  const Registry& registry = *documents_.registry();
  const Type* root = documents_.root();
  const std::vector<const Type*> classes = registry.classes();
  const bool root_has_no_name = root != nullptr && std::ranges::find(classes, root) == classes.end();
  const Result<std::string> all = to_json(schema_of<Object>(registry));
  const Result<std::string> own = root_has_no_name ? to_json(schema_of(*root, registry)) : std::string();
  if (!all || !own) return (all ? own : all).error();
  setup.schema = *all;
  setup.root_schema = *own;
  return {};
}

const Type* Forms::type_for(std::string_view json, std::string_view assumed_class) const {
  // A call or an answer is of no class, though its parts may be.
  if (json.starts_with(R"({"jsonrpc":)")) return nullptr;
  const Registry& registry = *documents_.registry();
  const std::string name =
      documents_.class_name(json).value_or(assumed_class.empty() ? rules_.type : std::string(assumed_class));
  if (!name.empty()) return registry.find(name).value_or(nullptr);
  if (documents_.root() != nullptr) return documents_.root();
  const std::vector<const Type*> classes = registry.classes();
  return classes.size() == 1 ? classes.front() : nullptr;
}

Verdict Forms::check(std::string_view json, std::string_view assumed_class) const {
  const Type* type = type_for(json, assumed_class);
  if (type == nullptr) return {};
  ReadOptions options;
  options.strict = true;
  options.tag = tag_;
  options.max_depth = rules_.max_depth;
  options.registry = documents_.registry();
  const Result<AnyRef> read = from_message(*type, json, options);
  if (read) return {.checked = true};
  return {true, Misfit{read.error().path(), read.error().reason(), read.error().column()}};
}

}  // namespace waybill::inspect
