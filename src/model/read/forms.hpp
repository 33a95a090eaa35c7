// The general path's function for each form. Each takes the position of a value that is not `null`.
#pragma once

#include "model/read/reading.hpp"

namespace waybill::model {

/// A type that `is_scalar`, other than a time.
Position read_scalar(Reading& reading, Position at, const Type& type, void* value);
Position read_time(Reading& reading, Position at, const Type& type, void* value);
/// False, with `value` untouched, if the integer does not fit its type.
bool store_if_fits(const Type& type, void* value, bool negative, std::uint64_t magnitude) noexcept;
std::uint64_t highest_of(const Type& integer) noexcept;
void store_real(const Type& type, void* value, double real) noexcept;

Position read_list(Reading& reading, Position at, const Type& type, void* list);
/// Fills a list with the values that `each(read)` goes through, which it may be asked to do twice.
Position read_elements(Reading& reading, Position at, Reference list, FunctionRef<Position(Source::ReadElement)> each);
/// The same, where `read_sealed` constructs and reads each element of a set.
Position read_elements(Reading& reading, Position at, Reference list, FunctionRef<Position(Source::ReadElement)> each,
                       FunctionRef<Position(Position at, Temporary& room)> read_sealed);
/// Reads into a fresh element of a list, an array, a tuple or a map.
Position read_element(Reading& reading, Position at, const Type& container, Reference element);
/// Whether the container takes this value as an element, as far as `null` goes. If not, there is a fault.
bool admits(Reading& reading, Position at, const Type& container, const Type& element);
/// Whether the elements of a container move with it: it is inside a class whose move is a copy.
bool will_be_copied(Reading& reading, const Type& element);
/// Whether it is a list or an array of `std::byte` or `uint8_t`.
bool holds_bytes(const Type& type) noexcept;
/// Fills such a list. False on a fault.
bool store_bytes(Reading& reading, Position at, Reference list, std::span<const std::byte> bytes);
Position read_fixed(Reading& reading, Position at, const Type& type, void* value);
Position read_map(Reading& reading, Position at, const Type& type, void* map);
/// Whether the value is a string of a few digits, as .NET's ids and ours are.
bool is_serial_number(Reading& reading, Position at);
bool is_serial_number(std::string_view id) noexcept;

/// With `room`, `value` is its memory, and is constructed here. With `current`, the value is merged into that one. With
/// no `value`, only what it is converted from is read.
Position read_converted(Reading& reading, Position at, const Type& type, void* value, Temporary* room,
                        const void* current = nullptr);
/// Whether an object in a document is merged into a value of this type, and does not replace it.
bool merges(const Type& type) noexcept;

/// Reads a class that is held by value, with or without an envelope.
Position read_struct(Reading& reading, Position at, const Type& type, void* object);
Position read_pointer(Reading& reading, Position at, const Type& type, void* pointer);
/// With `keep_class`, an Object that holds something is updated, unless the document names another class.
Position read_any_object(Reading& reading, Position at, const Type* declared, Object* object, bool keep_class);
Position read_variant(Reading& reading, Position at, const Type& type, void* variant);

/// Reads into a value that is there already, in `Mode::updating`.
Position update(Reading& reading, Position at, const Type& type, void* value);
/// Ends that mode for one value. With no `value`, or in `Mode::untouched`, a spare one is read.
Position replace(Reading& reading, Position at, const Type& type, void* value);

}  // namespace waybill::model
