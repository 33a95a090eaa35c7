// The first pass over a schema: checks each keyword's form, notes those that are not enforced, and follows references.
#include <algorithm>

#include "schema/document.hpp"
#include "text/text.hpp"
#include "value/describe.hpp"

namespace waybill::schema {
namespace {

constexpr std::size_t longest_searched_enum = 8;
constexpr std::size_t being_measured = ~std::size_t{0};

bool are_texts(const Value& list) { return list.is_array() && std::ranges::all_of(list.elements(), &Value::is_string); }

/// What the argument should have been, or nothing.
std::string_view wanted_instead(const Value& argument, Takes takes) {
  const double number = argument.is_number() ? argument.get<double>().value_or(-1) : -1;
  const auto unless = [](bool fine, std::string_view wanted) { return fine ? std::string_view() : wanted; };
  switch (takes) {
    case Takes::boolean: return unless(argument.is_bool(), "true or false");
    case Takes::number: return unless(argument.is_number(), "a number");
    case Takes::positive: return unless(number > 0, "a number above 0");
    case Takes::bound: return unless(argument.is_number() || argument.is_bool(), "a number");
    case Takes::count: return unless(number >= 0 && (types_of(argument) & integer_type) != 0, "a count");
    case Takes::text: return unless(argument.is_string(), "a string");
    case Takes::texts: return unless(are_texts(argument), "an array of keys, beside \"properties\"");
    case Takes::array: return unless(argument.is_array(), "an array");
    case Takes::types:
      return unless(argument.is_string() || (are_texts(argument) && !argument.empty()), "a type's name, or several");
    case Takes::schemas: return unless(argument.is_array() && !argument.empty(), "an array of schemas");
    case Takes::named_schemas:
    case Takes::dependencies: return unless(argument.is_object(), "an object");
    default: return {};
  }
}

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

struct Followed {
  /// Null if there is nothing there.
  const Value* node;
  const Value* parent = nullptr;
  std::string token{};
};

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

/// `name` as it is meant in the resource whose id is `base`.
std::string resolved(std::string_view name, std::string_view base) {
  if (name.find(':') != std::string_view::npos) return std::string(name);
  if (name.starts_with("./")) name.remove_prefix(2);
  const std::size_t host = base.find("//");
  if (!name.starts_with('/')) return concat(base.substr(0, base.rfind('/') + 1), name);
  return concat(host != std::string_view::npos ? base.substr(0, base.find('/', host + 2)) : "", name);
}

/// The class that `Name`, `#/$defs/Name` or `#/definitions/Name` could mean.
std::string class_name_in(std::string_view reference) {
  for (const std::string_view prefix : {"#/$defs/", "#/definitions/"}) {
    if (!reference.starts_with(prefix) || reference.find('/', prefix.size()) != std::string_view::npos) continue;
    const std::string decoded = percent_decoded(reference.substr(prefix.size() - 1));
    std::string_view pointer = decoded;
    return take_token(pointer);
  }
  return std::string(reference);
}

}  // namespace

Result<void> Document::survey_all(const ByName<const Type*>& registered) {
  const Resource whole{&root_, {}};
  const bool is_openapi = root_.contains("openapi") || root_.contains("swagger");
  const Value& definitions =
      root_.contains("openapi") ? std::as_const(root_)["components"]["schemas"] : std::as_const(root_)["definitions"];
  if (const Result<void> done = is_openapi ? survey_each(definitions, whole, true) : survey(root_, whole); !done) {
    return done;
  }
  // Resolving may come upon schemas in places where none was expected, which adds to the nodes.
  for (std::size_t next = 0; next < nodes_.size();) {
    const Value& node = *nodes_[next++];
    if (!node.contains("$ref")) continue;
    if (const Result<void> done = resolve(node, resource_of_.at(&node), registered); !done) return done;
  }
  for (const Value* node : nodes_) {
    if (const Result<std::size_t> length = measure_bases(*node, 0); !length) return length.error();
  }
  return {};
}

Document::Resource Document::note_names(const Value& node, Resource resource) {
  std::string_view id = text_of(node.contains("$id") ? node["$id"] : node["id"]);
  std::string_view anchor = text_of(node.contains("$anchor") ? node["$anchor"] : node["$dynamicAnchor"]);
  if (const std::size_t mark = id.find('#'); mark != std::string_view::npos) {
    if (mark + 1 < id.size()) anchor = id.substr(mark + 1);
    id = id.substr(0, mark);
  }
  if (!id.empty()) resource = {&node, by_id_.try_emplace(resolved(id, resource.id), &node).first->first};
  if (!anchor.empty()) by_anchor_.try_emplace({resource.node, std::string(anchor)}, &node);
  return resource;
}

Result<void> Document::survey(const Value& node, Resource resource) {
  if (node.is_bool() || resource_of_.contains(&node)) return {};
  if (!node.is_object()) {
    const bool is_type = type_named(text_of(node)) != 0;
    return fault(node, concat("expected a schema, which is an object, found ", describe(node),
                              is_type ? concat(R"(; write {"type":)", describe(node), "}") : ""));
  }
  resource = note_names(node, resource);
  resource_of_.emplace(&node, resource);
  nodes_.push_back(&node);
  for (const auto [name, argument] : node.members()) {
    if (const Result<void> done = survey_keyword(node, name, argument, resource); !done) return done;
  }
  return {};
}

Result<void> Document::survey_each(const Value& schemas, Resource resource, bool defines) {
  for (const Value& schema : schemas.elements()) {
    if (const Result<void> done = survey(schema, resource); !done) return done;
  }
  for (const auto [name, schema] : schemas.members()) {
    if (defines) definitions_.push_back({std::string(name), &schema});
    if (const Result<void> done = survey(schema, resource); !done) return done;
  }
  return {};
}

Result<void> Document::survey_keyword(const Value& node, std::string_view name, const Value& argument,
                                      Resource resource) {
  const Keyword* keyword = find_keyword(name);
  if (keyword == nullptr) {
    warn(argument,
         concat(in_quotes(name), " is not a known keyword, and is not enforced", did_you_mean(name, keyword_names())));
    return {};
  }
  if (const std::string_view wanted = wanted_instead(argument, keyword->takes); !wanted.empty()) {
    return fault(argument, concat(in_quotes(name), " must be ", wanted, ", not ", describe(argument)));
  }
  const bool is_known_pattern = argument == non_finite_pattern || argument == integer_pattern;
  if (keyword->word == Word::unenforced && !is_known_pattern) {
    warn(argument, concat("the keyword ", in_quotes(name), " is not enforced"));
  }
  if (keyword->word == Word::enumeration && argument.size() > longest_searched_enum) {
    for (const Value& choice : argument.elements()) long_enums_[&argument].emplace(hash_of_value(choice), &choice);
  }
  switch (keyword->takes) {
    case Takes::types:
      for (const Value& type : argument.is_array() ? argument.elements() : std::span(&node["type"], 1)) {
        if (type_named(text_of(type)) != 0) continue;
        return fault(type,
                     concat(describe(type), " is not a type of JSON Schema; expected ", listed(type_names, "or")));
      }
      return {};
    case Takes::dependencies:
      for (const auto member : argument.members()) {
        if (const Result<void> done = are_texts(member.value) ? Result<void>() : survey(member.value, resource);
            !done) {
          return done;
        }
      }
      return {};
    case Takes::schema: return survey(argument, resource);
    case Takes::schema_or_schemas:
      return argument.is_array() ? survey_each(argument, resource, false) : survey(argument, resource);
    case Takes::schemas:
    case Takes::named_schemas: return survey_each(argument, resource, keyword->word == Word::annotation);
    default: return {};
  }
}

Result<void> Document::resolve(const Value& node, Resource resource, const ByName<const Type*>& registered) {
  const Value& argument = node["$ref"];
  const std::string_view reference = text_of(argument);
  const std::string_view address = reference.substr(0, reference.find('#'));
  const std::string fragment = percent_decoded(reference.substr(std::min(address.size() + 1, reference.size())));
  const auto identified = address.empty() ? by_id_.end() : by_id_.find(resolved(address, resource.id));
  if (identified != by_id_.end()) resource = {identified->second, identified->first};
  const bool is_here = address.empty() || identified != by_id_.end();

  Followed found{nullptr};
  if (is_here && (fragment.empty() || fragment.starts_with('/'))) {
    found = follow(*resource.node, fragment);
    // Some tools give each definition an $id, and still point from the top.
    if (found.node == nullptr && address.empty()) found = follow(root_, fragment);
  } else if (const auto anchored = by_anchor_.find({resource.node, fragment});
             is_here && anchored != by_anchor_.end()) {
    found.node = anchored->second;
  }
  // TypeBox, and people, refer to a definition by its bare name.
  if (!is_here && reference == address) found.node = std::as_const(root_)["$defs"].find(reference);
  if (found.node != nullptr) {
    targets_[&node].node = found.node;
    if (found.node->is_object() && !resource_of_.contains(found.node))
      definitions_.push_back({found.token, found.node});
    return survey(*found.node, resource);
  }
  if (const auto known = registered.find(class_name_in(reference)); known != registered.end()) {
    targets_[&node].type = known->second;
    return {};
  }
  if (!is_here) {
    return fault(argument, concat("the $ref ", in_quotes(reference),
                                  " is remote, and nothing is fetched; copy what it points to into $defs"));
  }
  std::vector<std::string_view> keys;
  if (found.parent != nullptr) {
    for (const auto member : found.parent->members()) keys.push_back(member.key);
  }
  return fault(argument, concat("the $ref ", in_quotes(reference), " points to nothing in this schema",
                                did_you_mean(found.token, keys)));
}

Result<std::size_t> Document::measure_bases(const Value& node, std::size_t depth) {
  const Value* target = target_of(node).node;
  if (target == nullptr && !node.contains("allOf")) return 0;
  const auto too_long = [&] {
    return fault(node, concat("bases and references are nested too deeply (limit: max_depth, ", max_depth_, ")"),
                 ErrorCode::limit);
  };
  if (const auto [known, added] = chain_lengths_.try_emplace(&node, being_measured); !added) {
    if (known->second != being_measured) return known->second;
    const auto named = std::ranges::find(definitions_, &node, &Definition::node);
    return fault(node, concat("there is a cycle of bases: through allOf or $ref, ",
                              named != definitions_.end() ? named->name : "this schema", " is defined as itself"));
  }
  if (depth > max_depth_) return too_long();
  std::vector<const Value*> parts(target != nullptr ? 1 : 0, target);
  for (const Value& part : node["allOf"].elements()) parts.push_back(&part);
  std::size_t longest = 0;
  for (const Value* part : parts) {
    const Result<std::size_t> length = measure_bases(*part, depth + 1);
    if (!length) return length;
    longest = std::max(longest, *length + 1);
  }
  if (longest > max_depth_) return too_long();
  return chain_lengths_[&node] = longest;
}

}  // namespace waybill::schema
