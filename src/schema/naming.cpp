#include "schema/naming.hpp"

#include "text/text.hpp"

namespace waybill::schema {

std::string element_name(std::string_view name) {
  if (name.ends_with("Children")) return concat(name.substr(0, name.size() - 3));
  if (name.size() > 4 && name.ends_with("ies")) return concat(name.substr(0, name.size() - 3), "y");
  if (name.ends_with("sses") || name.ends_with("shes") || name.ends_with("xes"))
    return concat(name.substr(0, name.size() - 2));
  const bool plural = name.size() > 3 && name.ends_with('s') && !name.ends_with("ss") && !name.ends_with("us");
  if (plural) return concat(name.substr(0, name.size() - 1));
  return name.ends_with("Item") ? concat(name) : concat(name, "Item");
}

std::string Names::take(std::string_view wanted) {
  const auto [known, added] = last_numbers_.try_emplace(std::string(wanted), 1);
  if (added) return known->first;
  for (std::size_t& number = known->second;;) {
    std::string name = concat(wanted, ++number);
    if (last_numbers_.try_emplace(name, 1).second) return name;
  }
}

}  // namespace waybill::schema
