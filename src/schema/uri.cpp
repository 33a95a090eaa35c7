#include "schema/uri.hpp"

#include <algorithm>

#include "text/text.hpp"

namespace waybill::schema {
namespace {

/// Removes `/token` from the front of a JSON Pointer.
std::string take_token(std::string_view& pointer) {
  const std::string_view escaped = pointer.substr(1, pointer.find('/', 1) - 1);
  pointer.remove_prefix(escaped.size() + 1);
  std::string token;
  for (std::size_t i = 0; i < escaped.size(); ++i) {
    const std::string_view pair = escaped.substr(i, 2);
    token += pair == "~1" ? '/' : escaped[i];
    if (pair == "~0" || pair == "~1") ++i;
  }
  return token;
}

}  // namespace

std::string percent_decoded(std::string_view text) {
  std::string decoded;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const bool escape =
        text[i] == '%' && i + 2 < text.size() && hex_value(text[i + 1]) >= 0 && hex_value(text[i + 2]) >= 0;
    decoded += escape ? static_cast<char>((16 * hex_value(text[i + 1])) + hex_value(text[i + 2])) : text[i];
    if (escape) i += 2;
  }
  return decoded;
}

bool has_scheme(std::string_view address) { return address.find(':') < address.find('/'); }

std::string resolved(std::string_view address, std::string_view base) {
  if (has_scheme(address)) return std::string(address);
  if (address.starts_with("//")) return concat(has_scheme(base) ? base.substr(0, base.find(':') + 1) : "", address);
  const std::size_t host = base.find("//");
  const std::size_t path = host != std::string_view::npos ? std::min(base.find('/', host + 2), base.size()) : 0;
  if (address.starts_with('/')) return concat(base.substr(0, path), address);
  if (path != 0 && path == base.size()) return resolved(address, concat(base, "/"));
  std::string_view folder = base.substr(0, base.rfind('/') + 1);
  for (;; address.remove_prefix(address.find('/') + 1)) {
    if (address.starts_with("../") && folder.size() > path + 1) {
      folder = folder.substr(0, folder.rfind('/', folder.size() - 2) + 1);
    } else if (!address.starts_with("./")) {
      return concat(folder, address);
    }
  }
}

Followed follow(const Value& from, std::string_view pointer) {
  Followed at{&from};
  while (!pointer.empty() && at.node != nullptr) {
    at = {nullptr, at.node, take_token(pointer)};
    const bool is_index = !at.token.empty() && at.token.size() < 10 && std::ranges::all_of(at.token, is_digit);
    const std::size_t index = is_index ? std::stoul(at.token) : at.parent->size();
    at.node = index < at.parent->elements().size() ? &(*at.parent)[index] : at.parent->find(at.token);
  }
  return at;
}

std::string class_name_in(std::string_view reference) {
  for (const std::string_view prefix : {"#/$defs/", "#/definitions/"}) {
    if (!reference.starts_with(prefix) || reference.find('/', prefix.size()) != std::string_view::npos) continue;
    const std::string decoded = percent_decoded(reference.substr(prefix.size() - 1));
    std::string_view pointer = decoded;
    return take_token(pointer);
  }
  return std::string(reference);
}

}  // namespace waybill::schema
