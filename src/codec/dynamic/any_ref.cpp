// The parts of a value of any type.
#include <waybill/codec/any_ref.hpp>

#include <waybill/codec/fields.hpp>

#include "codec/visit.hpp"
#include "reflect/instances.hpp"
#include "reflect/runtime.hpp"
#include "text/text.hpp"

namespace waybill {
namespace {

using detail::Form;
using detail::form_of;
using detail::operations_of;
using detail::Reference;
using detail::table_of;

/// One step inwards. Its address is null for an empty holder, and its type for what is no holder.
Reference held_by(Reference holder) {
  const Type& type = *holder.type;
  const Type* held_type = table_of(type).element;
  const void* held = nullptr;
  if (form_of(type) == Form::pointer) {
    held = operations_of<detail::PointerOperations>(type).get(holder.address);
  } else if (form_of(type) == Form::optional) {
    held = operations_of<detail::OptionalOperations>(type).get(type, holder.address);
  } else if (std::size_t index = 0; form_of(type) == Form::variant) {
    const auto& variant = operations_of<detail::VariantOperations>(type);
    held = variant.get(holder.address, index);
    held_type = variant.types[held != nullptr ? index : 0];
  } else if (held = detail::checked_value(holder); held == nullptr) {
    return {};
  }
  return {held_type, const_cast<void*>(held)};
}

class PartList {
 public:
  explicit PartList(std::shared_ptr<void> owner) : owner_(std::move(owner)) {}

  Result<std::vector<AnyRef::Part>> of(Reference whole) && {
    Result<void> added;
    switch (form_of(*whole.type)) {
      case Form::record: added = add_fields(whole); break;
      case Form::list:
      case Form::set: added = add_elements(whole); break;
      case Form::map: added = add_entries(whole); break;
      case Form::fixed_array:
        add_run(whole, {whole.address, table_of(*whole.type).size / table_of(*table_of(*whole.type).element).size});
        break;
      case Form::tuple: add_tuple(whole); break;
      case Form::value: add_document(*static_cast<Value*>(whole.address)); break;
      default: break;
    }
    if (!added) return added.error();
    return std::move(parts_);
  }

 private:
  void add(std::string_view name, const Type* type, const void* address) {
    parts_.push_back({std::string(name), detail::AnyRefAccess::make({type, const_cast<void*>(address)}, owner_)});
  }

  Result<void> add_fields(Reference object) {
    const detail::ClassInfo& info = detail::class_info(*object.type);
    if (info.problem) return *info.problem;
    for (const detail::FieldInfo& field : info.fields) add(field.name, field.type, field.reach.from(object.address));
    return {};
  }

  void add_run(Reference list, detail::Run run) {
    const Type* element = table_of(*list.type).element;
    parts_.reserve(run.count);
    for (std::size_t i = 0; i < run.count; ++i) {
      add({}, element, static_cast<const char*>(run.first) + (i * table_of(*element).size));
    }
  }

  Result<void> add_elements(Reference list) {
    const Type& type = *list.type;
    const auto& operations = operations_of<detail::ListOperations>(type);
    if (operations.sealed) {
      return Error(ErrorCode::invalid_argument,
                   concat("the elements of this ", type.name(), " cannot be changed in place; use it whole"));
    }
    auto add_one = [&](const void*, const void* element) { return add({}, table_of(type).element, element), true; };
    if (operations.run != nullptr) {
      add_run(list, operations.run(type, list.address));
    } else {
      operations.each(type, list.address, codec::visit_with(add_one), &add_one);
    }
    return {};
  }

  Result<void> add_entries(Reference map) {
    const auto& operations = operations_of<detail::MapOperations>(*map.type);
    Result<void> added;
    Buffer room;
    auto add_one = [&](const void* key, const void* element) {
      const Result<std::string_view> text = detail::write_json({operations.key, const_cast<void*>(key)}, room, {});
      if (!text) return added = text.error(), false;
      const std::string name = text->starts_with('"') ? from_json<std::string>(*text).value() : std::string(*text);
      add(name, table_of(*map.type).element, element);
      return true;
    };
    operations.each(*map.type, map.address, codec::visit_with(add_one), &add_one);
    return added;
  }

  void add_tuple(Reference tuple) {
    const auto& operations = operations_of<detail::TupleOperations>(*tuple.type);
    for (std::size_t i = 0; i < operations.count; ++i) add({}, operations.types[i], operations.get(tuple.address, i));
  }

  void add_document(Value& document) {
    for (Value& element : document.elements()) add({}, &type_of<Value>(), &element);
    for (const auto [key, value] : document.members()) add(key, &type_of<Value>(), &value);
  }

  std::shared_ptr<void> owner_;
  std::vector<AnyRef::Part> parts_;
};

}  // namespace

void* AnyRef::address_as(const Type& wanted) const {
  if (type() == wanted) return reference_.address;
  if (form_of(type()) != Form::record) return nullptr;
  return detail::upcast(detail::most_derived(reference_).value_or(reference_), wanted);
}

std::optional<AnyRef> AnyRef::contents() const {
  Reference inner = reference_;
  for (Reference held = held_by(inner); held.type != nullptr; held = held_by(inner)) {
    if (held.address == nullptr) return std::nullopt;
    inner = held;
  }
  inner = detail::most_derived(inner).value_or(inner);
  if (form_of(*inner.type) == Form::object) return std::nullopt;
  return AnyRef(inner, owner_);
}

Result<AnyRef> AnyRef::at(std::string_view path) const {
  const Result<Reference> part = detail::locate(reference_, path);
  if (!part) return part.error();
  return AnyRef(*part, owner_);
}

Result<std::vector<AnyRef::Part>> AnyRef::parts() const {
  const std::optional<AnyRef> whole = contents();
  if (!whole) return std::vector<Part>();
  return PartList(owner_).of(whole->reference_);
}

}  // namespace waybill
