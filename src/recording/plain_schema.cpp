#include "recording/plain_schema.hpp"

#include <algorithm>
#include <cstddef>
#include <vector>

#include <waybill/codec/cbor.hpp>
#include <waybill/codec/convert.hpp>

#include "codec/message.hpp"
#include "text/bytes.hpp"
#include "text/names.hpp"
#include "text/text.hpp"

namespace waybill::recording {
namespace {

using Kind = Type::Kind;

Value of_type(std::string_view name) { return Value::object({{"type", name}}); }

const Type* unwrapped(const Type* type) {
  const auto wraps = [](Kind kind) {
    return kind == Kind::optional || kind == Kind::pointer || kind == Kind::converted;
  };
  while (type != nullptr && wraps(type->kind())) type = type->element();
  return type;
}

const Field* field_for(const Type& type, std::string_view key) {
  const Field* loose = nullptr;
  for (const Field& field : type.fields()) {
    if (field.key() == key) return &field;
    if (fold(field.key()) == fold(key)) loose = &field;
  }
  return loose;
}

/// Each function gives null for what has no plain schema. A type may be null, and so may a sample.
class PlainSchema {
 public:
  Value of(const Type* type, const Value& sample) {
    type = unwrapped(type);
    if (left_ == 0 || open_.size() == deepest) return {};
    --left_;
    // With no sample to end it, a class that holds itself would go on for ever.
    if (sample.is_null() && (type == nullptr || std::ranges::find(open_, type) != open_.end())) return {};
    open_.push_back(type);
    Value schema = sample.is_null() ? of_unseen(*type) : of_seen(type, sample);
    open_.pop_back();
    return schema;
  }

 private:
  static constexpr std::size_t deepest = 32;

  static bool holds_bytes(const Type& type) {
    return type.kind() == Kind::array && *type.element() == type_of<std::byte>();
  }

  static Value of_bytes() { return Value::object({{"type", "string"}, {"contentEncoding", "base64"}}); }

  Value of_seen(const Type* type, const Value& sample) {
    const Kind kind = type != nullptr ? type->kind() : Kind::value;
    if (sample.is_object()) return of_object(kind == Kind::record ? type : nullptr, sample);
    if (sample.is_array()) return of_array(kind == Kind::array ? type->element() : nullptr, sample[std::size_t{0}]);
    if (sample.is_bool()) return of_type("boolean");
    if (sample.is_number() || kind == Kind::real) return of_type(kind == Kind::integer ? "integer" : "number");
    const bool is_bytes = sample.kind() == Value::Kind::bytes || (type != nullptr && holds_bytes(*type));
    return is_bytes ? of_bytes() : of_type("string");
  }

  Value of_unseen(const Type& type) {
    switch (type.kind()) {
      case Kind::boolean: return of_type("boolean");
      case Kind::integer: return of_type("integer");
      case Kind::real:
      case Kind::duration: return of_type("number");
      case Kind::string:
      case Kind::enumeration:
      case Kind::time_point: return of_type("string");
      case Kind::array: return holds_bytes(type) ? of_bytes() : of_array(type.element(), {});
      case Kind::record: return of_object(&type, {});
      default: return {};
    }
  }

  Value of_array(const Type* element, const Value& first) {
    const Value items = of(element, first);
    if (items.is_null() || items["type"] == "array" || items.contains("contentEncoding")) return {};
    return Value::object({{"type", "array"}, {"items", items}});
  }

  Value of_object(const Type* type, const Value& sample) {
    Value properties = Value::object();
    const auto add = [&](std::string_view key, const Type* inner, const Value& value) {
      if (Value schema = of(inner, value); !schema.is_null()) properties[key] = std::move(schema);
    };
    std::vector<const Field*> seen;
    bool is_envelope = false;
    for (const auto [key, value] : sample.members()) {
      if (left_ == 0) break;
      const Field* field = seen.emplace_back(type != nullptr ? field_for(*type, key) : nullptr);
      if (field != nullptr) learn_spelling(field->key(), key);
      const bool is_body = field == nullptr && value.is_object() && equal_ignoring_case(key, "Body");
      is_envelope = is_envelope || is_body;
      add(key, field != nullptr ? &field->type() : is_body ? type : nullptr, value);
    }
    for (const Field& field : type != nullptr && !is_envelope ? type->fields() : std::span<const Field>()) {
      if (std::ranges::find(seen, &field) == seen.end()) add(respell_(field.key()), &field.type(), {});
    }
    return Value::object({{"type", "object"}, {"properties", properties}});
  }

  // A key that the sample lacks is spelt as the others are.
  void learn_spelling(std::string_view declared, std::string_view key) {
    for (const auto respell : {respell_, camel_case, pascal_case, snake_case, converter_case}) {
      if (respell(declared) != key) continue;
      respell_ = respell;
      return;
    }
  }

  std::string (*respell_)(std::string_view) = [](std::string_view key) { return std::string(key); };
  std::size_t left_ = 2000;
  std::vector<const Type*> open_;
};

}  // namespace

std::shared_ptr<const RecordedSchema> plain_schema(const RecordedChannel& channel, std::string_view first_message,
                                                   const ReadOptions& options) {
  const Result<Value> sample = channel.encoding == "cbor" ? from_cbor<Value>(std::as_bytes(std::span(first_message)))
                                                          : from_json<Value>(without_trailing_nuls(first_message));
  if (!sample || !sample->is_object()) return nullptr;
  const Type* type = codec::find_class(nullptr, channel.class_name, options).value_or(nullptr);
  Value schema = PlainSchema().of(type, *sample);
  if (type == nullptr) schema["description"] = "Inferred from the first message";
  const Result<std::string> text = to_json(schema);
  if (!text) return nullptr;
  const std::string& name = channel.class_name.empty() ? channel.topic : channel.class_name;
  return std::make_shared<const RecordedSchema>(RecordedSchema{name, "jsonschema", *text});
}

}  // namespace waybill::recording
