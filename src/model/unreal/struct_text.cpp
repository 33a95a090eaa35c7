#include "model/unreal/struct_text.hpp"

#include <algorithm>

#include "core/inlining.hpp"
#include "model/keys.hpp"
#include "model/unreal/color_text.hpp"
#include "text/numbers/number_reader.hpp"
#include "text/text.hpp"
#include "text/utf8.hpp"
#include "value/storage.hpp"

namespace waybill::model {
namespace {

using Kind = Type::Kind;

/// Takes the digits of `\x`, `\u` or `\U`.
std::optional<char32_t> take_code(std::string_view& text, char letter) {
  const std::size_t most = letter == 'u' ? 4 : 8;
  char32_t code = 0;
  std::size_t count = 0;
  for (; count < std::min(most, text.size()) && hex_value(text[count]) >= 0; ++count) {
    code = (code << 4) | static_cast<char32_t>(hex_value(text[count]));
  }
  if (count == 0 || (letter != 'x' && count != most) || code > 0x10FFFF) return std::nullopt;
  text.remove_prefix(count);
  return code;
}

/// `text` follows a backslash. As in the engine, what is no escape stays as it is.
void take_escape(std::string_view& text, std::string& plain) {
  if (const std::size_t simple = std::string_view("\\\"'nrt").find(text[0]); simple != std::string_view::npos) {
    plain += "\\\"'\n\r\t"[simple];
    text.remove_prefix(1);
    return;
  }
  std::string_view rest = text.substr(1);
  std::optional<char32_t> code = text[0] == 'x' || to_lower(text[0]) == 'u' ? take_code(rest, text[0]) : std::nullopt;
  if (code && is_high_surrogate(*code) && rest.starts_with("\\u")) {
    rest.remove_prefix(2);
    const char32_t low = take_code(rest, 'u').value_or(0);
    if (is_low_surrogate(low)) code = join_surrogates(*code, low);
  }
  if (!code || is_high_surrogate(*code) || is_low_surrogate(*code)) {
    plain += '\\';
    return;
  }
  append_utf8(plain, *code);
  text = rest;
}

/// What an optional, a pointer or a converter holds. The count ends the search in a type that converts to itself.
const Type* innermost(const Type* type) {
  for (int i = 0; i < 16 && type != nullptr; ++i) {
    if (type->kind() != Kind::optional && type->kind() != Kind::pointer && type->kind() != Kind::converted) break;
    type = type->element();
  }
  return type;
}

const Type* element_at(const Type& list, std::size_t index) {
  if (list.kind() != Kind::tuple) return list.element();
  const auto& tuple = detail::operations_of<detail::TupleOperations>(list);
  return index < tuple.count ? tuple.types[index] : nullptr;
}

/// A rotator prints itself as `P=0 Y=90 R=0`.
std::string_view full_key(const ClassInfo& info, std::string_view key) {
  if (key.size() != 1 || info.fields.size() != 3 || info.keys.loose(key) != NameIndex::none) return key;
  for (const std::string_view angle : {"Pitch", "Yaw", "Roll"}) {
    if (to_upper(key[0]) == angle[0] && info.keys.loose(angle) != NameIndex::none) return angle;
  }
  return key;
}

/// Parentheses stand for structs, lists and maps alike, so only the type can tell which they are.
class Translator {
 public:
  Translator(std::string_view text, std::size_t max_depth) noexcept : rest_(text), depth_left_(max_depth) {}

  Result<Value> translate(const Type& type) {
    Value object;
    const bool whole = rest_.starts_with('(') ? take_value(&type, object) : take_printed(class_info(type), object);
    skip_space();
    if (whole && !rest_.empty()) expected("nothing more");
    if (fault_) return *fault_;
    return object;
  }

 private:
  bool take_printed(const ClassInfo& info, Value& object) {
    ends_at_space_ = true;
    for (; !rest_.empty(); take(',')) {
      if (!take_member(info, object)) return false;
      if (rest_.size() > 1 && rest_[0] == ',' && is_digit(rest_[1])) {
        return fail(ErrorCode::ambiguous, "a comma in one of its numbers could mark decimals or thousands");
      }
    }
    return matched_ || fail(ErrorCode::unknown_key, "none of its keys is a field");
  }

  /// `declared` is null for the value of an unknown key.
  bool take_value(const Type* declared, Value& value) {
    skip_space();
    const Type* type = innermost(declared);
    const Kind kind = type != nullptr ? type->kind() : Kind::string;
    const bool is_list = kind == Kind::array || kind == Kind::tuple;
    if (!rest_.starts_with('(') || (!is_list && kind != Kind::map && kind != Kind::record))
      return take_scalar(kind, value);
    if (depth_left_ == 0) return fail(ErrorCode::limit, "it is nested too deeply (limit: max_depth)");
    --depth_left_;
    take('(');
    value = is_list ? Value::array() : Value::object();
    while (!take(')')) {
      if (!take_item(*type, value)) return false;
      if (!take(',') && !rest_.starts_with(')')) return expected("',' or ')'");
    }
    ++depth_left_;
    return true;
  }

  bool take_item(const Type& type, Value& container) {
    if (type.kind() == Kind::record) return take_member(class_info(type), container);
    if (type.kind() != Kind::map) {
      const Type* element = element_at(type, container.size());
      return take_value(element, container.push_back({}));
    }
    if (!take('(')) return expected("'(' before a key and its value");
    Value key;
    if (!take_value(nullptr, key)) return false;
    if (!take(',')) return expected("',' after the key");
    Value* value = add_member(container, key.get<std::string_view>().value_or(""));
    return value != nullptr && take_value(type.element(), *value) && (take(')') || expected("')'"));
  }

