#include "codec/cbor/plan.hpp"

#include <algorithm>

#include "codec/cbor/items.hpp"
#include "model/keys.hpp"

namespace waybill::cbor {
namespace {

constexpr std::size_t most_stencil_steps = 256;

/// Adds the steps of `inner`, for an object at `offset`, after `text`, which is left with what follows the last value.
bool cut_stencil(const Plan& inner, std::uint32_t offset, std::size_t depth, std::string& text, Plan& outer) {
  if (!inner.writes_plainly || !inner.reads_plainly || outer.stencil.size() > most_stencil_steps) return false;
  outer.stencil_depth = std::max(outer.stencil_depth, depth);
  return std::ranges::all_of(inner.steps, [&](const Step& given) {
    Step step = given;
    text.append(step.text, step.length);
    step.offset += offset;
    if (step.action == Action::record) return cut_stencil(plan_of(*step.type), step.offset, depth + 1, text, outer);
    if (step.action <= Action::string) codec::add_steps(outer.stencil, std::exchange(text, {}), step);
    return step.action <= Action::string || step.action == Action::more_text || step.action == Action::finish;
  });
}

std::shared_ptr<Plan> make_plan(const model::Keys& keys, bool has_declared_keys) {
  auto made = std::make_shared<Plan>();
  Plan& plan = *made;
  const detail::ClassInfo& info = *keys.model->info;
  plan.model = keys.model;
  plan.envelope = head_of(Major::map, 2) + text_item("Type") + text_item(keys.class_name) + text_item("Body");
  std::string text = head_of(Major::map, info.fields.size() + (info.tag.empty() ? 0 : 1));
  if (!info.tag.empty()) text += text_item(info.tag) + text_item(keys.class_name);
  for (std::size_t i = 0; i < info.fields.size(); ++i)
    codec::add_steps(plan.steps, std::exchange(text, {}) + text_item(keys.fields[i]), codec::step_for(info.fields[i]));
  plan.writes_plainly = keys.model->writes_plainly && !keys.problem && !info.fields.empty();
  plan.reads_plainly = keys.model->reads_plainly && !info.fields.empty() &&
                       model::role_of(info.fields[0].key) == model::Role::unknown && info.tag != "Type" &&
                       plan.steps[0].action != Action::more_text;
  plan.steps.emplace_back();
  text.clear();
  if (has_declared_keys && cut_stencil(plan, 0, 1, text, plan)) {
    plan.stencil.emplace_back();
  } else {
    plan.stencil = {};
  }
  return made;
}

}  // namespace

const Plan& build_plan(const model::Keys& keys) {
  const Type& type = *keys.model->type;
  const bool has_declared_keys = &keys == &model::keys_of(*keys.model);
  const void* plan = model::fill_cache(type, keys.caches[static_cast<std::size_t>(model::Cache::cbor)],
                                       [&] { return make_plan(keys, has_declared_keys); });
  if (has_declared_keys) model::cache_of(type, model::Cache::cbor).store(plan, std::memory_order_release);
  return *static_cast<const Plan*>(plan);
}

}  // namespace waybill::cbor
