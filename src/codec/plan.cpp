#include "codec/plan.hpp"

#include <algorithm>
#include <unordered_set>

#include "json/writer.hpp"
#include "reflect/state.hpp"
#include "text/names.hpp"
#include "text/text.hpp"

namespace waybill::codec {
namespace {

void complain(Plan& plan, const std::string& reason) {
  if (!plan.problem) plan.problem.emplace(ErrorCode::bad_class, concat("class ", plan.info->name, ": ", reason));
}

std::string as_json(Plan& plan, std::string_view text) {
  Buffer buffer;
  json::Writer writer(buffer);
  const char* end = writer.write_string(writer.start(), text);
  if (end != nullptr) return {std::as_const(buffer).data(), end};
  complain(plan, concat(in_quotes(text), " is not valid UTF-8"));
  return "\"\"";
}

std::string key_of(const FieldInfo& field, Naming naming, Casing casing) {
  if (casing != Casing::standard && !field.unreal_key.empty()) return field.unreal_key;
  std::string key = field.key;
  if (!field.key_declared && !field.key_hooked) {
    if (naming == Naming::camel) key = camel_case(key);
    if (naming == Naming::pascal) key = pascal_case(key);
    if (naming == Naming::snake) key = snake_case(key);
  }
  return casing == Casing::unreal_struct ? converter_case(key) : key;
}

Step step_for(const FieldInfo& field) {
  return {.type = field.type,
          .field = &field,
          .offset = static_cast<std::uint32_t>(field.reach.offset),
          .action = field.reach.hops.empty() ? action_for(*field.type) : Action::indirect};
}

void add_fields(Plan& plan, Naming naming, Casing casing) {
  const ClassInfo& info = *plan.info;
  for (std::uint32_t i = 0; i < info.fields.size(); ++i) {
    const FieldInfo& field = info.fields[i];
    const std::string key = key_of(field, naming, casing);
    const std::uint32_t exact = info.keys.exact(key);
    if ((exact != NameIndex::none ? exact : info.keys.loose(key)) != i && key != field.key) {
      complain(plan, concat("the key of ", field.name, " would be respelled ", in_quotes(key),
                            ", which could mean another member; give it a key of its own"));
    }
    add_steps(plan.steps, concat(i == 0 ? "{" : ",", as_json(plan, key), ":"), step_for(field));
    if (field.required) plan.required.push_back(i);
  }
  add_steps(plan.steps, info.fields.empty() ? "{}" : "}", {});
}

void add_parts(Plan& plan) {
  for (const detail::Part& part : plan.info->parts) {
    plan.has_hooks = plan.has_hooks || !part.info->own.after_load.empty();
    const bool itself = part.info == plan.info;
    // A stand-in's `$version` is that of the class that it stands in for.
    if (part.info->own.version == 0 || (itself && plan.info->stands_in())) continue;
    plan.versions.push_back({itself ? "$version" : "$version:" + part.info->name, part.info});
  }
}

std::shared_ptr<Plan> make_plan(const Type& type, Naming naming, Casing casing) {
  auto made = std::make_shared<Plan>();
  Plan& plan = *made;
  const ClassInfo& info = detail::class_info(type);
  plan.type = &type;
  plan.info = &info;
  plan.problem = info.problem;
  plan.polymorphic = detail::class_operations_of(type).dynamic != nullptr || info.own.polymorphic;
  const bool unreal_name = casing != Casing::standard && !info.own.unreal_name.empty();
  plan.envelope = concat(R"({"Type":)", as_json(plan, unreal_name ? info.own.unreal_name : info.name), R"(,"Body":)");
  add_fields(plan, naming, casing);
  add_parts(plan);
  for (const std::string_view key : {"Type", "Body"})
    plan.envelope_keys += info.keys.loose(key) != NameIndex::none ? 1 : 0;

  const bool like_envelope = plan.envelope_keys == 2 && info.fields.size() == 2;
  plan.writes_plainly = !plan.problem && plan.versions.empty() && !info.catch_all && !like_envelope;
  plan.reads_plainly = plan.writes_plainly && !plan.has_hooks;
  plan.starts_plainly = plan.reads_plainly && (info.fields.empty() || role_of(info.fields[0].key) == Role::unknown);
  plan.omits = std::ranges::any_of(info.fields, [](const FieldInfo& field) { return field.is_absent != nullptr; });
  plan.writes_plainly = plan.writes_plainly && !plan.omits;
  if (plan.omits) plan.defaults = std::vector<std::atomic<Plan::Default>>(info.fields.size());
  if (plan_slot(naming, casing) != 0) return made;
  for (const Step& step : plan.steps) {
    if (step.type != nullptr) plan.step_of_field.push_back(&step);
  }
  plan.spellings = std::make_unique<Spellings>(info, plan.step_of_field);
  plan.stencil = stencil_for(plan);
  plan.stands_alone = !plan.stencil.steps.empty() && !plan.polymorphic && !info.own.envelope;
  return made;
}

bool search_for_pointer(const Type& type, std::unordered_set<const Type*>& seen) {
  if (!seen.insert(&type).second) return false;
  const auto any = [&](const auto& operations) {
    return std::any_of(operations.types, operations.types + operations.count,
                       [&](const Type* part) { return search_for_pointer(*part, seen); });
  };
  switch (form_of(type)) {
    case Form::pointer:
    case Form::object: return true;
    case Form::tuple: return any(operations_of<detail::TupleOperations>(type));
    case Form::variant: return any(operations_of<detail::VariantOperations>(type));
    case Form::record:
      return detail::class_info(type).catch_all ||
             std::ranges::any_of(type.fields(), [&](const Field& f) { return search_for_pointer(f.type(), seen); });
    default: return table_of(type).element != nullptr && search_for_pointer(*table_of(type).element, seen);
  }
}

}  // namespace

const Plan& build_plan(const Type& type, Naming naming, Casing casing) {
  const std::scoped_lock lock(detail::reflection().lock);
  const detail::TypeInfo& info = detail::info_of(type);
  std::atomic<const void*>& slot = info.plans[plan_slot(naming, casing)];
  if (slot.load() == nullptr) {
    std::shared_ptr<Plan> plan = make_plan(type, naming, casing);
    slot.store(info.kept.emplace_back(std::move(plan)).get());
    if (plan_slot(naming, casing) == 0) detail::state_of(type).plan.store(slot.load());
  }
  return *static_cast<const Plan*>(slot.load());
}

bool reaches_pointer(const Type& type) {
  std::atomic<signed char>& known = detail::info_of(type).reaches_pointer;
  if (known.load(std::memory_order_relaxed) < 0) {
    std::unordered_set<const Type*> seen;
    known.store(search_for_pointer(type, seen) ? 1 : 0, std::memory_order_relaxed);
  }
  return known.load(std::memory_order_relaxed) != 0;
}

}  // namespace waybill::codec
