// Reads lists, sets, arrays, tuples, maps and converted values.
#include <algorithm>
#include <array>

#include "codec/decoder.hpp"
#include "codec/defaults.hpp"
#include "codec/variants.hpp"
#include "codec/visit.hpp"
#include "text/base64.hpp"

namespace waybill::codec {
namespace {

using detail::ListOperations;
using detail::Temporary;

/// Most lists that have anything have a few, and growing to that from one would move them twice. Allocators are at
/// their quickest up to about this many bytes.
constexpr std::size_t first_reserve(std::size_t element_size) noexcept {
  constexpr std::uint32_t small_block = 120;
  return element_size - 1 < small_block / 4 ? small_block / static_cast<std::uint32_t>(element_size) : 4;
}

bool is_simple(const Type& type) noexcept { return form_of(type) <= Form::time_point; }

bool is_moved_by_copying(const Type& type) {
  const auto lacks_move = [](const detail::Part& part) {
    return form_of(*part.type) == Form::record && detail::class_operations_of(*part.type).lacks_move;
  };
  return detail::class_operations_of(type).move_may_throw &&
         std::ranges::any_of(detail::class_info(type).parts, lacks_move);
}

}  // namespace

bool is_serial_number(const json::Reader& reader, const char* at) {
  if (reader.peek(at) != '"') return false;
  const char* stop = at + 1;
  while (stop - at <= 10 && is_digit(reader.peek(stop))) ++stop;
  return stop != at + 1 && reader.peek(stop) == '"';
}

WAYBILL_INLINE bool Decoder::will_be_copied(const Type& element) {
  if (is_simple(element) || graph() == nullptr) return false;
  for (const detail::Lineage* parent = parents_; parent != nullptr; parent = parent->outer) {
    if (is_moved_by_copying(*parent->object.type)) return true;
  }
  return false;
}

// Numbers are gathered and added in runs, so a short list is allocated once, at its exact size.
template <class Number>
const char* Decoder::read_numbers(const char* at, const Type& type, void* list) {
  const auto append_run = operations_of<ListOperations>(type).append_run;
  std::array<Number, 64> run;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  std::size_t count = 0;
  at = each_item(at, ']', [&](const char* element) WAYBILL_INLINE_LAMBDA {
    if (count == run.size()) append_run(type, list, {run.data(), std::exchange(count, 0)});
    Number& number = run[count++];
    if (const char* after = quick_number<Number>(element, end(), &number)) [[likely]]
      return after;
    number = 0;
    return read(element, *table_of(type).element, &number);
  });
  if (count != 0) append_run(type, list, {run.data(), count});
  return at;
}

const char* Decoder::read_optional(const char* at, const Type& type, void* optional) {
  const Type& element = *table_of(type).element;
  const Setting fresh(updating_, false);
  return read_held(at, element, [&](const char* value) {
    return read_added(value, element, [&](void* ready) {
      return operations_of<detail::OptionalOperations>(type).emplace(type, optional, ready);
    });
  });
}

const char* Decoder::read_list(const char* at, const Type& type, void* list) {
  if (peek(at) != '[') [[unlikely]]
    return read_wrapped_list(at, type, list);
  const Type& element = *table_of(type).element;
  const auto& operations = operations_of<ListOperations>(type);
  operations.clear(type, list);
  if (has(at, "[]") && depth_left() != 0) return at + 2;
  if (operations.append_run != nullptr) {
    switch (form_of(element)) {
      case Form::uint8: return read_numbers<std::uint8_t>(at, type, list);
      case Form::int32: return read_numbers<std::int32_t>(at, type, list);
      case Form::uint32: return read_numbers<std::uint32_t>(at, type, list);
      case Form::int64: return read_numbers<std::int64_t>(at, type, list);
      case Form::float32: return read_numbers<float>(at, type, list);
      case Form::float64: return read_numbers<double>(at, type, list);
      default: break;
    }
  }
  if (operations.reserve != nullptr && peek(skip_space(at + 1)) != ']') {
    // Where there are references, elements must not move once they have been read.
    std::size_t count = 0;
    const bool counted = !is_simple(element) && graph() != nullptr;
    if (counted && each_item(at, ']', [&](const char* item) { return ++count, look_past(item); }) == nullptr)
      return nullptr;
    operations.reserve(type, list, counted ? count : first_reserve(table_of(element).size));
  }
  const Setting stays(moving_, moving_ && will_be_copied(element));
  const Setting fresh(updating_, false);
  const std::size_t before = recorded();
  at = read_elements(at, type, list);
  if (operations.finish != nullptr) operations.finish(list);
  if (operations.sealed && recorded() != before && !converting_) graph_->add_container({&type, list});
  return at;
}

const char* Decoder::read_lines(const char* at, const Type& type, void* list) {
  const auto& operations = operations_of<ListOperations>(type);
  if (operations.reserve != nullptr && graph() != nullptr) {
    std::size_t count = 0;
    for (const char* line = at; line != end(); line = skip_between_documents(line), ++count) {
      line = look_past(line);
      if (line == nullptr) return nullptr;
    }
    operations.reserve(type, list, count);
  }
  const Setting stays(moving_, false);
  while (at != nullptr && at != end()) {
    at = read_element(at, type, list);
    if (at != nullptr) at = skip_between_documents(at);
  }
  if (operations.finish != nullptr) operations.finish(list);
  return at;
}

WAYBILL_INLINE const char* Decoder::read_elements(const char* at, const Type& type, void* list) {
  const auto& operations = operations_of<ListOperations>(type);
  const Type& element = *table_of(type).element;
  const bool in_place = !operations.sealed && table_of(element).construct != nullptr;
  return each_item(at, ']', [&, append = operations.append](const char* item) WAYBILL_INLINE_LAMBDA {
    return in_place ? read(item, element, append(type, list, nullptr)) : read_element(item, type, list);
  });
}

const char* Decoder::read_element(const char* at, const Type& type, void* list) {
  const auto& operations = operations_of<ListOperations>(type);
  if (operations.sealed) return read_sealed_element(at, type, list);
  const Type& element = *table_of(type).element;
  return read_added(at, element, [&](void* ready) { return operations.append(type, list, ready); });
}

WAYBILL_APART const char* Decoder::read_sealed_element(const char* at, const Type& type, void* list) {
  const Type& element = *table_of(type).element;
  const bool may_wait = !is_simple(element) && !transient_ && graph() != nullptr;
  std::optional<Temporary> local;
  Temporary& room = may_wait ? graph_->temporary(element) : local.emplace(element);
  const Setting moving(moving_, true);
  const char* after = read_new(at, element, room);
  const auto add = [this, &type, &element, list, &room](const char* place) {
    if (operations_of<ListOperations>(type).append(type, list, room.address()) != nullptr) return true;
    const bool harmless = is_simple(element) && !strict();
    if (!harmless) return fail(place, ErrorCode::repeated_key, "the set already holds an element like this") != nullptr;
    if (takes_warning()) warn({place, ErrorCode::repeated_key, concat("the set already holds ", shown(place))});
    return true;
  };
  if (after == nullptr) return nullptr;
  if (!may_wait) return add(at) ? after : nullptr;
  graph_->defer(*this, at, add);
  return after;
}

// Bytes in base64, or {"$id":...,"$values":[...]} as .NET writes a list.
const char* Decoder::read_wrapped_list(const char* at, const Type& type, void* list) {
  if (peek(at) == '"' && form_of(*table_of(type).element) == Form::byte) return read_bytes(at, type, list);
  if (first_key_is(at, R"("$ref")") != nullptr) {
    return fail(at, ErrorCode::reference,
                "a list that is held by value cannot be a reference; hold it in a shared_ptr");
  }
  bool found = false;
  const char* after = at;
  if (first_key_is(at, R"("$id")") != nullptr) {
    saw_id_ = true;
    after = each_member(at, [&](std::string_view key, const char*, const char* value) {
      if (key == "$id") return skip_value(value);
      if (key != "$values" || peek(value) != '[' || std::exchange(found, true)) return mismatch(at, "an array");
      hide_key_of(value);
      return read(value, type, list);
    });
  }
  return found || after == nullptr ? after : mismatch(at, "an array");
}

const char* Decoder::read_bytes(const char* at, const Type& type, void* list) {
  std::string_view text;
  const char* after = read_string(at, text);
  if (after == nullptr) return nullptr;
  std::vector<std::byte> bytes;
  if (const Result<void> decoded = read_base64(text, bytes); !decoded) return fail(at, decoded.error());
  if (form_of(type) == Form::fixed_array) {
    const std::size_t size = table_of(type).size;
    if (bytes.size() != size)
      return fail(at, ErrorCode::out_of_range, concat("expected ", size, " bytes, found ", bytes.size()));
    std::memcpy(list, bytes.data(), size);
    return after;
  }
  const auto& operations = operations_of<ListOperations>(type);
  operations.clear(type, list);
  if (operations.append_run != nullptr) {
    operations.append_run(type, list, {bytes.data(), bytes.size()});
    return after;
  }
  for (std::byte byte : bytes) {
    void* added = operations.append(type, list, &byte);
    if (!operations.sealed) store(added, byte);
  }
  if (operations.finish != nullptr) operations.finish(list);
  return after;
}

const char* Decoder::read_fixed(const char* at, const Type& type, void* value) {
  const detail::Table& table = table_of(type);
  const bool is_tuple = table.form == Form::tuple;
  if (peek(at) != '[') return is_tuple ? mismatch(at, "an array") : read_wrapped_list(at, type, value);
  const auto* tuple = is_tuple ? &operations_of<detail::TupleOperations>(type) : nullptr;
  const std::size_t count = is_tuple ? tuple->count : table.size / table_of(*table.element).size;
  const bool replacing = updating_;
  const Setting fresh(updating_, false);
  std::size_t found = 0;
  const char* after = each_item(at, ']', [&](const char* item) WAYBILL_INLINE_LAMBDA {
    const std::size_t index = found++;
    if (index >= count) return skip_value(item);
    const Type& element = is_tuple ? *tuple->types[index] : *table.element;
    const detail::Table& inner = table_of(element);
    void* address = is_tuple ? tuple->get(value, index) : static_cast<char*>(value) + (index * inner.size);
    if (replacing && inner.form == Form::record) restore_defaults({&element, address}, *options_);
    return read(item, element, address);
  });
  if (after == nullptr || found == count) return after;
  return fail(at, ErrorCode::out_of_range,
              concat("expected ", count, count == 1 ? " element" : " elements", ", found ", found));
}

const char* Decoder::read_map_key(const char* at, const Type& type, Temporary& key) {
  const Setting quoted(in_map_key_, true);
  return read_transient(at, [&](const char* start) { return read_new(start, type, key); });
}

// Like an element of a set, it is added once the references in it are in place.
const char* Decoder::read_waiting_entry(const char* key_at, const char* at, Reference map) {
  const auto& operations = operations_of<detail::MapOperations>(*map.type);
  const Type& element = *table_of(*map.type).element;
  Temporary& key = graph_->temporary(*operations.key);
  if (read_map_key(key_at, *operations.key, key) == nullptr) return nullptr;
  Temporary& room = graph_->temporary(element);
  const Setting moving(moving_, true);
  const char* after = read_new(at, element, room);
  if (after == nullptr) return nullptr;
  graph_->defer(*this, at, [this, &operations, map, &key, &room](const char* place) {
    bool replaced = false;
    operations.insert(*map.type, map.address, key.address(), room.address(), replaced);
    return !replaced || fail(place, ErrorCode::repeated_key,
                             "this key is repeated, and its first value may be part of a reference") != nullptr;
  });
  return after;
}

WAYBILL_APART const char* Decoder::read_map(const char* at, const Type& type, void* map) {
  if (peek(at) != '{') return mismatch(at, "an object");
  const auto& operations = operations_of<detail::MapOperations>(type);
  const Type& element = *table_of(type).element;
  operations.clear(type, map);
  // .NET gives each dictionary an id. Elsewhere, that key is one like any other.
  const char* id_at = first_key_is(at, R"("$id")");
  if (id_at != nullptr && !(is_serial_number(*this, id_at) && (saw_id_ || !may_be_string(element)))) id_at = nullptr;
  const Setting stays(moving_, moving_ && will_be_copied(element));
  const Setting fresh(updating_, false);
  const bool waits = operations.moves_elements && !is_simple(element) && !transient_ && graph() != nullptr;
  if (waits && !converting_) graph_->add_container({&type, map});
  const std::size_t before = recorded();
  const auto read_entry = [&](void* key, const char* key_at, const char* value) {
    return read_added(value, element, [&](void* ready) -> void* {
      bool replaced = false;
      void* added = operations.insert(type, map, key, ready, replaced);
      if (!replaced) [[likely]]
        return added;
      if (strict())
        return fail(key_at, ErrorCode::repeated_key, concat("the key ", shown(key_at), " is repeated")), nullptr;
      if (recorded() != before) return repeat_among_references(key_at), nullptr;
      warn_of_repeat(key_at);
      return added;
    });
  };
  return each_member(at, [&](std::string_view text, const char* key_at, const char* value) -> const char* {
    if (value == id_at) return saw_id_ = true, skip_value(value);
    if (waits) return read_waiting_entry(key_at, value, {&type, map});
    if (form_of(*operations.key) == Form::string) {
      std::string key(text);
      return read_entry(&key, key_at, value);
    }
    Temporary key(*operations.key);
    return read_map_key(key_at, *operations.key, key) != nullptr ? read_entry(key.address(), key_at, value) : nullptr;
  });
}

// With `room`, `value` is its memory, and is constructed here.
WAYBILL_APART const char* Decoder::read_converted(const char* at, const Type& type, void* value, Temporary* room) {
  const auto& operations = operations_of<detail::ConverterOperations>(type);
  const bool as_object = operations.from_object != nullptr && peek(at) == '{' && !strict();
  const auto from = as_object ? operations.from_object : operations.from;
  const Type& as = as_object ? type_of<Value>() : *table_of(type).element;
  const bool may_wait = room == nullptr && !is_simple(as) && !transient_ && graph() != nullptr;
  std::optional<Temporary> local;
  Temporary& converted = may_wait ? graph_->temporary(as) : local.emplace(as);
  const auto read_as = [&](const char* start) { return read_new(start, as, converted); };
  const std::size_t before = recorded();
  const Setting moving(moving_, true);
  const Setting converting(converting_, true);
  const Setting fresh(updating_, false);
  const char* after = room != nullptr ? read_transient(at, read_as) : read_as(at);
  if (after == nullptr) return nullptr;
  const auto convert = [this, from, &converted, value, room](const char* place) {
    auto refuse = [&](const void*, const void* error) {
      return fail(place, *static_cast<const Error*>(error)) != nullptr;
    };
    if (!from(converted.address(), value, room != nullptr, visit_with(refuse), &refuse)) return false;
    if (room != nullptr) room->mark_constructed();
    return true;
  };
  if (!may_wait || recorded() == before) return convert(at) ? after : nullptr;
  graph_->defer(*this, at, convert);
  return after;
}

}  // namespace waybill::codec
