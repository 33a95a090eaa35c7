#include "model/paths.hpp"

#include <charconv>

#include <waybill/model/fields.hpp>

#include "core/path.hpp"
#include "model/unreal/struct_text.hpp"
#include "model/write/writing.hpp"
#include "reflect/runtime.hpp"
#include "text/text.hpp"

namespace waybill {
namespace {

using detail::Form;
using detail::form_of;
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
  path.remove_prefix(1);
  std::optional<std::string> name = model::take_quoted(path);
  if (!name && !path.starts_with('"')) {
    name = path.substr(0, path.find(']'));
    path.remove_prefix(name->size());
  }
  if (!name || !path.starts_with(']')) return std::nullopt;
  path.remove_prefix(1);
  return name;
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
  for (const detail::FieldInfo& field : info.members()) {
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
  if (form_of(type) != Form::tuple && form_of(type) != Form::fixed_array &&
      operations_of<detail::ListOperations>(type).sealed) {
    return Error(ErrorCode::invalid_argument, concat("a path cannot reach into this ", type.name(), "; use it whole"));
  }
  const std::size_t count = model::element_count(list);
  if (*index >= count) return Error(ErrorCode::missing_key, concat("there is no such element in an array of ", count));
  if (const std::optional<detail::Run> run = model::run_of(list)) {
    return Reference{element, static_cast<char*>(const_cast<void*>(run->first)) + (*index * table_of(*element).size)};
  }
  Reference found;
  std::size_t passed = 0;
  model::each_element(list, [&](Reference one) { return found = one, passed++ != *index; });
  return found;
}

/// The element of a map that has a `find`, or null.
const void* look_up(Reference map, const std::string& key) {
  const auto& operations = operations_of<detail::MapOperations>(*map.type);
  if (form_of(*operations.key) == Form::string) return operations.find(map.address, &key);
  const Value text(key);
  std::uint64_t number = 0;
  const Reference wanted{operations.key, &number};
  const bool is_key =
      detail::read_from(&text, wanted, detail::Into::fresh, {}) && model::key_text(wanted).value_or("") == key;
  return is_key ? operations.find(map.address, &number) : nullptr;
}

/// The same for any map, by how each key is written.
const void* search(Reference map, const std::string& key) {
  const void* found = nullptr;
  const auto is_other = [&](Reference candidate, Reference element) {
    const Result<std::string> text = model::key_text(candidate);
    return found = element.address, !text || *text != key;
  };
  return model::each_entry(map, is_other) ? nullptr : found;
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

}  // namespace

Result<Reference> model::contents_of(Reference holder) {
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
    Result<Reference> next = model::contents_of(object);
    if (next) next = part_of(*next, *step);
    if (!next) return within_path(std::string(path.substr(0, path.size() - rest.size())), next.error());
    object = *next;
  } while (!rest.empty());
  return object;
}

}  // namespace waybill
