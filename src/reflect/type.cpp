#include <waybill/reflect/type.hpp>

#include "reflect/info.hpp"

namespace waybill {

using detail::Form;

std::string_view Field::name() const noexcept { return info_->name; }
std::string_view Field::key() const noexcept { return info_->key; }
const Type& Field::type() const noexcept { return *info_->type; }

std::string_view Type::name() const { return detail::info_of(*this).name; }

Type::Kind Type::kind() const noexcept {
  if (detail::is_real(state_.table.form)) return Kind::real;
  switch (state_.table.form) {
    case Form::nothing: return Kind::null;
    case Form::boolean: return Kind::boolean;
    case Form::string:
    case Form::text:
    case Form::characters: return Kind::string;
    case Form::enumeration: return Kind::enumeration;
    case Form::duration: return Kind::duration;
    case Form::time_point: return Kind::time_point;
    case Form::optional: return Kind::optional;
    case Form::list:
    case Form::set:
    case Form::fixed_array: return Kind::array;
    case Form::map: return Kind::map;
    case Form::tuple: return Kind::tuple;
    case Form::variant: return Kind::variant;
    case Form::pointer: return Kind::pointer;
    case Form::converted: return Kind::converted;
    case Form::record: return Kind::record;
    case Form::value:
    case Form::unknown_keys:
    case Form::unknown_class: return Kind::value;
    case Form::object: return Kind::object;
    default: return Kind::integer;
  }
}

std::span<const Field> Type::fields() const {
  if (kind() != Kind::record) return {};
  return detail::class_info(*this).handles;
}

const Type* Type::element() const noexcept {
  const bool wraps_number = kind() == Kind::enumeration || kind() == Kind::duration || kind() == Kind::time_point;
  return wraps_number ? nullptr : state_.table.element;
}

bool Type::is_a(const Type& base) const {
  if (kind() != Kind::record || base.kind() != Kind::record) return this == &base;
  return detail::class_info(*this).part(detail::class_info(base)) != nullptr;
}

bool Type::operator==(const Type& other) const {
  if (this == &other) return true;
  if (kind() != Kind::record || other.kind() != Kind::record) return false;
  return detail::class_info(*this).identity == detail::class_info(other).identity;
}

}  // namespace waybill
