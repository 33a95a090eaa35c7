#include "codec/decode_unreal.hpp"

#include "codec/struct_text.hpp"

namespace waybill::codec {

const char* read_struct_text(Decoder& decoder, const char* at, const Type& type, void* object) {
  const auto mismatch = [&] { return decoder.mismatch(at, concat("an object (", type.name(), ")")); };
  if (decoder.peek(at) != '"' || decoder.strict()) return mismatch();
  std::string_view text;
  const char* after = decoder.read_string(at, text);
  if (after == nullptr) return nullptr;
  const Result<std::string> json = struct_text_as_json(text, type, decoder.depth_left());
  if (!json) return decoder.fail(at, json.error());
  if (json->empty()) return mismatch();
  const auto read_fields = [&](const char* open) { return decoder.read(open, type, object); };
  return decoder.read_inner(*json, at, read_fields) ? after : nullptr;
}

bool find_class_name(json::Reader& reader, const char* open, const char*& name, const char*& type) {
  const std::size_t depth = reader.depth_left();
  const char* after =
      reader.each_member(open, [&](std::string_view key, const char*, const char* value) -> const char* {
        const Role role = reader.peek(value) == '"' ? role_of(key) : Role::unknown;
        if (role == Role::type) type = value;
        if (role != Role::class_name) return reader.look_past(value);
        name = value;
        return nullptr;
      });
  reader.retry(depth);
  return name != nullptr || after != nullptr;
}

}  // namespace waybill::codec
