// The parts of a value of any type.
#include <waybill/codec/any_ref.hpp>

#include <waybill/model/fields.hpp>

#include "model/paths.hpp"
#include "model/write/writing.hpp"
#include "text/text.hpp"

namespace waybill {
namespace {

using detail::Form;
using detail::form_of;
using detail::operations_of;
using detail::Reference;

class PartList {
 public:
  explicit PartList(std::shared_ptr<void> owner) : owner_(std::move(owner)) {}

  Result<std::vector<AnyRef::Part>> of(Reference whole) && {
    Result<void> added;
    switch (form_of(*whole.type)) {
      case Form::record: added = add_fields(whole); break;
      case Form::list:
      case Form::set:
      case Form::fixed_array:
      case Form::tuple: added = add_elements(whole); break;
      case Form::map: added = add_entries(whole); break;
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
    for (const detail::FieldInfo& field : info.members()) add(field.name, field.type, field.reach.from(object.address));
    return {};
  }

  Result<void> add_elements(Reference list) {
    const Type& type = *list.type;
    if (form_of(type) <= Form::set && operations_of<detail::ListOperations>(type).sealed) {
      return Error(ErrorCode::invalid_argument,
                   concat("the elements of this ", type.name(), " cannot be changed in place; use it whole"));
    }
    parts_.reserve(model::element_count(list));
    model::each_element(list, [&](Reference element) { return add({}, element.type, element.address), true; });
    return {};
  }

  Result<void> add_entries(Reference map) {
    Result<void> added;
    model::each_entry(map, [&](Reference key, Reference element) {
      const Result<std::string> name = model::key_text(key);
      return name ? (add(*name, element.type, element.address), true) : (added = name.error(), false);
    });
    return added;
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
  const Result<Reference> inner = model::contents_of(reference_);
  if (!inner || form_of(*inner->type) == Form::object) return std::nullopt;
  return AnyRef(*inner, owner_);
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