  bool take_member(const ClassInfo& info, Value& object) {
    const Type* type = nullptr;
    Value* value = take_key(info, object, type);
    return value != nullptr && take_value(type, *value);
  }

  Value* add_member(Value& object, std::string_view key) {
    if (!object.contains(key)) return &object[key];
    return fail(ErrorCode::repeated_key, concat("the key ", in_quotes(key), " is repeated")), nullptr;
  }

  WAYBILL_APART Value* take_key(const ClassInfo& info, Value& object, const Type*& type) {
    skip_space();
    const std::size_t stop = std::min(rest_.find_first_of("=,()[\""), rest_.size());
    std::optional<std::string> key(trimmed(rest_.substr(0, stop)));
    rest_.remove_prefix(stop);
    if (key->empty()) key = take_quoted(rest_);
    if (!key) return expected("a key"), nullptr;
    if (!take('=')) return expected("'=' after the key"), nullptr;
    const std::string_view name = full_key(info, *key);
    if (const Meaning meaning = meaning_of(info, name); meaning.role == Role::field) {
      type = info.fields[meaning.field].type;
      matched_ = true;
    }
    return add_member(object, name);
  }

  WAYBILL_APART bool take_scalar(Kind kind, Value& value) {
    const bool quoted = rest_.starts_with('"');
    const std::optional<std::string> text = quoted ? take_quoted(rest_) : take_bare();
    if (!text) return fail(ErrorCode::type_mismatch, "a quote or parenthesis is never closed");
    // Such a string would be translated in its turn, and so on at each level.
    if (kind == Kind::record && text->find('(') != std::string::npos) {
      return fail(ErrorCode::type_mismatch, concat("expected a struct in parentheses, found ", in_quotes(*text)));
    }
    const char* end = text->data() + text->size();
    const bool any = kind == Kind::value || kind == Kind::variant;
    const bool takes_number = any || kind == Kind::integer || kind == Kind::real || kind == Kind::duration;
    if (!quoted && takes_number && skip_number(text->data(), end) == end) {
      value = detail::number_from(*text);
    } else if (!quoted && any && (*text == "True" || *text == "False")) {
      value = *text == "True";
    } else if (text->empty() && (kind == Kind::array || kind == Kind::map)) {
      value = kind == Kind::array ? Value::array() : Value::object();
    } else {
      value = *text;
    }
    return true;
  }

  /// A word, a number, or something like `NSLOCTEXT("a", "b", "c")`, as it stands.
  std::optional<std::string> take_bare() {
    const char* first = rest_.data();
    std::size_t open = 0;
    while (!rest_.empty()) {
      const char c = rest_[0];
      if (open == 0 && (c == ',' || c == ')' || (ends_at_space_ && is_space(c)))) break;
      if (c == '"') {
        if (!take_quoted(rest_)) return std::nullopt;
        continue;
      }
      if (c == '(') ++open;
      if (c == ')') --open;
      rest_.remove_prefix(1);
    }
    if (open != 0) return std::nullopt;
    return std::string(trimmed({first, rest_.data()}));
  }

  void skip_space() noexcept {
    while (!rest_.empty() && is_space(rest_[0])) rest_.remove_prefix(1);
  }
  bool take(char c) noexcept {
    skip_space();
    if (!rest_.starts_with(c)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  WAYBILL_COLD bool expected(std::string_view what) {
    return fail(ErrorCode::type_mismatch,
                concat("expected ", what, " at ", rest_.empty() ? "its end" : in_quotes(shortened(rest_, 30))));
  }
  WAYBILL_COLD bool fail(ErrorCode code, std::string_view reason) {
    fault_.emplace(code, std::string(reason));
    return false;
  }

  std::string_view rest_;
  std::size_t depth_left_;
  std::optional<Error> fault_;
  bool ends_at_space_ = false;
  bool matched_ = false;
};

}  // namespace

std::optional<std::string> take_quoted(std::string_view& text) {
  if (!text.starts_with('"')) return std::nullopt;
  std::string plain;
  for (std::string_view rest = text.substr(1); !rest.empty();) {
    const char c = rest[0];
    rest.remove_prefix(1);
    if (c == '"') return text = rest, plain;
    if (c == '\\' && !rest.empty()) {
      take_escape(rest, plain);
    } else {
      plain += c;
    }
  }
  return std::nullopt;
}

std::string quoted_for_unreal(std::string_view text) {
  std::string quoted = "\"";
  for (const char c : text) {
    const std::size_t escape = std::string_view("\\\"\n\r\t").find(c);
    if (escape != std::string_view::npos) quoted += '\\';
    quoted += escape != std::string_view::npos ? "\\\"nrt"[escape] : c;
  }
  return quoted + '"';
}

Result<Value> parse_struct_text(std::string_view text, const Type& type, std::size_t max_depth) {
  text = trimmed(text);
  const std::vector<FieldInfo>& fields = class_info(type).fields;
  // The engine reads a gameplay tag from its bare name too.
  if (fields.size() == 1 && equal_ignoring_case(fields[0].key, "TagName") &&
      text.find_first_of("(=") == std::string_view::npos) {
    return Value::object({{fields[0].key, text}});
  }
  const bool has_members = text.starts_with('(') || text.find('=') != std::string_view::npos;
  Result<Value> object =
      has_members ? Translator(text, max_depth).translate(type) : parse_color_text(text, detail::class_info(type));
  if (object) return object;
  return Error(object.error().code(),
               concat(in_quotes(text), " is not a ", type.name(), ": ", object.error().reason()));
}

}  // namespace waybill::model
