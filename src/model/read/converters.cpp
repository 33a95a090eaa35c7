// Reads values that have a converter, bit-fields and properties.
#include "model/copy.hpp"
#include "model/read/forms.hpp"
#include "model/read/graph.hpp"
#include "model/unreal/spellings.hpp"

namespace waybill::model {
namespace {

/// Reads into a copy of what `current` converts to.
Position read_merged(Reading& reading, Position at, Reference current, Temporary& room) {
  const Type& type = element_of(*current.type);
  if (!room.construct(reading.construction())) return read_new(reading, at, type, room);
  Result<void> copied;
  const Result<bool> given = with_converted(current, [&](Reference converted) {
    const Copy how = reading.mode.updating ? Copy::shallow_whole : Copy::shallow;
    return copied = assign({&type, room.address()}, converted.address, how), true;
  });
  if (!given || !copied) return reading.source->fail(at, given ? copied.error() : given.error());
  return reading.mode.updating ? update(reading, at, type, room.address()) : reading.read(at, type, room.address());
}

Position read_bit(Reading& reading, Position at, Reference bit_field) {
  Scalar scalar;
  const Position after = reading.source->read_scalar(at, scalar);
  if (after == nullptr || bit_field.address == nullptr) return after;
  std::uint64_t number = 0;
  detail::store_integer(element_of(*bit_field.type), &number, scalar.truth ? 1 : 0);
  const Result<void> stored = convert(bit_field, &number);
  return stored ? after : reading.source->fail(at, stored.error());
}

}  // namespace

Position read_converted(Reading& reading, Position at, const Type& type, void* value, Temporary* room,
                        const void* current) {
  const auto& operations = operations_of<detail::ConverterOperations>(type);
  if (operations.from == nullptr) return reading.source->fail(at, convert({&type, value}, nullptr).error());
  const Shape shape = reading.shape_at(at);
  if (shape == boolean_shape && !reading.strict && takes_boolean({&type, value}))
    return read_bit(reading, at, {&type, value});
  const bool as_object = operations.from_object != nullptr && shape == object_shape && !reading.strict;
  const Type& as = as_object ? type_of<Value>() : element_of(type);
  const bool merging = current != nullptr && merges(as) && (reading.mode.updating || form_of(as) == Form::record);
  const bool at_once = room != nullptr && !reading.mode.untouched;
  const bool may_wait = !at_once && !is_scalar(as) && !reading.mode.transient && reading.graph() != nullptr;
  std::optional<Temporary> local;
  Temporary& converted = may_wait ? reading.graph()->temporary(as) : local.emplace(as);
  const std::size_t before = reading.recorded();
  const Scoped mode(reading.mode, {.moving = true,
                                   .converting = true,
                                   .transient = reading.mode.transient || at_once,
                                   .in_key = reading.mode.in_key,
                                   .updating = reading.mode.updating && merging});
  const Position after = merging ? read_merged(reading, at, {&type, const_cast<void*>(current)}, converted)
                                 : read_new(reading, at, as, converted);
  if (after == nullptr || value == nullptr) return after;

  const auto store_converted = [&reading, &type, &converted, value, room, as_object](Position place) {
    const Result<void> done = convert({&type, value}, converted.address(), room != nullptr, as_object);
    if (!done) return reading.source->fail(place, done.error()) != nullptr;
    if (room != nullptr) room->mark_constructed();
    return true;
  };
  if (!may_wait || reading.recorded() == before) return store_converted(at) ? after : nullptr;
  reading.graph()->defer(reading, at, store_converted);
  return after;
}

}  // namespace waybill::model
