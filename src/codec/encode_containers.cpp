// Writes lists, maps, tuples, variants and converted values.
#include "codec/encoder.hpp"
#include "codec/variants.hpp"
#include "codec/visit.hpp"
#include "text/base64.hpp"

namespace waybill::codec {
namespace {

using detail::ListOperations;
using detail::Run;
using json::put;

/// Calls `write(at, element)` for each, with commas and brackets.
template <class Write>
WAYBILL_INLINE char* write_each(json::Writer& writer, char* at, Run run, std::size_t stride, Write write) {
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

/// Empty unless the elements are contiguous.
std::optional<Run> run_of(const Type& type, const void* list) {
  const detail::Table& table = table_of(type);
  if (table.form == Form::fixed_array) return Run{list, table.size / table_of(*table.element).size};
  const auto& operations = operations_of<ListOperations>(type);
  return operations.run != nullptr ? std::optional(operations.run(type, list)) : std::nullopt;
}

}  // namespace

char* Encoder::splice(char* at, std::size_t offset, std::size_t removed, std::string_view text) {
  at = room(at, text.size());
  char* place = position_of(offset);
  std::memmove(place + text.size(), place + removed, static_cast<std::size_t>(at - place) - removed);
  text.copy(place, text.size());
  return at + text.size() - removed;
}

char* Encoder::write_run(char* at, const Type& element, Run run) {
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

char* Encoder::write_bytes(char* at, const Type& type, const void* list) {
  std::vector<std::byte> gathered;
  std::optional<Run> run = run_of(type, list);
  if (!run) {
    auto gather = [&](const void*, const void* byte) { return gathered.push_back(load<std::byte>(byte)), true; };
    operations_of<ListOperations>(type).each(type, list, visit_with(gather), &gather);
    run = Run{gathered.data(), gathered.size()};
  }
  at = put(room(at, base64_size(run->count)), "\"");
  return put(write_base64(at, {static_cast<const std::byte*>(run->first), run->count}), "\"");
}

char* Encoder::write_list(char* at, const Type& type, const void* list) {
  const Type& element = *table_of(type).element;
  if (form_of(element) == Form::byte && !for_unreal()) return write_bytes(at, type, list);
  if (const std::optional<Run> run = run_of(type, list)) return write_run(at, element, *run);
  if (!enter()) return nullptr;
  *at++ = '[';
  std::size_t index = 0;
  auto write_one = [&](const void*, const void* value) {
    at = write(room(at), element, value);
    if (at == nullptr) return false;
    *at++ = ',';
    ++index;
    return true;
  };
  if (!operations_of<ListOperations>(type).each(type, list, visit_with(write_one), &write_one)) return failed_in(index);
  leave();
  return json::close(room(at), ']');
}

char* Encoder::write_key(char* at, const Type& type, const void* key) {
  if (form_of(type) == Form::string) return write_string(at, *static_cast<const std::string*>(key));
  const std::size_t start = offset_of(at);
  at = write(at, type, key);
  if (at == nullptr || *position_of(start) == '"') return at;
  if (*position_of(start) == '{' || *position_of(start) == '[' || *position_of(start) == 'n') {
    return fail(ErrorCode::bad_class, concat("a ", type.name(),
                                             " cannot be a map's key in JSON; give it a Converter to a "
                                             "string, or use a vector of pairs"));
  }
  return put(splice(at, start, 0, "\""), "\"");
}

char* Encoder::write_map(char* at, const Type& type, const void* map) {
  const auto& operations = operations_of<detail::MapOperations>(type);
  if (!enter()) return nullptr;
  *at++ = '{';
  const std::size_t first = offset_of(at);
  auto write_entry = [&](const void* key, const void* value) {
    const std::size_t start = offset_of(at);
    at = write_key(room(at), *operations.key, key);
    if (at == nullptr) return false;
    const std::size_t length = offset_of(at) - start;
    at = write(put(at, ":"), *table_of(type).element, value);
    if (at == nullptr) return failed_in(std::string_view(position_of(start + 1), length - 2)), false;
    *at++ = ',';
    return true;
  };
  if (!operations.each(type, map, visit_with(write_entry), &write_entry)) return nullptr;
  leave();
  at = json::close(room(at), '}');
  // In a document with ids, a reader takes a first key spelled so for the id that .NET gives a dictionary.
  const bool misleads =
      targets_ && targets_->gives_ids() && std::string_view(position_of(first), at).starts_with(R"("$id")");
  return misleads ? splice(at, first + 1, 1, "\\u0024") : at;
}

char* Encoder::write_tuple(char* at, const Type& type, const void* tuple) {
  const auto& operations = operations_of<detail::TupleOperations>(type);
  std::size_t index = 0;
  return write_each(*this, at, {nullptr, operations.count}, 0, [&](char* to, const char*) {
    const std::size_t i = index++;
    return write(to, *operations.types[i], operations.get(const_cast<void*>(tuple), i));
  });
}

char* Encoder::write_converted(char* at, const Type& type, const void* value) {
  auto write_as = [&](const void*, const void* converted) {
    at = write(at, *table_of(type).element, converted);
    return true;
  };
  operations_of<detail::ConverterOperations>(type).to(value, visit_with(write_as), &write_as);
  return at;
}

char* Encoder::write_variant(char* at, const Type& type, const void* variant) {
  std::size_t index = 0;
  const void* held = operations_of<detail::VariantOperations>(type).get(variant, index);
  if (held == nullptr)
    return fail(ErrorCode::invalid_argument, "this variant holds nothing, since an exception emptied it");
  const VariantPlan& plan = variant_plan_of(type);
  const Alternative& alternative = plan.alternatives[index];
  const std::size_t start = offset_of(at);
  if (alternative.is_class) {
    const bool bare = envelope_choice(alternative.type) == Envelope::never;
    if (bare && plan.object_alternatives > 1) {
      return fail(ErrorCode::invalid_argument, concat("without an envelope, a ", alternative.type->name(), " in a ",
                                                      type.name(), " could not be read back; allow envelopes"));
    }
    at = write_object(at, {alternative.type, const_cast<void*>(held)},
                      {.declared = alternative.type, .in_variant = true});
    if (at == nullptr || !alternative.shares_name) return at;
  } else {
    at = write(at, *alternative.type, held);
    if (at == nullptr) return nullptr;
    const std::string_view text(position_of(start), at);
    if (for_unreal() || plan.reads_back(text, index)) return at;
    // With a fraction, a whole number is not taken for an integer.
    if (shape_of_text(text) == integer_shape && plan.reads_back("0.0", index)) return put(at, ".0");
  }
  return put(splice(at, start, 0, concat(R"({"$index":)", index, R"(,"$value":)")), "}");
}

}  // namespace waybill::codec
