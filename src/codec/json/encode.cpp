#include "codec/json/encoder.hpp"

#include "json/documents.hpp"

namespace waybill::codec {
namespace {

using json::put;

/// Calls `write(at, element)` for each, with commas and brackets.
template <class Write>
WAYBILL_INLINE char* write_each(json::Writer& writer, char* at, detail::Run run, std::size_t stride, Write write) {
  if (!writer.enter()) return nullptr;
  *at++ = '[';
  const char* element = static_cast<const char*>(run.first);
  for (std::size_t i = 0; i < run.count; ++i, element += stride) {
    at = write(writer.room(at), element);
    if (at == nullptr) [[unlikely]]
      return writer.failed_in(i);
    *at++ = ',';
  }
  writer.leave();
  return json::close(writer.room(at), ']');
}

}  // namespace

bool Encoder::write_document(Reference root) {
  bool written = false;
  if (form_of(*root.type) == Form::record && detail::class_operations_of(*root.type).dynamic == nullptr) {
    writing_.root = root;
    sink_.at = write_object(start(), root, {.declared = root.type, .top_level = true});
    written = (sink_.at != nullptr && !writing_.targets) || model::finish_document(writing_, sink_.at != nullptr);
  } else {
    sink_.at = start();
    written = model::write_document(writing_, root);
  }
  if (written) finish(sink_.at);
  return written;
}

char* Encoder::write_generally(char* at, const Type& type, const void* value) {
  sink_.at = at;
  return model::write(writing_, type, value) ? sink_.at : nullptr;
}

char* Encoder::write(char* at, const Type& type, const void* value) {
  const Form form = form_of(type);
  switch (form) {
    case Form::boolean: return json::put_bool(at, load<bool>(value));
    case Form::int8:
    case Form::int16:
    case Form::int32:
    case Form::int64:
    case Form::uint8:
    case Form::uint16:
    case Form::uint32: return write_wide_integer(at, detail::load_integer(form, value));
    case Form::uint64: return write_wide_integer(at, load<std::uint64_t>(value));
    case Form::float32: return write_real(at, load<float>(value));
    case Form::float64: return write_real(at, load<double>(value));
    case Form::string: return write_string(at, *static_cast<const std::string*>(value));
    case Form::enumeration: {
      const detail::EnumInfo& info = detail::enum_info(type);
      const auto* entry = info.flags || info.numbered || writing_.options->enums == Enums::numbers
                              ? nullptr
                              : info.entry_for(detail::load_integer(form_of(element_of(type)), value));
      if (entry != nullptr) return write_string(at, entry->name);
      break;
    }
    case Form::optional: {
      if (model::may_need_wrapping(element_of(type))) break;
      const void* held = operations_of<detail::OptionalOperations>(type).get(type, value);
      return held != nullptr ? write(at, element_of(type), held) : put(at, "null");
    }
    case Form::list: {
      const auto run = operations_of<detail::ListOperations>(type).run;
      if (run != nullptr && form_of(element_of(type)) != Form::byte)
        return write_run(at, element_of(type), run(type, value));
      break;
    }
    case Form::fixed_array:
      if (form_of(element_of(type)) == Form::byte) break;
      return write_run(at, element_of(type), {value, table_of(type).size / table_of(element_of(type)).size});
    case Form::map: return write_map(at, type, value);
    case Form::variant: return write_variant(at, type, value);
    case Form::pointer: return write_pointer(at, type, value);
    case Form::record: return write_struct(at, type, value);
    case Form::value: return json::write_value(*this, at, *static_cast<const Value*>(value));
    default: break;
  }
  return write_generally(at, type, value);
}

char* Encoder::write_run(char* at, const Type& element, detail::Run run) {
  const auto each = [&](auto write_one) { return write_each(*this, at, run, table_of(element).size, write_one); };
  switch (form_of(element)) {
    case Form::int32:
      return each([](char* to, const char* from) { return write_number(to, load<std::int32_t>(from)); });
    case Form::uint32:
      return each([](char* to, const char* from) { return write_number(to, load<std::uint32_t>(from)); });
    case Form::uint8:
      return each([](char* to, const char* from) { return write_number(to, std::uint32_t{load<std::uint8_t>(from)}); });
    case Form::int64:
      return each([&](char* to, const char* from) { return write_wide_integer(to, load<std::int64_t>(from)); });
    case Form::float32: return each([&](char* to, const char* from) { return write_real(to, load<float>(from)); });
    case Form::float64: return each([&](char* to, const char* from) { return write_real(to, load<double>(from)); });
    case Form::string:
      return each([&](char* to, const void* from) { return write_string(to, *static_cast<const std::string*>(from)); });
    case Form::record: return each([&](char* to, const char* from) { return write_struct(to, element, from); });
    default: return each([&](char* to, const char* from) { return write(to, element, from); });
  }
}

char* Encoder::write_steps(char* at, const Plan& plan, const char* object) {
  if (!enter()) return nullptr;
  for (const Step* step = plan.steps.data();; ++step) {
    at = put_text(room(at), *step);
    const char* value = object + step->offset;
    switch (step->action) {
      case Action::boolean: at = json::put_bool(at, load<bool>(value)); continue;
      case Action::int32: at = write_number(at, load<std::int32_t>(value)); continue;
      case Action::uint32: at = write_number(at, load<std::uint32_t>(value)); continue;
      case Action::int64: at = write_wide_integer(at, load<std::int64_t>(value)); continue;
      case Action::uint64: at = write_wide_integer(at, load<std::uint64_t>(value)); continue;
      case Action::float32: at = write_real(at, load<float>(value)); break;
      case Action::float64: at = write_real(at, load<double>(value)); break;
      case Action::string: at = write_string(at, *reinterpret_cast<const std::string*>(value)); break;
      case Action::record: at = write_struct(at, *step->type, value); break;
      case Action::indirect: at = write(at, *step->type, step->field->reach.from(object)); break;
      case Action::more_text: continue;
      case Action::finish: leave(); return at;
      default: at = write(at, *step->type, value); break;
    }
    if (at == nullptr) [[unlikely]]
      return failed_in(step->field->key);
  }
}

char* Encoder::write_struct(char* at, const Type& type, const void* object) {
  const Plan& plan =
      writing_.is_ordinary ? plan_of(type) : plan_of(writing_.keys_for(type, model::Casing::unreal_struct));
  if (plan.writes_plainly && (writing_.is_ordinary || !writing_.gives_ids())) [[likely]]
    return write_plain_body(at, plan, object);
  return write_generally(at, type, object);
}

char* Encoder::write_object(char* at, Reference object, model::Standing standing) {
  const Plan& plan = plan_of(*object.type);
  const bool is_plain =
      writing_.is_ordinary && plan.writes_plainly && (!standing.top_level || writing_.options->tag.empty());
  switch (is_plain ? model::labelling_of(writing_, *plan.model, standing) : model::Labelling::impossible) {
    case model::Labelling::bare: return write_plain_body(at, plan, object.address);
    case model::Labelling::enveloped:
      if (!enter()) return nullptr;
      at = write_plain_body(write_raw(at, plan.envelope), plan, object.address);
      leave();
      return at != nullptr ? put(room(at), "}") : nullptr;
    case model::Labelling::impossible: break;
  }
  sink_.at = at;
  return model::write_object(writing_, object, standing) ? sink_.at : nullptr;
}

char* Encoder::write_variant(char* at, const Type& type, const void* variant) {
  std::size_t index = 0;
  void* held = const_cast<void*>(operations_of<detail::VariantOperations>(type).get(variant, index));
  const model::Alternative* alternative =
      held != nullptr ? &model::variant_model_of(type).alternatives[index] : nullptr;
  // Without an envelope, the variant has rules of its own.
  const bool is_named =
      alternative != nullptr && alternative->is_class && !alternative->shares_name &&
      detail::class_info(*alternative->type).own.envelope.value_or(writing_.options->envelope) != Envelope::never;
  return is_named ? write_object(at, {alternative->type, held}, {.declared = alternative->type, .in_variant = true})
                  : write_generally(at, type, variant);
}

char* Encoder::write_map(char* at, const Type& type, const void* map) {
  const auto& operations = operations_of<detail::MapOperations>(type);
  if (form_of(*operations.key) != Form::string || writing_.gives_ids()) return write_generally(at, type, map);
  if (!enter()) return nullptr;
  struct State {
    Encoder& encoder;
    const Type& element;
    char* at;
  } state{*this, element_of(type), put(at, "{")};
  const auto write_entry = [](void* given, const void* key, const void* value) {
    auto& [encoder, element, next] = *static_cast<State*>(given);
    next = encoder.write_string(encoder.room(next), detail::as<std::string>(key));
    if (next == nullptr) return false;
    next = encoder.write(put(next, ":"), element, value);
    if (next == nullptr) return encoder.failed_in(detail::as<std::string>(key)) != nullptr;
    return *next++ = ',', true;
  };
  if (!operations.each(type, map, write_entry, &state)) return nullptr;
  leave();
  return json::close(room(state.at), '}');
}

char* Encoder::write_pointer(char* at, const Type& type, const void* pointer) {
  const auto& operations = operations_of<detail::PointerOperations>(type);
  const Type& declared = element_of(type);
  const bool is_alone = operations.ownership == detail::Ownership::unique ||
                        (operations.ownership == detail::Ownership::shared && operations.owners(pointer) == 1);
  Reference pointee{
      &declared, is_alone && form_of(declared) == Form::record ? const_cast<void*>(operations.get(pointer)) : nullptr};
  if (pointee.address != nullptr && detail::class_operations_of(declared).dynamic != nullptr)
    pointee = detail::find_most_derived(pointee);
  const bool is_at_root = pointer == writing_.root.address || pointee.address == writing_.root.address;
  if (pointee.address == nullptr || pointee.type == nullptr || is_at_root || !writing_.is_ordinary)
    return write_generally(at, type, pointer);
  return write_object(at, pointee, {.declared = &declared});
}

}  // namespace waybill::codec
