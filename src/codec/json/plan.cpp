#include "codec/json/plan.hpp"

#include "json/writer.hpp"
#include "text/text.hpp"

namespace waybill::codec {
namespace {

std::string as_json(std::string_view text) {
  Buffer buffer;
  json::Writer writer(buffer);
  const char* end = writer.write_string(writer.start(), text);
  return end != nullptr ? std::string(std::as_const(buffer).data(), end) : "\"\"";
}

std::shared_ptr<Plan> make_plan(const model::Keys& keys, bool has_declared_keys) {
  auto made = std::make_shared<Plan>();
  Plan& plan = *made;
  const ClassInfo& info = *keys.model->info;
  plan.model = keys.model;
  plan.envelope = concat(R"({"Type":)", as_json(keys.class_name), R"(,"Body":)");
  if (!info.tag.empty()) plan.tag_opening = concat("{", as_json(info.tag), ":");
  const std::string opening =
      info.tag.empty() ? "{" : concat(plan.tag_opening, as_json(keys.class_name), info.fields.empty() ? "" : ",");
  for (std::size_t i = 0; i < info.fields.size(); ++i) {
    add_steps(plan.steps, concat(i == 0 ? opening : ",", as_json(keys.fields[i]), ":"), step_for(info.fields[i]));
  }
  add_steps(plan.steps, info.fields.empty() ? opening + "}" : "}", {});
  plan.writes_plainly = keys.model->writes_plainly && !keys.problem;
  plan.reads_plainly = keys.model->reads_plainly;
  const bool first_is_plain = info.fields.empty() || model::role_of(info.fields[0].key) == Role::unknown;
  plan.starts_plainly =
      plan.reads_plainly &&
      (info.tag.empty() ? first_is_plain : plan.steps.front().action != Action::more_text && !info.fields.empty());
  if (!has_declared_keys) return made;
  for (const Step& step : plan.steps) {
    if (step.type != nullptr) plan.step_of_field.push_back(&step);
  }
  plan.spellings = std::make_unique<Spellings>(info, plan.step_of_field);
  plan.stencil = stencil_for(plan);
  plan.stands_alone = !plan.stencil.steps.empty() && !keys.model->polymorphic && !info.own.envelope;
  return made;
}

}  // namespace

const Plan& build_plan(const model::Keys& keys) {
  const Type& type = *keys.model->type;
  const bool has_declared_keys = &keys == &model::keys_of(*keys.model);
  const void* plan = model::fill_cache(type, keys.caches[static_cast<std::size_t>(model::Cache::json)],
                                       [&] { return make_plan(keys, has_declared_keys); });
  if (has_declared_keys) model::cache_of(type, model::Cache::json).store(plan, std::memory_order_release);
  return *static_cast<const Plan*>(plan);
}

const Plan& build_plan(const Type& type) { return build_plan(model::keys_of(model::model_of(type))); }

}  // namespace waybill::codec
