#include "core/path.hpp"

#include "text/text.hpp"

namespace waybill {

std::string key_step(std::string_view key) {
  const bool plain = !key.empty() && key.find_first_of(".[]\"") == std::string_view::npos;
  return plain ? printable(shortened(key, 90)) : concat('[', in_quotes(key), ']');
}

std::string index_step(std::size_t index) { return concat('[', index, ']'); }

void extend_path(std::string& path, std::string_view inner) {
  if (!path.empty() && !inner.empty() && inner.front() != '[') path += '.';
  path += inner;
}

Error within_path(std::string outer, const Error& error) {
  Place place = error.place();
  extend_path(outer, place.path);
  place.path = std::move(outer);
  return {error.code(), error.reason(), std::move(place)};
}

}  // namespace waybill
