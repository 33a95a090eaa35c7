#include "link/parcel.hpp"

#include "text/text.hpp"

namespace waybill::links {
namespace {

using detail::Form;
using detail::Holding;
using detail::ObjectAccess;
using detail::PointerOperations;
using detail::Reference;

/// Whether something in the message may point back to the whole, which then needs a shared owner.
bool starts_with_an_id(std::string_view text) noexcept {
  std::size_t at = 0;
  while (at < text.size() && text[at] != '"') ++at;
  return text.substr(at).starts_with(R"("$id")");
}

std::shared_ptr<void> shared_owner_of(Reference held) {
  const detail::ClassOperations& operations = detail::class_operations_of(*held.type);
  if (operations.share != nullptr) return operations.share(held.address);
  return std::make_shared<Object>(ObjectAccess::adopt(held));
}

bool fits_in_a_parcel(const Type& type) {
  const detail::Table& table = detail::table_of(type);
  return table.size <= parcel_room && table.alignment <= alignof(std::max_align_t);
}

}  // namespace

bool can_lend(const Target& target) {
  if (!target.named || target.taker == nullptr || target.taker->handler.holding != Holding::borrowed) return false;
  const Type& type = *target.taker->handler.type;
  return detail::form_of(type) == Form::record && *target.actual == type && fits_in_a_parcel(type);
}

Result<void> Parcel::read(std::string_view text, const Target& target, const ReadOptions& options) {
  handler_ = &target.taker->handler;
  const Type& type = *handler_->type;
  const Holding holding = handler_->holding;
  if (detail::form_of(type) == Form::object) return read_on_heap(text, *target.actual, options);
  if (detail::form_of(type) != Form::record) return read_value(text, type, options);

  const bool is_exact = target.actual == &type || *target.actual == type;
  if (holding == Holding::moved) {
    if (is_exact) return read_value(text, type, options);
    return Error(ErrorCode::type_mismatch,
                 concat("this is a ", target.actual->name(), ", and receiving it as a plain ", type.name(),
                        " would lose its own fields; receive a pointer to ", type.name()));
  }
  if (holding == Holding::unique) {
    if (Result<void> fits = detail::can_point_to(type, *target.actual); !fits) return fits;
  } else if (starts_with_an_id(text) && (is_exact || target.named) && detail::can_point_to(type, *target.actual)) {
    return read_shared(text, options);
  }
  if (holding == Holding::borrowed && is_exact) return read_value(text, type, options);
  return read_on_heap(text, *target.actual, options);
}

Result<void> Parcel::construct(const Type& type, const ReadOptions& options) {
  detail::Temporary& value = fits_in_a_parcel(type) ? value_.emplace(type, room_) : value_.emplace(type);
  argument_ = value.address();
  return value.construct({nullptr, options.user}) ? Result<void>() : detail::cannot_construct(type);
}

Result<void> Parcel::read_value(std::string_view text, const Type& type, const ReadOptions& options) {
  if (Result<void> constructed = construct(type, options); !constructed) return constructed;
  // This way of reading refuses pointers into what is about to move.
  if (handler_->holding == Holding::moved && text.find(R"("$ref")") != std::string_view::npos) {
    return detail::read_from(text, {&type, argument_}, detail::Into::fresh, options);
  }
  return codec::read_message(text, {&type, argument_}, options);
}

Result<void> Parcel::read_shared(std::string_view text, const ReadOptions& options) {
  const Type& pointer = *handler_->shared_pointer;
  Result<void> read = read_value(text, pointer, options);
  if (read && handler_->holding == Holding::borrowed) {
    argument_ = const_cast<void*>(detail::operations_of<PointerOperations>(pointer).get(argument_));
  }
  return read;
}

Result<void> Parcel::read_on_heap(std::string_view text, const Type& actual, const ReadOptions& options) {
  Result<Object> object = codec::read_message(text, actual, options);
  if (!object) return object.error();
  object_ = std::move(*object);
  if (detail::form_of(*handler_->type) == Form::object) {
    argument_ = &object_;
    return {};
  }
  void* const base = detail::upcast(ObjectAccess::held(object_), *handler_->type);
  argument_ = base;
  if (handler_->holding != Holding::shared) return {};
  const Type& pointer = *handler_->shared_pointer;
  if (Result<void> constructed = construct(pointer, options); !constructed) return constructed;
  detail::operations_of<PointerOperations>(pointer).set(argument_, base,
                                                        shared_owner_of(ObjectAccess::release(object_)));
  return {};
}

void Parcel::hand_over(const Delivery& delivery) {
  if (handler_->holding == Holding::unique) ObjectAccess::release(object_);
  handler_->call(handler_->function.get(), argument_, &delivery);
}

}  // namespace waybill::links
