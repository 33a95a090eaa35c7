#include "codec/targets.hpp"

#include <utility>

#include "codec/plan.hpp"

namespace waybill::codec {

TargetKey TargetKey::of(Reference object) {
  if (form_of(*object.type) == Form::record) return {object.address, detail::class_info(*object.type).identity};
  return {object.address, reinterpret_cast<std::uintptr_t>(object.type)};
}

bool Targets::next_pass() noexcept {
  ++pass_;
  return std::exchange(incomplete_, false);
}

bool Targets::reached_again(TargetKey key) { return std::exchange(targets_[key].written_in_pass, pass_) == pass_; }

std::uint32_t Targets::refer_to(TargetKey key) {
  Target& target = targets_[key];
  target.wanted = true;
  if (target.id == 0) incomplete_ = true;
  return target.id;
}

std::uint32_t Targets::id_of(TargetKey key, std::uint32_t id) {
  const auto found = gives_ids() ? targets_.find(key) : targets_.end();
  if (found == targets_.end() || !found->second.wanted) return id;
  Target& target = found->second;
  if (target.id == 0) target.id = id != 0 ? id : ++last_id_;
  target.written_in_pass = pass_;
  return target.id;
}

std::uint32_t Targets::id_of(Reference object) {
  if (!gives_ids() || form_of(*object.type) != Form::record) return id_of(TargetKey::of(object));
  std::uint32_t id = 0;
  for (const detail::Part& part : detail::class_info(*object.type).parts) {
    id = id_of({part.reach.from(object.address), part.info->identity}, id);
  }
  return id;
}

}  // namespace waybill::codec
