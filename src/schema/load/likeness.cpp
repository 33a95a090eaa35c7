#include "schema/load/likeness.hpp"

#include <algorithm>

namespace waybill::schema {
namespace {

/// Schemas that differ only behind their references have one hash, and comparing all with all would be quadratic.
constexpr std::size_t most_of_one_hash = 8;

/// A default counts where the schema is used, and a title through the label.
bool has_meaning(std::string_view name) {
  const Keyword* keyword = find_keyword(name);
  if (keyword == nullptr) return false;
  constexpr std::string_view telling[] = {"then",   "else",          "minContains",     "maxContains",
                                          "format", "discriminator", "contentEncoding", "nullable"};
  return keyword->word != Word::annotation || name.starts_with("x-") ||
         std::ranges::find(telling, name) != std::end(telling);
}

bool holds_schemas(std::string_view name) {
  const Takes takes = find_keyword(name)->takes;
  return takes >= Takes::schema && takes != Takes::dependencies;
}

/// The schemas in a keyword's argument, each with its key if it has one.
std::vector<std::pair<std::string_view, const Value*>> schemas_in(std::string_view name, const Value& argument) {
  std::vector<std::pair<std::string_view, const Value*>> schemas;
  if (find_keyword(name)->takes == Takes::named_schemas) {
    for (const auto [key, schema] : argument.members()) schemas.emplace_back(key, &schema);
  } else {
    for (const Value& schema : argument.is_array() ? argument.elements() : std::span(&argument, 1)) {
      schemas.emplace_back(argument.is_array() ? "element" : "", &schema);
    }
  }
  return schemas;
}

std::ptrdiff_t count_meaningful(const Value& node) {
  return std::ranges::count_if(node.members(), [](const auto& member) { return has_meaning(member.key); });
}

}  // namespace

std::string_view Likeness::label_of(const Value& node) const {
  const auto name = names_->find(&node);
  return name != names_->end() ? name->second : text_of(node["title"]);
}

std::size_t Likeness::hash_of(const Value& node) {
  if (const auto known = hashes_.find(&node); known != hashes_.end()) return known->second;
  std::size_t hash = hash_of_input(label_of(node));
  for (const auto [name, argument] : node.members()) {
    if (!has_meaning(name)) continue;
    std::size_t inner = 1;
    if (name == "$ref") {
      const Value* target = document_->target_of(node).node;
      inner = hash_of_input(target != nullptr ? label_of(*target) : text_of(argument));
    } else if (holds_schemas(name)) {
      for (const auto& [key, schema] : schemas_in(name, argument))
        inner = (31 * inner) + hash_of_input(key) + hash_of(*schema);
    } else {
      inner = hash_of_value(argument);
    }
    hash += (hash_of_input(name) | 1U) * inner;
  }
  return hashes_[&node] = hash;
}

bool Likeness::keywords_agree(const Value& a, const Value& b, std::vector<Pair>& waiting) const {
  if (!a.is_object() || !b.is_object()) return a == b;
  if (label_of(a) != label_of(b) || count_meaningful(a) != count_meaningful(b)) return false;
  if (document_->keeps_unknown_keys(a) != document_->keeps_unknown_keys(b)) return false;
  const Document::Target first = document_->target_of(a);
  const Document::Target second = document_->target_of(b);
  if (first.type != second.type || (first.node == nullptr) != (second.node == nullptr)) return false;
  if (first.node != nullptr) waiting.emplace_back(first.node, second.node);
  return std::ranges::all_of(a.members(), [&](const auto& member) {
    if (!has_meaning(member.key) || member.key == "$ref") return true;
    const Value* other = b.find(member.key);
    if (other == nullptr || !holds_schemas(member.key)) return other != nullptr && *other == member.value;
    return std::ranges::equal(schemas_in(member.key, member.value), schemas_in(member.key, *other),
                              [&](const auto& x, const auto& y) {
                                waiting.emplace_back(x.second, y.second);
                                return x.first == y.first;
                              });
  });
}

// A pair that comes up again is taken to be alike, which is right if nothing else differs.
bool Likeness::alike(const Value& a, const Value& b) {
  std::vector<Pair> waiting;
  if (!keywords_agree(a, b, waiting)) return false;
  std::set<Pair> assumed;
  while (!waiting.empty()) {
    const Pair pair = waiting.back();
    waiting.pop_back();
    if (pair.first == pair.second || known_alike_.contains(pair) || !assumed.insert(pair).second) continue;
    const Value* first = pair.first->find("default");
    const Value* second = pair.second->find("default");
    const bool same_default = first != nullptr && second != nullptr ? *first == *second : first == second;
    if (!same_default || !keywords_agree(*pair.first, *pair.second, waiting)) return false;
  }
  known_alike_.merge(assumed);
  return true;
}

const Value& Likeness::first_like(const Value& node) {
  std::vector<const Value*>& firsts = firsts_[hash_of(node)];
  for (const Value* first : firsts) {
    if (first == &node || alike(*first, node)) return *first;
  }
  if (firsts.size() < most_of_one_hash) firsts.push_back(&node);
  return node;
}

}  // namespace waybill::schema
