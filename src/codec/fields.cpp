// Finds members by their paths, and copies values between types.
#include <waybill/codec/fields.hpp>

#include <charconv>

#include "codec/defaults.hpp"
#include "codec/plan.hpp"
#include "codec/units.hpp"
#include "codec/visit.hpp"
#include "core/path.hpp"
#include "json/reader.hpp"
#include "reflect/instances.hpp"
#include "reflect/runtime.hpp"
#include "reflect/state.hpp"

namespace waybill {
namespace {

using codec::Form;
using detail::form_of;
using detail::Into;
using detail::operations_of;
using detail::Reference;
using detail::table_of;

/// Removes `name`, `.name`, `[name]` or `["name"]` from the front of `path`.
std::optional<std::string> take_step(std::string_view& path, bool first) {
  if (!path.starts_with('[')) {
    if (!first && !path.starts_with('.')) return std::nullopt;
    if (!first) path.remove_prefix(1);
    const std::string_view name = path.substr(0, path.find_first_of(".["));
    path.remove_prefix(name.size());
    return name.empty() ? std::nullopt : std::optional<std::string>(name);
  }
  json::Reader reader(true);
  const char* open = reader.start(path);
  std::string_view name = path.substr(1, path.find(']') - 1);
  const char* close = path.starts_with("[\"") ? reader.read_string(open + 1, name) : name.data() + name.size();
  if (close == nullptr || reader.peek(close) != ']') return std::nullopt;
  path.remove_prefix(static_cast<std::size_t>(close + 1 - open));
  return std::string(name);
}

/// What a pointer, optional, variant or Object holds, as the class that it really is.
Result<Reference> contents_of(Reference holder) {
  for (;;) {
    const Type& type = *holder.type;
    const void* held = nullptr;
    const Type* held_type = table_of(type).element;
    if (form_of(type) == Form::pointer) {
      held = operations_of<detail::PointerOperations>(type).get(holder.address);
    } else if (form_of(type) == Form::optional) {
      held = operations_of<detail::OptionalOperations>(type).get(type, holder.address);
    } else if (std::size_t index = 0; form_of(type) == Form::variant) {
      const auto& variant = operations_of<detail::VariantOperations>(type);
      held = variant.get(holder.address, index);
      if (held != nullptr) held_type = variant.types[index];
    } else if (held = detail::checked_value(holder); held == nullptr) {
      return detail::most_derived(holder).value_or(holder);
    }
    if (held == nullptr) return Error(ErrorCode::missing_key, concat("it is inside an empty ", type.name()));
    holder = {held_type, const_cast<void*>(held)};
  }
}

std::optional<std::size_t> index_in(std::string_view step) {
  std::size_t index = 0;
  const char* end = step.data() + step.size();
  const std::from_chars_result read = std::from_chars(step.data(), end, index);
  return read.ec == std::errc() && read.ptr == end ? std::optional(index) : std::nullopt;
}

Result<Reference> field_of(Reference object, std::string_view name) {
  const detail::ClassInfo& info = detail::class_info(*object.type);
  if (info.problem) return *info.problem;
  std::vector<std::string_view> names;
  for (const detail::FieldInfo& field : info.fields) {
    if (field.name == name) return Reference{field.type, field.reach.from(object.address)};
    names.push_back(field.name);
  }
  return Error(ErrorCode::unknown_key, concat(info.name, " has no field ", in_quotes(name), did_you_mean(name, names)));
}

Result<Reference> element_of(Reference list, std::string_view step) {
  const Type& type = *list.type;
  const Type* element = table_of(type).element;
  const std::optional<std::size_t> index = index_in(step);
  if (!index) return Error(ErrorCode::invalid_argument, concat(type.name(), " needs an index, not ", in_quotes(step)));
  detail::Run run{list.address, 0};
  if (form_of(type) == Form::tuple) {
    const auto& tuple = operations_of<detail::TupleOperations>(type);
    if (*index < tuple.count) return Reference{tuple.types[*index], tuple.get(list.address, *index)};
    run.count = tuple.count;
  } else if (form_of(type) == Form::fixed_array) {
    run.count = table_of(type).size / table_of(*element).size;
  } else if (const auto& operations = operations_of<detail::ListOperations>(type); operations.sealed) {
    return Error(ErrorCode::invalid_argument, concat("a path cannot reach into this ", type.name(), "; use it whole"));
  } else if (operations.run != nullptr) {
    run = operations.run(type, list.address);
  } else {
    auto seek = [&](const void*, const void* address) { return run.first = address, run.count++ != *index; };
    if (!operations.each(type, list.address, codec::visit_with(seek), &seek))
      return Reference{element, const_cast<void*>(run.first)};
  }
  if (*index >= run.count)
    return Error(ErrorCode::missing_key, concat("there is no such element in an array of ", run.count));
  return Reference{element, static_cast<char*>(const_cast<void*>(run.first)) + (*index * table_of(*element).size)};
}

/// The element of a map that has a `find`, or null.
const void* look_up(Reference map, const std::string& key) {
  const auto& operations = operations_of<detail::MapOperations>(*map.type);
  if (form_of(*operations.key) == Form::string) return operations.find(map.address, &key);
  detail::Temporary number(*operations.key);
  number.construct();
  if (!detail::read_from(key, {operations.key, number.address()}, Into::fresh, {.strict = true})) return nullptr;
  return operations.find(map.address, number.address());
}

/// The same for any map, by how each key is written.
const void* search(Reference map, const std::string& key) {
  const auto& operations = operations_of<detail::MapOperations>(*map.type);
  const std::string quoted = to_json(key).value_or("");
  const void* found = nullptr;
  Buffer text;
  auto seek = [&](const void* candidate, const void* element) {
    const std::string_view written =
        detail::write_json({operations.key, const_cast<void*>(candidate)}, text, {}).value_or("null");
    found = element;
    return written != quoted && (written != key || written.starts_with('"'));
  };
  return operations.each(*map.type, map.address, codec::visit_with(seek), &seek) ? nullptr : found;
}

Result<Reference> entry_of(Reference map, const std::string& key) {
  const void* found =
      operations_of<detail::MapOperations>(*map.type).find != nullptr ? look_up(map, key) : search(map, key);
  if (found != nullptr) return Reference{table_of(*map.type).element, const_cast<void*>(found)};
  return Error(ErrorCode::missing_key, concat("there is no key ", in_quotes(key)));
}

Result<Reference> part_of_value(Value& value, const std::string& step) {
  const std::optional<std::size_t> index = value.is_array() ? index_in(step) : std::nullopt;
  Value* found = index && *index < value.size() ? &value[*index] : value.find(step);
  if (found != nullptr) return detail::reference_to(*found);
  return Error(ErrorCode::missing_key, concat("the Value has no ", in_quotes(step)));
}

Result<Reference> part_of(Reference whole, const std::string& step) {
  switch (whole.type->kind()) {
    case Type::Kind::record: return field_of(whole, step);
    case Type::Kind::array:
    case Type::Kind::tuple: return element_of(whole, step);
    case Type::Kind::map: return entry_of(whole, step);
    case Type::Kind::object: return Error(ErrorCode::missing_key, "it is inside an empty Object");
    default: break;
  }
  if (form_of(*whole.type) == Form::value) return part_of_value(*static_cast<Value*>(whole.address), step);
  return Error(ErrorCode::invalid_argument,
               concat("a path cannot reach into this ", whole.type->name(), "; use it whole"));
}

/// The registry in which a copy of `object` finds its classes.
const Registry* registry_of(Reference object) {
  const Reference held = detail::most_derived(object).value_or(object);
  const Type* type = held.type;
  while (form_of(*type) != Form::record && type->element() != nullptr) type = type->element();
  const detail::RegistryState* home = form_of(*type) == Form::record ? detail::class_info(*type).own.home : nullptr;
  return home != nullptr ? home->registry : nullptr;
}

/// Whether `to` is a raw pointer, and now points to what the pointer `from` does.
bool observe(Reference from, Reference to, Into into) {
  if (form_of(*from.type) != Form::pointer) return false;
  // An owner that is given to set_field may be about to go.
  const bool lasts = into != Into::existing ||
                     operations_of<detail::PointerOperations>(*from.type).ownership == detail::Ownership::raw;
  const Result<Reference> pointee = contents_of(from);
  return lasts && pointee && detail::point_at(to, *pointee, detail::Ownership::raw, {});
}

}  // namespace

bool detail::point_at(Reference pointer, Reference pointee, Ownership given, const std::shared_ptr<void>& owner) {
  if (form_of(*pointer.type) != Form::pointer || form_of(*pointee.type) != Form::record) return false;
  const auto& operations = operations_of<PointerOperations>(*pointer.type);
  if (operations.ownership != given && (operations.ownership != Ownership::weak || given != Ownership::shared))
    return false;
  const Type& declared = *table_of(*pointer.type).element;
  void* base = upcast(pointee, declared);
  if (base == nullptr || (given == Ownership::unique && !can_point_to(declared, *pointee.type))) return false;
  operations.set(pointer.address, base, owner);
  return true;
}

Result<Reference> detail::locate(Reference object, std::string_view path) {
  std::string_view rest = path;
  do {
    const std::optional<std::string> step = take_step(rest, rest.size() == path.size());
    if (!step)
      return Error(ErrorCode::invalid_argument, concat(in_quotes(path), " is not a path such as joints[2].angle"));
    Result<Reference> next = contents_of(object);
    if (next) next = part_of(*next, *step);
    if (!next) return within_path(std::string(path.substr(0, path.size() - rest.size())), next.error());
    object = *next;
  } while (!rest.empty());
  return object;
}

Result<void> detail::transfer(Reference from, Reference to, Into into, std::string_view path) {
  if (into != Into::memory && observe(from, to, into)) return {};
  const Registry* home = registry_of(to) != nullptr ? registry_of(to) : registry_of(from);
  const ReadOptions exact{.strict = true, .registry = home};
  Buffer text;
  const Result<Reference> held = contents_of(from);
  Result<void> done = codec::write_in_units_of(*to.type, from, held.value_or(from), text);
  if (done && into == Into::existing) {
    // A trial on a spare value keeps a failure from changing the real one.
    if (Temporary spare(*to.type); spare.construct()) {
      done = read_from(text.view(), {to.type, spare.address()}, into, exact);
      // Like a pointee, an Object is replaced and not updated.
      if (done && form_of(*to.type) == Form::object)
        return as<Object>(to.address) = take<Object>(spare.address()), done;
      if (done && *from.type == *to.type) codec::empty_unwritten_parts(to);
    }
  }
  if (done) done = read_from(text.view(), to, into, exact);
  if (done) return {};
  return within_path(std::string(path), {done.error().code(), done.error().reason(), {.path = done.error().path()}});
}

Result<Object> Object::copy() const {
  if (held_.address == nullptr) return Object();
  const Result<void*> made = detail::create_instance(*held_.type, {});
  if (!made) return made.error();
  Object twin = detail::ObjectAccess::adopt({held_.type, *made});
  Buffer text;
  const Result<std::string_view> written = detail::write_json(held_, text, {});
  if (!written) return written.error();
  const Result<void> read = detail::read_from(*written, twin.held_, Into::existing, {.registry = registry_of(held_)});
  if (!read) return read.error();
  return twin;
}

}  // namespace waybill
