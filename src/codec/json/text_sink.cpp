#include "codec/json/text_sink.hpp"

#include <algorithm>

#include "codec/json/encoder.hpp"
#include "text/base64.hpp"
#include "text/text.hpp"

namespace waybill::codec {

using json::put;

char* TextSink::next() {
  char* position = encoder_->room(at);
  const char before = encoder_->offset_of(position) != start_ ? position[-1] : ':';
  if (before != ':' && before != ',' && before != '[' && before != '{') *position++ = ',';
  return position;
}

void TextSink::null() { at = put(next(), "null"); }
void TextSink::boolean(bool truth) { at = json::put_bool(next(), truth); }
void TextSink::integer(std::int64_t number) { at = write_number(next(), number); }
void TextSink::integer(std::uint64_t number) { at = write_number(next(), number); }
bool TextSink::real(float number) { return move_to(encoder_->write_real(next(), number)); }
bool TextSink::real(double number) { return move_to(encoder_->write_real(next(), number)); }
bool TextSink::numeral(std::string_view text) { return move_to(encoder_->write_raw(next(), text)); }
bool TextSink::string(std::string_view text) { return move_to(encoder_->write_string(next(), text)); }

void TextSink::bytes(std::span<const std::byte> data) {
  at = put(write_base64(put(encoder_->room(next(), base64_size(data.size())), "\""), data), "\"");
}

bool TextSink::open(model::Shape shape) {
  at = shape == model::array_shape ? put(next(), "[") : put(next(), "{");
  return encoder_->enter();
}

bool TextSink::close(model::Shape shape) {
  encoder_->leave();
  at = encoder_->room(at);
  *at++ = shape == model::array_shape ? ']' : '}';
  return true;
}

bool TextSink::key(std::string_view text) { return string(text) && move_to(put(at, ":")); }

// Escaped, as .NET does it.
bool TextSink::literal_key(std::string_view text) {
  return move_to(encoder_->write_raw(next(), concat(R"("\u0024)", text.substr(1), "\":")));
}

std::size_t TextSink::mark() { return encoder_->offset_of(at = next()); }

model::Lead TextSink::lead_since(std::size_t mark) const {
  const std::string_view text(encoder_->position_of(mark), at);
  switch (text[0]) {
    case '{': return {model::object_shape, text.starts_with("{\"$") ? text.substr(2, text.find('"', 2) - 2) : ""};
    case '[': return {model::array_shape};
    case '"': return {model::string_shape};
    case 'n': return {model::null_shape};
    case 't':
    case 'f': return {model::boolean_shape};
    default: return {std::ranges::all_of(text.substr(1), is_digit) ? model::integer_shape : model::real_shape};
  }
}

void TextSink::wrap(std::size_t mark, std::optional<std::size_t> index) {
  const std::string opening = index ? concat(R"({"$index":)", *index, R"(,"$value":)") : R"({"$value":)";
  at = encoder_->room(at, opening.size());
  char* first = encoder_->position_of(mark);
  std::memmove(first + opening.size(), first, static_cast<std::size_t>(at - first));
  opening.copy(first, opening.size());
  at = put(at + opening.size(), "}");
}

bool TextSink::add_fraction() { return move_to(put(at, ".0")); }

void TextSink::restart() { at = encoder_->restart(); }

bool TextSink::write(model::Writing& /*writing*/, const Type& type, const void* value) {
  return move_to(encoder_->write(next(), type, value));
}

bool TextSink::write_plain(model::Writing& /*writing*/, const model::Keys& keys, const void* object) {
  return move_to(encoder_->write_plain_body(next(), plan_of(keys), object));
}

bool TextSink::write_fields(model::Writing& writing, const model::Keys& keys, const void* object) {
  const Plan& plan = plan_of(keys);
  if (keys.fields.empty() || !plan.tag_opening.empty()) return Sink::write_fields(writing, keys, object);
  // The steps open and close an object of their own, whose braces give way to what is around them.
  char* const first = next() - 1;
  const std::size_t joint = encoder_->offset_of(first);
  const char before = *first;
  encoder_->leave();
  if (!move_to(encoder_->write_steps(first, plan, static_cast<const char*>(object)))) return false;
  *encoder_->position_of(joint) = before;
  --at;
  return encoder_->enter();
}

bool TextSink::fail(const Error& error) { return encoder_->fail(error) != nullptr; }
bool TextSink::failed_in(std::string_view key) { return encoder_->failed_in(key) != nullptr; }
bool TextSink::failed_in(std::size_t index) { return encoder_->failed_in(index) != nullptr; }
Error TextSink::error() const { return encoder_->error(); }

}  // namespace waybill::codec
