#include "inspect/json_text.hpp"

#include <cstddef>

#include <waybill/codec/json_text.hpp>

#include "text/encoding.hpp"
#include "text/json/lexical.hpp"
#include "text/text.hpp"

namespace waybill::inspect {
namespace {

/// With no file name before it, `2:5:` would puzzle.
Error in_words(const Error& error) {
  if (error.line() == 0) return {error.code(), error.message()};
  return {error.code(), concat("Line ", error.line(), ", column ", error.column(), ": ", printable(error.reason()))};
}

/// The reader forgives a raw tab in a string, but others do not.
void append_string(std::string& out, std::string_view token) {
  for (std::size_t tab = 0; (tab = token.find('\t')) != std::string_view::npos; token.remove_prefix(tab + 1)) {
    (out += token.substr(0, tab)) += R"(\t)";
  }
  out += token;
}

void append_word(std::string& out, std::string_view token, NonFinite non_finite) {
  if (is_digit(token.back()) || token == "true" || token == "false" || token == "null") {
    out += token;
    return;
  }
  Buffer room;
  const std::string_view respelled = compact_json(token, room).value_or(token);
  out += respelled.starts_with('"') && non_finite == NonFinite::kept ? token : respelled;
}

}  // namespace

Result<std::string> compacted(std::string_view json, NonFinite non_finite) {
  if (const Result<void> valid = check_json(json); !valid) return in_words(valid.error());
  std::string storage;
  const std::string_view text = as_utf8(json, storage).value();
  std::string out;
  out.reserve(text.size());
  std::size_t depth = 0;
  for (std::size_t at = json::next_document(text, 0);; at = json::next_token(text, at)) {
    const std::string_view token = text.substr(at, json::token_length(text.substr(at)));
    at += token.size();
    if (token.front() == '"') {
      append_string(out, token);
    } else if (!json::is_punctuation(token.front())) {
      append_word(out, token, non_finite);
    } else if (json::closes_container(token.front())) {
      if (out.back() == ',') out.pop_back();
      out += token;
      --depth;
    } else {
      out += token;
      depth += json::opens_container(token.front()) ? 1 : 0;
    }
    if (depth == 0) return out;
  }
}

Result<std::string> class_named_in(std::string_view json, std::string_view tag) {
  if (const Result<void> valid = check_json(json); !valid) return in_words(valid.error());
  return message_class(json, {.tag = tag}).value_or("");
}

}  // namespace waybill::inspect
