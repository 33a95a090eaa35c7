// Follows references: within a schema, to registered classes, and to the files in the schema's folder.
#include <algorithm>

#include "core/files.hpp"
#include "schema/survey.hpp"
#include "text/text.hpp"

namespace waybill::schema {
namespace {

constexpr std::size_t being_measured = ~std::size_t{0};

/// The schemas that apply to the same value as `node` does.
std::vector<const Value*> applied_in_place(const Value& node, const Value* target) {
  std::vector<const Value*> parts(target != nullptr ? 1 : 0, target);
  for (const std::string_view name : {"allOf", "anyOf", "oneOf"}) {
    // In OpenAPI a base may list its descendants, which refer to it in turn.
    if (name != "allOf" && node.contains("discriminator")) break;
    for (const Value& part : node[name].elements()) parts.push_back(&part);
  }
  for (const std::string_view name : {"not", "if", "then", "else"}) {
    if (const Value* part = node.find(name)) parts.push_back(part);
  }
  for (const std::string_view name : {"dependentSchemas", "dependencies"}) {
    for (const auto member : node[name].members()) parts.push_back(&member.value);
  }
  return parts;
}

/// A symbolic link may lead only into the schema's folder, or into the one where the schema really is.
bool stays_beside(const std::filesystem::path& given, const std::filesystem::path& path) {
  const std::filesystem::path real = whole_path(path);
  const auto holds = [&](const std::filesystem::path& folder) {
    const std::filesystem::path inner = real.lexically_relative(folder);
    return !inner.empty() && *inner.begin() != "..";
  };
  return holds(whole_path(given.parent_path() / ".")) || holds(whole_path(given).parent_path());
}

}  // namespace

// Resolving comes upon further files, and upon schemas in places where none was expected, which adds references.
Result<void> Survey::resolve_all() {
  std::vector<Reference> put_off;
  for (std::size_t next = 0, again = 0; next < references_.size() || again < put_off.size();) {
    const bool last_chance = next == references_.size();
    const Reference reference = last_chance ? put_off[again++] : references_[next++];
    const Result<bool> done = resolve(reference, last_chance);
    // Without its mapping, a discriminator's key is an ordinary one.
    const bool is_mapping = reference.owner == reference.argument;
    if (!done && !is_mapping) return done.error();
    if (!done) document_->warn(*reference.argument, concat("this mapping is not used: ", done.error().reason()));
    if (done && !*done) put_off.push_back(reference);
  }
  for (const Value* node : document_->nodes()) {
    if (const Result<std::size_t> length = measure_chain(*node, 0); !length) return length.error();
  }
  return {};
}

Followed Survey::find_in(Resource resource, const std::string& fragment) const {
  if (fragment.empty() || fragment.starts_with('/')) return follow(*resource.node, fragment);
  const auto anchored = by_anchor_.find({resource.node, fragment});
  return {anchored != by_anchor_.end() ? anchored->second : nullptr};
}

// TypeBox, discriminators and people refer to a definition by its bare name.
const Value* Survey::find_by_bare_name(const Reference& reference) const {
  const Value& root = *reference.resource.source->root;
  for (const Value* definitions : {&root["$defs"], &root["components"]["schemas"], &root["definitions"]}) {
    if (const Value* found = definitions->find(text_of(*reference.argument))) return found;
  }
  return nullptr;
}

Result<bool> Survey::resolve(const Reference& reference, bool last_chance) {
  const std::string_view text = text_of(*reference.argument);
  const std::string_view address = text.substr(0, text.find('#'));
  const std::string fragment = percent_decoded(text.substr(std::min(address.size() + 1, text.size())));
  const auto refuse = [&](std::string_view reason) {
    return document_->fault(*reference.argument, concat("the $ref ", in_quotes(text), " ", reason));
  };
  Resource resource = reference.resource;
  const auto identified = address.empty() ? by_id_.end() : by_id_.find(resolved(address, resource.id));
  if (identified != by_id_.end()) resource = resource_of_.at(identified->second);
  const bool is_here = address.empty() || identified != by_id_.end();

  Followed found = is_here ? find_in(resource, fragment) : Followed{find_by_bare_name(reference)};
  // Some tools give each definition an $id, and still point from the top.
  if (found.node == nullptr && address.empty() && fragment.starts_with('/')) {
    found = follow(*resource.source->root, fragment);
  }
  if (const auto known = registered_->find(class_name_in(text)); found.node == nullptr && known != registered_->end()) {
    document_->targets_[reference.owner].type = known->second;
    return true;
  }
  if (found.node == nullptr && !is_here) {
    const Result<std::filesystem::path> name = file_named(address, *resource.source);
    if (!name) return last_chance ? Result<bool>(refuse(name.error().reason())) : false;
    const Result<const Source*> opened = open_file(*resource.source, *name, !fragment.starts_with('/'));
    if (!opened) return opened.error();
    const auto surveyed = resource_of_.find((*opened)->root);
    resource = surveyed != resource_of_.end() ? surveyed->second : Resource{(*opened)->root, (*opened)->base, *opened};
    found = find_in(resource, fragment);
  }
  if (found.node == nullptr) {
    std::vector<std::string_view> keys;
    for (const auto member : (found.parent != nullptr ? *found.parent : *reference.argument).members()) {
      keys.push_back(member.key);
    }
    return refuse(
        concat("points to nothing in ", is_here ? "this schema" : "that file", did_you_mean(found.token, keys)));
  }
  if (const Result<void> done = point(reference, found, resource); !done) return done.error();
  return true;
}

Result<void> Survey::point(const Reference& reference, const Followed& found, Resource resource) {
  document_->targets_[reference.owner].node = found.node;
  if (found.node->is_object() && !resource_of_.contains(found.node)) {
    document_->definitions_.push_back({found.token, found.node});
  }
  return survey(*found.node, resource);
}

Result<std::filesystem::path> Survey::file_named(std::string_view address, const Source& from) {
  const auto refuse = [](std::string reason) { return Error(ErrorCode::schema, std::move(reason)); };
  std::string text = percent_decoded(address);
  std::ranges::replace(text, '\\', '/');
  const bool is_local = text.starts_with("file:") || text.find(':') == 1;
  if (text.starts_with("//") || (has_scheme(text) && !is_local)) {
    return refuse("is remote, and nothing is fetched; save it beside the schema, and refer to it by its file's name");
  }
  if (is_local || text.starts_with('/')) return refuse("is an absolute path; give the path from the schema's folder");
  if (from.name.empty()) {
    return refuse("names no definition or registered class, and only a schema that is a file can refer to other files");
  }
  std::filesystem::path name = (from.name.parent_path() / path_from_utf8(text)).lexically_normal();
  const std::filesystem::path path = from.given.parent_path() / name;
  if (name.empty() || *name.begin() == ".." || !stays_beside(from.given, path)) {
    return refuse("leaves the schema's folder; start from a schema in a folder that holds both files");
  }
  std::error_code ignored;
  if (text.find('\0') == std::string::npos && std::filesystem::is_regular_file(path, ignored)) return name;
  return refuse(concat("points to nothing: there is no file ", in_quotes(path_text(path))));
}

// A file that is only pointed into may be no schema itself, but a plain object of schemas.
Result<const Survey::Source*> Survey::open_file(const Source& from, const std::filesystem::path& name, bool whole) {
  const std::filesystem::path path = from.given.parent_path() / name;
  const Source* source = nullptr;
  if (const auto known = by_path_.find(whole_path(path)); known != by_path_.end()) {
    source = known->second;
    if (!whole || resource_of_.contains(source->root)) return source;
  } else {
    Document::File& file = document_->files_.emplace_back(Document::File{path_text(path)});
    if (const Result<void> read = read_file(path, file.contents, max_file_); !read) return read.error();
    file.text = file.contents.view();
    const Result<const Source*> added = add_source(file, {&file.root, from.given, name, {}, from.keeps_unknown_keys});
    if (!added) return added;
    source = *added;
  }
  const Value& root = *source->root;
  const bool has_rules = !rules_of(root).empty();
  if (!whole && !has_rules && !root.contains("$schema") && !root.contains("$id")) return source;
  if (has_rules) document_->definitions_.push_back({name_of_file(root, name), &root});
  if (const Result<void> done = survey_file(*source); !done) return done.error();
  return source;
}

Result<std::size_t> Survey::measure_chain(const Value& node, std::size_t depth) {
  if (const auto known = chain_lengths_.find(&node); known != chain_lengths_.end()) {
    if (known->second != being_measured) return known->second;
    const auto& definitions = document_->definitions();
    const auto named = std::ranges::find(definitions, &node, &Document::Definition::node);
    return document_->fault(node,
                            concat("references loop, as in a cycle of bases: ",
                                   named != definitions.end() ? named->name : "this schema", " is defined as itself"));
  }
  const std::vector<const Value*> parts = applied_in_place(node, document_->target_of(node).node);
  if (parts.empty()) return 0;
  const std::size_t limit = document_->max_depth();
  const auto too_long = [&] {
    return document_->fault(node, concat("bases and references are nested too deeply (limit: max_depth, ", limit, ")"),
                            ErrorCode::limit);
  };
  if (depth > limit) return too_long();
  chain_lengths_.emplace(&node, being_measured);
  std::size_t longest = 0;
  for (const Value* part : parts) {
    const Result<std::size_t> length = measure_chain(*part, depth + 1);
    if (!length) return length;
    longest = std::max(longest, *length + 1);
  }
  if (longest > limit) return too_long();
  return chain_lengths_[&node] = longest;
}

}  // namespace waybill::schema
