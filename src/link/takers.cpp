#include "link/takers.hpp"

#include <algorithm>
#include <ranges>
#include <vector>

#include "codec/message.hpp"
#include "reflect/family.hpp"
#include "text/text.hpp"

namespace waybill::links {
namespace {

using detail::Family;
using detail::Form;
using detail::form_of;

/// A class that a taker wants, with its descendants. Null stands for every registered class.
struct Want {
  const Taker* taker;
  const Type* type;
};

/// The taker that wins comes first.
using Wants = std::vector<Want>;

void add_classes_in(const Type& type, const Taker& taker, Wants& wants) {
  const Form form = form_of(type);
  if (form == Form::record) {
    wants.push_back({&taker, &type});
  } else if (form == Form::object) {
    wants.push_back({&taker, nullptr});
  } else if (form == Form::variant) {
    const auto& variant = detail::operations_of<detail::VariantOperations>(type);
    for (const Type* alternative : std::span(variant.types, variant.count)) add_classes_in(*alternative, taker, wants);
  } else if (form == Form::pointer || form == Form::optional || form == Form::converted) {
    add_classes_in(*type.element(), taker, wants);
  }
}

Wants wants_of(Takers takers, const ReadOptions& options) {
  Wants wants;
  for (const auto& taker : std::views::reverse(takers)) {
    if (!taker->class_name) {
      add_classes_in(*taker->handler.type, *taker, wants);
    } else if (const Result<const Type*> type = codec::find_class(nullptr, *taker->class_name, options)) {
      wants.push_back({taker.get(), *type});
    }
  }
  return wants;
}

const Family& family_under(const Type* base, const ReadOptions& options) {
  return detail::family_of(base, detail::RegistryState::of(options.registry));
}

void add_once(std::vector<const Type*>& classes, const Type* type) {
  if (std::ranges::none_of(classes, [type](const Type* other) { return *other == *type; })) classes.push_back(type);
}

/// The classes with handlers count even if they are not registered, and win over a namesake that has none.
Result<const Type*> class_called(std::string_view name, const Wants& wants, const ReadOptions& options) {
  std::vector<const Type*> known;
  for (const Want& want : wants) {
    const Family& family = family_under(want.type, options);
    const std::uint32_t exact = family.names.exact(name);
    if (exact == NameIndex::several) return family.contest(name);
    if (exact != NameIndex::none) add_once(known, family.members[exact].type);
  }
  if (known.size() == 1) return known.front();
  if (known.empty()) {
    for (const detail::Subclass& subclass : family_under(nullptr, options).members) known.push_back(subclass.type);
    for (const Want& want : wants) {
      if (want.type != nullptr) add_once(known, want.type);
    }
  }
  const std::unique_ptr<Family> family = detail::family_from(known);
  family->registry = &detail::RegistryState::of(options.registry);
  const Result<const detail::Subclass*> subclass = family->find(name, options.strict);
  if (!subclass) return subclass.error();
  return (*subclass)->type;
}

const Taker* nearest_taker(const Type& actual, const Wants& wants) {
  std::vector<const Type*> ancestors{&actual};
  for (std::size_t next = 0; next < ancestors.size(); ++next) {
    const Type& ancestor = *ancestors[next];
    for (const auto& base : detail::class_info(ancestor).own.bases) ancestors.push_back(base.type);
  }
  const Want* nearest = nullptr;
  for (const Type* ancestor : ancestors) {
    const auto found =
        std::ranges::find_if(wants, [&](const Want& want) { return want.type && *want.type == *ancestor; });
    // In a lopsided diamond a base can be fewer steps away than its own descendant.
    if (found != wants.end() &&
        (nearest == nullptr || (*ancestor != *nearest->type && ancestor->is_a(*nearest->type)))) {
      nearest = &*found;
    }
  }
  if (nearest != nullptr) return nearest->taker;
  const auto any = std::ranges::find(wants, nullptr, &Want::type);
  return any != wants.end() ? any->taker : nullptr;
}

Target target_of_class(std::string_view name, Takers takers, const ReadOptions& options) {
  ReadOptions lenient = options;
  lenient.strict = false;
  const Wants wants = wants_of(takers, lenient);
  Result<const Type*> actual = class_called(name, wants, options);
  for (const Want& want : wants) {
    if (actual || actual.error().code() != ErrorCode::unknown_class) break;
    if (const detail::Subclass* stand_in = family_under(want.type, options).stand_in) actual = stand_in->type;
  }
  if (!actual) return {.fault = actual.error()};
  if (const Taker* taker = nearest_taker(**actual, wants)) return {taker, *actual};
  return {.fault = Error(ErrorCode::unhandled, concat("no handler takes a ", (*actual)->name()))};
}

bool looks_like_an_envelope(const Type& type) {
  const NameIndex& keys = detail::class_info(type).keys;
  return keys.loose("Type") != NameIndex::none && keys.loose("Body") != NameIndex::none;
}

bool takes_anything(const Taker& taker) {
  const Form form = form_of(*taker.handler.type);
  return !taker.class_name && (form == Form::value || form == Form::object);
}

bool is_written_with(Opening opening, const Type& type) {
  switch (form_of(type)) {
    case Form::value: return true;
    case Form::record:
    case Form::object:
    case Form::map: return opening == Opening::object;
    case Form::list:
    case Form::fixed_array:
      return opening == Opening::array || (opening == Opening::other && form_of(*type.element()) == Form::byte);
    case Form::set:
    case Form::tuple: return opening == Opening::array;
    case Form::optional:
    case Form::pointer: return opening == Opening::other || is_written_with(opening, *type.element());
    case Form::converted: return is_written_with(opening, *type.element());
    case Form::variant: {
      const auto& variant = detail::operations_of<detail::VariantOperations>(type);
      return std::ranges::any_of(std::span(variant.types, variant.count),
                                 [opening](const Type* one) { return is_written_with(opening, *one); });
    }
    default: return opening == Opening::other;
  }
}

}  // namespace

Target target_for(Takers takers, std::string_view class_name, const Settings& settings) {
  Target target = target_of_class(class_name, takers, settings.reading);
  target.named = true;
  if (target.taker != nullptr) return target;
  const Target bare = target_without_envelope(takers, Opening::object, settings);
  return bare.actual != nullptr && looks_like_an_envelope(*bare.actual) ? bare : target;
}

Target target_without_envelope(Takers takers, Opening opening, const Settings& settings) {
  ReadOptions lenient = settings.reading;
  lenient.strict = false;
  if (opening == Opening::object && !settings.type.empty()) return target_of_class(settings.type, takers, lenient);
  Target only;
  std::vector<const Type*> types;
  for (const auto& taker : takers) {
    if (takes_anything(*taker) || !is_written_with(opening, *taker->handler.type)) continue;
    const Result<const Type*> type =
        taker->class_name ? codec::find_class(nullptr, *taker->class_name, lenient) : taker->handler.type;
    if (!type) return {.fault = type.error()};
    add_once(types, *type);
    only = {taker.get(), form_of(**type) == Form::record ? *type : nullptr};
  }
  if (types.size() <= 1) return only;
  if (opening == Opening::other) return {};
  std::vector<std::string_view> names;
  for (const Type* type : types) names.push_back(type->name());
  const std::string_view advice =
      opening == Opening::object ? "name its class with type=" : "send it as a member of a class";
  return {.fault = Error(ErrorCode::unhandled, concat("the message has no envelope, so it could be for the handler of ",
                                                      listed(names, "or"), ": ", advice))};
}

const Taker* taker_of_values(Takers takers) {
  for (const auto& taker : std::views::reverse(takers)) {
    if (form_of(*taker->handler.type) == Form::value) return taker.get();
  }
  return nullptr;
}

}  // namespace waybill::links
