#include "link/format.hpp"

#include <algorithm>

#include "codec/message.hpp"
#include "reflect/instances.hpp"
#include "text/text.hpp"
#include "text/utf8.hpp"

namespace waybill::links::format {
namespace {

constexpr std::string_view before_name = R"({"Type":")";
constexpr std::string_view after_name = R"(","Body":{)";

void append_escape(std::string& text, char16_t unit) {
  constexpr std::string_view digits = "0123456789abcdef";
  text += "\\u";
  for (int shift = 12; shift >= 0; shift -= 4) text += digits[(unit >> shift) & 15];
}

}  // namespace

Result<void> append(detail::Reference object, Buffer& out, const WriteOptions& options) {
  return codec::append_message(object, out, options);
}

detail::Reference held_in(detail::Reference object) {
  using detail::operations_of;
  const Type& type = *object.type;
  const Type* inner = type.element();
  const void* held = nullptr;
  switch (detail::form_of(type)) {
    case detail::Form::record: return detail::most_derived(object).value_or(object);
    case detail::Form::object: {
      const detail::Reference instance = detail::ObjectAccess::held(*static_cast<const Object*>(object.address));
      return instance.address != nullptr ? instance : object;
    }
    case detail::Form::pointer: held = operations_of<detail::PointerOperations>(type).get(object.address); break;
    case detail::Form::optional:
      held = operations_of<detail::OptionalOperations>(type).get(type, object.address);
      break;
    case detail::Form::variant: {
      const auto& variant = operations_of<detail::VariantOperations>(type);
      std::size_t index = 0;
      held = variant.get(object.address, index);
      if (held != nullptr) inner = variant.types[index];
      break;
    }
    default: break;
  }
  return held != nullptr ? held_in({inner, const_cast<void*>(held)}) : object;
}

// In JSON only strings hold other characters, so no parsing is needed.
std::string escaped_to_ascii(std::string_view text) {
  std::string ascii;
  while (!text.empty()) {
    const char32_t character = take_code_point(text);
    if (character < 0x80) {
      ascii += static_cast<char>(character);
    } else if (character < 0x10000) {
      append_escape(ascii, static_cast<char16_t>(character));
    } else {
      append_escape(ascii, high_surrogate_of(character));
      append_escape(ascii, low_surrogate_of(character));
    }
  }
  return ascii;
}

Peek peek(std::string_view text, std::string& storage, const ReadOptions& options) {
  const std::optional<std::string_view> name = codec::class_name_in(text, storage, options);
  const bool has_prefix = name && text.starts_with(before_name) && name->data() == text.data() + before_name.size();
  return {name, text.substr(0, has_prefix ? before_name.size() + name->size() + after_name.size() : 0)};
}

Opening opening_of(std::string_view text) noexcept {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  const std::string_view::iterator first = std::ranges::find_if_not(text, is_space);
  if (first == text.end()) return Opening::other;
  if (*first == '{') return Opening::object;
  return *first == '[' ? Opening::array : Opening::other;
}

bool refers_to_itself(std::string_view text) noexcept {
  std::size_t at = 0;
  while (at < text.size() && text[at] != '"') ++at;
  return text.substr(at).starts_with(R"("$id")");
}

Result<void> read(std::string_view text, detail::Reference object, const ReadOptions& options) {
  return codec::read_message(text, object, options);
}

// Reading it as a message finds a stranger, and reading it as a document finds a pointer into what will move.
Result<void> read_movable(std::string_view text, detail::Reference object, const ReadOptions& options) {
  if (text.find(R"("$ref")") == std::string_view::npos) return read(text, object, options);
  detail::Temporary trial(*object.type);
  if (!trial.construct({nullptr, options.user})) return detail::cannot_construct(*object.type);
  if (Result<void> fits = read(text, {object.type, trial.address()}, options); !fits) return fits;
  return detail::read_from(text, object, detail::Into::fresh, options);
}

Result<Object> read(std::string_view text, const Type& type, const ReadOptions& options) {
  return codec::read_message(text, type, options);
}

bool is_foreign(const Error& error) noexcept {
  return error.code() == ErrorCode::syntax || error.code() == ErrorCode::encoding;
}

Result<const Type*> find_class(std::string_view name, const ReadOptions& options) {
  return codec::find_class(nullptr, name, options);
}

std::uint64_t registry_stamp(const ReadOptions& options) { return codec::registry_stamp(options); }

}  // namespace waybill::links::format
