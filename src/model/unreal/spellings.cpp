#include "model/unreal/spellings.hpp"

#include <algorithm>

#include "model/read/forms.hpp"
#include "model/unreal/struct_text.hpp"
#include "text/text.hpp"

namespace waybill::model {
namespace {

Reference part_of_pair(Reference pair, std::size_t index) {
  const auto& tuple = operations_of<detail::TupleOperations>(*pair.type);
  return {tuple.types[index], tuple.get(pair.address, index)};
}

bool is_integer_bit_field(const Type& type) {
  return operations_of<detail::ConverterOperations>(type).subject == detail::Subject::bit_field &&
         detail::is_integer(form_of(element_of(type)));
}

/// Writes a value as the engine exports it.
class Exporter {
 public:
  explicit Exporter(const WriteOptions& options) : options_(&options), depth_left_(options.max_depth) {}

  Result<std::string> text_of(Reference value) {
    if (!add(value, true)) return *fault_;
    return std::move(text_);
  }

 private:
  /// What a converter gives, such as a guid or a key, is quoted only where it must be.
  bool add(Reference value, bool quotes_words) {
    const Form form = form_of(*value.type);
    if (is_scalar(*value.type)) return add_scalar(value, quotes_words);
    if (depth_left_ == 0) return fail({ErrorCode::limit, "this key is nested too deeply (limit: max_depth)"});
    const Scoped deeper(depth_left_, depth_left_ - 1);
    if (form == Form::converted) {
      const Result<bool> added = with_converted(value, [&](Reference converted) { return add(converted, false); });
      return added ? *added : fail(added.error());
    }
    text_ += '(';
    bool added = false;
    if (form == Form::record) {
      added = std::ranges::all_of(class_info(*value.type).fields,
                                  [&](const FieldInfo& field) { return add_field(field, value.address); });
    } else if (form == Form::list || form == Form::set || form == Form::fixed_array || form == Form::tuple) {
      added = each_element(value, [&](Reference element) { return separate(), add(element, true); });
    } else {
      return fail({ErrorCode::bad_class, concat("Unreal has no text for a ", value.type->name(),
                                                " inside a map's key; give the key a Converter to a string")});
    }
    text_ += ')';
    return added;
  }

  bool add_field(const FieldInfo& field, const void* object) {
    std::string name = field.unreal_key.empty() ? field.key : field.unreal_key;
    const bool is_flag = name.size() > 1 && name[0] == 'b' && is_upper(name[1]);
    if (!name.empty() && !is_flag && field.unreal_key.empty()) name[0] = to_upper(name[0]);
    separate();
    text_ += concat(is_word(name) ? name : quoted_for_unreal(name), "=");
    return add({field.type, field.reach.from(object)}, true);
  }

  bool add_scalar(Reference value, bool quotes_words) {
    if (form_of(*value.type) == Form::boolean) return text_ += load<bool>(value.address) ? "True" : "False", true;
    const Result<std::string> text = key_text(value, *options_);
    if (!text) return fail(text.error());
    const bool is_text = value.type->kind() == Type::Kind::string;
    const bool is_quoted =
        is_text ? quotes_words || !is_word(*text) : text->find_first_of(",()\"") != std::string::npos;
    text_ += is_quoted ? quoted_for_unreal(*text) : *text;
    return true;
  }

  static bool is_word(std::string_view text) { return !text.empty() && std::ranges::all_of(text, is_identifier_byte); }

  void separate() {
    if (text_.back() != '(') text_ += ',';
  }

  bool fail(const Error& error) { return fault_.emplace(error), false; }

  const WriteOptions* options_;
  std::size_t depth_left_;
  std::string text_;
  std::optional<Error> fault_;
};

/// The last string of `NSLOCTEXT("Menu", "K7", "Quit")` or `INVTEXT("Quit")`. Any other text is displayed as it is.
std::string displayed_text(std::string_view text) {
  std::string shown(text);
  if (!text.starts_with("NSLOCTEXT(") && !text.starts_with("INVTEXT(")) return shown;
  for (std::size_t quote = text.find('"'); quote != std::string_view::npos; quote = text.find('"')) {
    text.remove_prefix(quote);
    std::optional<std::string> argument = take_quoted(text);
    if (!argument) break;
    shown = std::move(*argument);
  }
  return shown;
}

}  // namespace

bool is_keyed_by_struct(const Type& type) {
  if (form_of(type) != Form::set || !operations_of<detail::ListOperations>(type).is_map) return false;
  const Type* key = operations_of<detail::TupleOperations>(element_of(type)).types[0];
  return form_of(form_of(*key) == Form::converted ? element_of(*key) : *key) == Form::record;
}

Position read_keyed_by_struct(Reading& reading, Position at, Reference map) {
  Position key_at = nullptr;
  const auto each = [&](Source::ReadElement read) {
    return reading.source->each_member(
        at, [&](std::string_view, Position key, Position value) { return key_at = key, read(value); });
  };
  const auto read_pair = [&](Position value_at, Temporary& room) -> Position {
    if (!room.construct(reading.construction())) return reading.source->mismatch(at, "an array of pairs");
    const Reference key = part_of_pair({&element_of(*map.type), room.address()}, 0);
    const Reference value = part_of_pair({&element_of(*map.type), room.address()}, 1);
    return reading.read(key_at, *key.type, key.address) != nullptr ? reading.read(value_at, *value.type, value.address)
                                                                   : nullptr;
  };
  return read_elements(reading, at, map, each, read_pair);
}

bool write_keyed_by_struct(Writing& writing, Reference map) {
  Sink& sink = *writing.sink;
  const auto write_entry = [&](Reference pair) {
    const Result<std::string> key = Exporter(*writing.options).text_of(part_of_pair(pair, 0));
    if (!key) return sink.fail(key.error());
    return sink.key(*key) && (writing.write(part_of_pair(pair, 1)) || sink.failed_in(*key));
  };
  return sink.open(object_shape) && each_element(map, write_entry) && sink.close(object_shape);
}

bool takes_boolean(Reference bit_field) {
  if (!is_integer_bit_field(*bit_field.type)) return false;
  if (bit_field.address == nullptr) return true;
  const Type& number = element_of(*bit_field.type);
  std::uint64_t before = 0;
  (void)with_converted(bit_field,
                       [&](Reference held) { return std::memcpy(&before, held.address, table_of(number).size), true; });
  std::uint64_t two = 0;
  detail::store_integer(number, &two, 2);
  if (!convert(bit_field, &two)) return true;
  (void)convert(bit_field, &before);
  return false;
}

bool write_converted_for_unreal(Writing& writing, const Type& type, Reference converted) {
  if (is_integer_bit_field(type) && operations_of<detail::ConverterOperations>(type).is_named_as_boolean) {
    const std::int64_t bits = detail::load_integer(form_of(*converted.type), converted.address);
    if (bits == 0 || bits == 1) return writing.sink->boolean(bits == 1), true;
  }
  // A DataTable's import understands a text's macro, and the plugin would display it.
  if (writing.is_message && form_of(*converted.type) == Form::string &&
      detail::info_of(type).full_name == "waybill::unreal::Text") {
    return writing.sink->string(displayed_text(detail::as<std::string>(converted.address)));
  }
  return writing.write(converted);
}

}  // namespace waybill::model
