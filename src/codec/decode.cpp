// Reads documents, and chooses how to read each form.
#include "codec/decoder.hpp"
#include "codec/variants.hpp"

namespace waybill::codec {
namespace {

using detail::Into;

/// Whether the string "None" could be a value of what this holds.
bool can_hold_none(const Type& holder) {
  const Type* held = table_of(holder).element;
  if (held == nullptr) return false;
  if (can_be_empty(form_of(*held))) return can_hold_none(*held);
  if (form_of(*held) == Form::enumeration) return detail::enum_info(*held).names.loose("None") != NameIndex::none;
  return form_of(*held) != Form::time_point && may_be_string(*held);
}

}  // namespace

bool is_one_element(const json::Reader& reader, const char* at, const Type& list) {
  if (reader.peek(at) != '[') return true;
  const Type* type = &list;
  for (; reader.peek(at) == '['; at = reader.skip_space(at + 1), type = table_of(*type).element) {
    if (type->kind() != Type::Kind::array) return false;
  }
  const bool is_bytes = type->kind() == Type::Kind::array && form_of(*table_of(*type).element) == Form::byte;
  const bool wants_array = type->kind() == Type::Kind::array || type->kind() == Type::Kind::tuple;
  return wants_array && !is_bytes && reader.peek(at) != ']';
}

bool Decoder::read_document(std::string_view text, Reference root, Into into) {
  const char* at = start(text);
  if (at == nullptr) return false;
  document_ = {begin(), end()};
  root_type_ = root.type;
  moving_ = into != Into::existing && !is_message_;
  if (into == Into::fresh && form_of(*root.type) == Form::record && peek(at) == '{') [[likely]] {
    return end_document(read_struct(at, *root.type, root.address));
  }
  if (into == Into::memory) return read_root_in_memory(at, root);
  updating_ = into == Into::existing;
  if (updating_ && !finish(skip_value(at))) return false;
  return end_document(read_root(at, root));
}

const char* Decoder::read_root(const char* at, Reference root) {
  const Form form = form_of(*root.type);
  if (updating_ && form == Form::record) {
    const Result<Reference> actual = detail::most_derived(root);
    if (!actual) return fail(at, actual.error());
    root = *actual;
    root_type_ = root.type;
  }
  if (form == Form::object && peek(at) == '{') {
    return read_any_object(at, table_of(*root.type).element, *static_cast<Object*>(root.address), true);
  }
  if ((form == Form::list || form == Form::set) && !strict() && !updating_ && (peek(at) != '[' || expects_lines_)) {
    const char* after = at == end() && expects_lines_ ? at : skip_value(at);
    if (after == nullptr) return nullptr;
    const bool several = skip_between_documents(after) != end();
    if (several || (expects_lines_ && is_one_element(*this, at, *root.type)))
      return read_lines(at, *root.type, root.address);
  }
  return read(at, *root.type, root.address);
}

bool Decoder::read_root_in_memory(const char* at, Reference root) {
  const Type& type = *root.type;
  detail::Temporary room(type, root.address);
  // Whatever happens, references are undone before the object that holds them goes.
  const std::unique_ptr<std::unique_ptr<Graph>, void (*)(std::unique_ptr<Graph>*)> undo(
      &graph_, [](std::unique_ptr<Graph>* graph) { graph->reset(); });
  if (!end_document(read_new(at, type, room))) return false;
  room.release();
  return true;
}

Graph* Decoder::look_for_references() {
  graph_known_ = true;
  if (!reaches_pointer(*root_type_)) return nullptr;
  for (std::size_t at = document_.find('$'); at != std::string_view::npos; at = document_.find('$', at + 1)) {
    if (!document_.substr(at).starts_with(R"($ref")")) continue;
    graph_ = std::make_unique<Graph>();
    break;
  }
  return graph_.get();
}

const char* Decoder::read_unconstructed(const char* at, const Type& type, detail::Temporary& room) {
  if (form_of(type) != Form::converted) return fail(at, detail::cannot_construct(type));
  return read_converted(at, type, room.address(), &room);
}

const char* Decoder::read_new(const char* at, const Type& type, detail::Temporary& room) {
  return room.construct(construction()) ? read(at, type, room.address()) : read_unconstructed(at, type, room);
}

const char* Decoder::read_slowly(const char* at, const Type& type, void* value) {
  const char first = peek(at);
  if ((first | 0x20) == 'n') [[unlikely]] {
    if (const char* after = try_null(at)) return read_null(at, after, type, value);
  }
  return read_present(at, type, value);
}

const char* Decoder::read_present(const char* at, const Type& type, void* value) {
  const Form form = form_of(type);
  // Unreal writes an empty reference so.
  if (can_be_empty(form) && has(at, R"("None")") && !strict() && !can_hold_none(type)) [[unlikely]] {
    return read_null(at, at + 6, type, value);
  }
  switch (form) {
    case Form::boolean: return read_bool(at, value);
    case Form::float32:
    case Form::float64:
    case Form::long_double: return read_real(at, type, value);
    case Form::string:
    case Form::text:
    case Form::characters: return read_text(at, type, value);
    case Form::enumeration: return read_enum(at, type, value);
    case Form::duration:
    case Form::time_point: return read_time(at, type, value);
    case Form::optional: return read_optional(at, type, value);
    case Form::list:
    case Form::set: return read_list(at, type, value);
    case Form::fixed_array:
    case Form::tuple: return read_fixed(at, type, value);
    case Form::map: return read_map(at, type, value);
    case Form::variant: return read_variant(at, type, value);
    case Form::pointer: return read_pointer(at, type, value);
    case Form::converted: return read_converted(at, type, value, nullptr);
    case Form::record: return read_struct(at, type, value);
    case Form::value: return json::read_value(*this, at, *static_cast<Value*>(value), json::Numbers::parsed);
    case Form::object: return read_any_object(at, table_of(type).element, *static_cast<Object*>(value), false);
    case Form::nothing: return mismatch(at, "null");
    case Form::unknown_keys:
    case Form::unknown_class:
    case Form::unsupported:
      return fail(at, ErrorCode::bad_class, concat(type.name(), " can only be a member of a class"));
    default: return read_integer(at, type, value);
  }
}

}  // namespace waybill::codec
