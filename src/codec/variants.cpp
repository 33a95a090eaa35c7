#include "codec/variants.hpp"

#include <algorithm>

#include "text/text.hpp"

namespace waybill::codec {
namespace {

constexpr unsigned every_shape = 127;

/// `depth` ends the search in a type that converts to itself.
unsigned shapes_of(const Type& type, int depth = 0) {
  const detail::Table& table = table_of(type);
  if (depth > 16) return every_shape;
  switch (type.kind()) {
    case Type::Kind::null: return null_shape;
    case Type::Kind::boolean: return boolean_shape;
    case Type::Kind::integer: return integer_shape;
    case Type::Kind::real: return real_shape;
    case Type::Kind::string:
    case Type::Kind::enumeration:
    case Type::Kind::time_point: return string_shape;
    case Type::Kind::duration:
    case Type::Kind::converted: return shapes_of(*table.element, depth + 1);
    case Type::Kind::optional: return null_shape | shapes_of(*table.element, depth + 1);
    case Type::Kind::pointer: return null_shape | object_shape | shapes_of(*table.element, depth + 1);
    case Type::Kind::array: return form_of(*table.element) == Form::byte ? string_shape : array_shape;
    case Type::Kind::tuple: return array_shape;
    case Type::Kind::map:
    case Type::Kind::record: return object_shape;
    case Type::Kind::object: return null_shape | object_shape;
    default: return every_shape;
  }
}

std::shared_ptr<VariantPlan> make_variant_plan(const Type& type) {
  const auto& operations = operations_of<detail::VariantOperations>(type);
  auto plan = std::make_shared<VariantPlan>();
  std::vector<const Type*> classes;
  for (std::size_t index = 0; index < operations.count; ++index) {
    const Type* held = operations.types[index];
    Alternative& added =
        plan->alternatives.emplace_back(Alternative{held, shapes_of(*held), form_of(*held) == Form::record});
    if ((added.shapes & object_shape) != 0) ++plan->object_alternatives;
    if (!added.is_class) continue;
    added.shares_name = std::ranges::any_of(classes, [&](const Type* other) { return other->name() == held->name(); });
    if (added.shares_name) continue;
    classes.push_back(held);
    plan->index_of_class.push_back(index);
  }
  plan->classes = detail::family_from(classes);
  return plan;
}

}  // namespace

bool may_be_string(const Type& type) { return (shapes_of(type) & string_shape) != 0; }

Shape shape_of_text(std::string_view text) noexcept {
  switch (text.empty() ? '\0' : text[0]) {
    case '"': return string_shape;
    case '[': return array_shape;
    case '{': return object_shape;
    case 't':
    case 'T':
    case 'f':
    case 'F': return boolean_shape;
    default: break;
  }
  if (equal_ignoring_case(text.substr(0, 4), "null") || equal_ignoring_case(text.substr(0, 4), "none"))
    return null_shape;
  const std::size_t stop = text.find_first_not_of("-0123456789");
  return stop != std::string_view::npos && (text[stop] == '.' || is_letter(text[stop])) ? real_shape : integer_shape;
}

bool VariantPlan::reads_back(std::string_view text, std::size_t index) const noexcept {
  const Shape shape = shape_of_text(text);
  if (shape == object_shape) return object_alternatives == 1 && !text.starts_with(R"({"$index")");
  const auto first_of = [this](unsigned shapes) {
    const auto found =
        std::ranges::find_if(alternatives, [=](const Alternative& a) { return (a.shapes & shapes) != 0; });
    return static_cast<std::size_t>(found - alternatives.begin());
  };
  const std::size_t first = first_of(shape);
  // A floating-point number may be written as `2` or as `"NaN"`.
  const bool may_be_real = shape == integer_shape || shape == string_shape;
  return (first == alternatives.size() && may_be_real ? first_of(real_shape) : first) == index;
}

const VariantPlan& build_variant_plan(const Type& type) {
  const std::scoped_lock lock(detail::reflection().lock);
  std::atomic<const void*>& slot = detail::state_of(type).variant_plan;
  if (slot.load() == nullptr) {
    std::shared_ptr<VariantPlan> plan = make_variant_plan(type);
    slot.store(detail::info_of(type).kept.emplace_back(std::move(plan)).get());
  }
  return *static_cast<const VariantPlan*>(slot.load());
}

}  // namespace waybill::codec
