// A class's fields as the steps that the writer and the reader take, made on first use.
#pragma once

#include "codec/step.hpp"
#include "model/classes.hpp"

namespace waybill::cbor {

using codec::Action;
using codec::Step;

/// A step's text is a key, after the heads of the maps that start there.
struct Plan {
  const model::ClassModel* model = nullptr;
  std::vector<Step> steps;
  /// For a class of scalars and such classes: the steps of all its parts in one row. Otherwise empty.
  std::vector<Step> stencil;
  std::size_t stencil_depth = 0;
  /// Whether the steps are all there is to writing an object, or to reading one that starts as they do.
  bool writes_plainly = false;
  bool reads_plainly = false;
  /// All of an envelope but its Body's value.
  std::string envelope;
};

const Plan& build_plan(const model::Keys& keys);

inline const Plan& plan_of(const model::Keys& keys) {
  const void* plan = keys.caches[static_cast<std::size_t>(model::Cache::cbor)].load(std::memory_order_acquire);
  return plan != nullptr ? *static_cast<const Plan*>(plan) : build_plan(keys);
}

/// For the declared keys.
inline const Plan& plan_of(const Type& type) {
  const void* plan = model::cache_of(type, model::Cache::cbor).load(std::memory_order_acquire);
  return plan != nullptr ? *static_cast<const Plan*>(plan) : build_plan(model::keys_of(model::model_of(type)));
}

}  // namespace waybill::cbor
