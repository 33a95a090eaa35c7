#include "schema/survey.hpp"

#include <algorithm>

#include "core/files.hpp"
#include "schema/naming.hpp"
#include "text/text.hpp"
#include "value/describe.hpp"

namespace waybill::schema {
namespace {

constexpr std::size_t longest_searched_enum = 8;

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

bool is_openapi(const Value& root) { return root.contains("openapi") || root.contains("swagger"); }

bool is_known_dialect(std::string_view name) {
  return name.find("json-schema.org/") != std::string_view::npos ||
         name.find("spec.openapis.org/") != std::string_view::npos;
}

}  // namespace

std::filesystem::path whole_path(const std::filesystem::path& path) {
  std::error_code ignored;
  return std::filesystem::weakly_canonical(std::filesystem::absolute(path, ignored), ignored);
}

std::string name_of_file(const Value& root, const std::filesystem::path& name) {
  const std::string_view title = text_of(root["title"]);
  if (!title.empty()) return title.find(' ') == std::string_view::npos ? std::string(title) : type_name(title);
  const std::filesystem::path stem = name.stem();
  return type_name(path_text(stem.extension() == ".schema" ? stem.stem() : stem));
}

Result<void> Survey::read(std::span<const SchemaText> schemas) {
  for (const SchemaText& schema : schemas) {
    const std::filesystem::path path = path_from_utf8(schema.source);
    std::error_code ignored;
    const bool is_file = std::filesystem::is_regular_file(path, ignored);
    if (is_file && by_path_.contains(whole_path(path))) continue;
    Document::File& file = document_->files_.emplace_back(Document::File{schema.source, schema.text});
    const Result<const Source*> source =
        add_source(file, is_file ? Source{&file.root, path, path.filename()} : Source{&file.root});
    if (!source) return source.error();
    document_->roots_.push_back(&file.root);
    if (schemas.size() > 1 && !file.root.contains("title") && !is_openapi(file.root) && !rules_of(file.root).empty()) {
      document_->definitions_.push_back({name_of_file(file.root, path), &file.root});
    }
    if (const Result<void> done = survey_file(**source); !done) return done;
  }
  return resolve_all();
}

Result<const Survey::Source*> Survey::add_source(Document::File& file, Source source) {
  if (const Result<void> parsed = document_->parse(file); !parsed) return parsed.error();
  const Value& root = file.root;
  source.keeps_unknown_keys = source.keeps_unknown_keys || root.contains("$schema") || is_openapi(root);
  if (const Value* stated = root.find("x-unknown-keys")) {
    if (*stated != "keep" && *stated != "skip") return document_->fault(*stated, "x-unknown-keys must be keep or skip");
    source.keeps_unknown_keys = *stated == "keep";
  }
  Source& added = sources_.emplace_back(std::move(source));
  if (added.name.empty()) return &added;
  added.base = path_text(by_path_.emplace(whole_path(added.given.parent_path() / added.name), &added).first->first);
  std::ranges::replace(added.base, '\\', '/');
  std::ranges::replace(added.base, ':', '/');
  return &added;
}

Result<void> Survey::survey_file(const Source& source) {
  const Value& root = *source.root;
  const Resource whole{&root, source.base, &source};
  if (!is_openapi(root)) return survey(root, whole);
  return survey_each(root.contains("openapi") ? root["components"]["schemas"] : root["definitions"], whole, true);
}

Survey::Resource Survey::note_names(const Value& node, Resource resource) {
  std::string_view id = text_of(node.contains("$id") ? node["$id"] : node["id"]);
  std::string_view fragment;
  if (const std::size_t mark = id.find('#'); mark != std::string_view::npos) {
    fragment = id.substr(mark + 1);
    id = id.substr(0, mark);
  }
  if (!id.empty()) {
    resource = {&node, by_id_.try_emplace(resolved(id, resource.id), &node).first->first, resource.source};
  }
  for (const std::string_view anchor : {fragment, text_of(node["$anchor"]), text_of(node["$dynamicAnchor"])}) {
    if (!anchor.empty()) by_anchor_.try_emplace({resource.node, std::string(anchor)}, &node);
  }
  return resource;
}

Result<void> Survey::survey(const Value& node, Resource resource) {
  if (node.is_bool() || resource_of_.contains(&node)) return {};
  if (!node.is_object()) {
    const bool is_type = type_named(text_of(node)) != 0;
    return document_->fault(node, concat("expected a schema, which is an object, found ", describe(node),
                                         is_type ? concat(R"(; write {"type":)", describe(node), "}") : ""));
  }
  resource = note_names(node, resource);
  resource_of_.emplace(&node, resource);
  document_->nodes_.push_back(&node);
  if (resource.source->keeps_unknown_keys) document_->keeping_.insert(&node);
  for (const auto [name, argument] : node.members()) {
    if (const Result<void> done = survey_keyword(node, name, argument, resource); !done) return done;
  }
  for (const auto entry : node["discriminator"]["mapping"].members()) {
    if (entry.value.is_string()) references_.push_back({&entry.value, &entry.value, resource});
  }
  return {};
}

Result<void> Survey::survey_each(const Value& schemas, Resource resource, bool defines) {
  for (const Value& schema : schemas.elements()) {
    if (const Result<void> done = survey(schema, resource); !done) return done;
  }
  for (const auto [name, schema] : schemas.members()) {
    if (defines) document_->definitions_.push_back({std::string(name), &schema});
    if (const Result<void> done = survey(schema, resource); !done) return done;
  }
  return {};
}

void Survey::note_pattern(std::string_view text, const Value& at, std::string_view keyword) {
  auto known = document_->patterns_.find(text);
  if (known == document_->patterns_.end()) {
    known = document_->patterns_.emplace(text, Pattern::compile(text, room_for_patterns_)).first;
  }
  if (known->second) return;
  document_->warn(at, concat("the keyword ", in_quotes(keyword), " is not enforced: ", known->second.error().reason()));
}

Result<void> Survey::survey_keyword(const Value& node, std::string_view name, const Value& argument,
                                    Resource resource) {
  const Keyword* keyword = find_keyword(name);
  if (keyword == nullptr) {
    // A tool's own annotation may stand in every schema, but each misspelling needs to be found.
    const std::string suggestion = did_you_mean(name, keyword_names());
    if (unknown_keywords_.insert(name).second || !suggestion.empty()) {
      document_->warn(argument, concat(in_quotes(name), " is not a known keyword, and is not enforced", suggestion));
    }
    return {};
  }
  if (const std::string_view wanted = wanted_instead(argument, keyword->takes); !wanted.empty()) {
    return document_->fault(argument, concat(in_quotes(name), " must be ", wanted, ", not ", describe(argument)));
  }
  if (name == "$schema" && !is_known_dialect(text_of(argument))) {
    document_->warn(argument, "this dialect is not known, so the schema is read as one of 2020-12");
  }
  switch (keyword->word) {
    case Word::unenforced:
      document_->warn(argument, concat("the keyword ", in_quotes(name), " is not enforced"));
      break;
    case Word::reference: references_.push_back({&node, &argument, resource}); break;
    case Word::pattern: note_pattern(text_of(argument), argument, name); break;
    case Word::pattern_properties:
      for (const auto [pattern, schema] : argument.members()) note_pattern(pattern, schema, name);
      break;
    case Word::enumeration:
      if (argument.size() <= longest_searched_enum) break;
      for (const Value& choice : argument.elements()) {
        document_->long_enums_[&argument].emplace(hash_of_value(choice), &choice);
      }
      break;
    default: break;
  }
  return survey_parts(*keyword, argument, resource);
}

Result<void> Survey::survey_parts(const Keyword& keyword, const Value& argument, Resource resource) {
  switch (keyword.takes) {
    case Takes::types:
      for (const Value& type : argument.is_array() ? argument.elements() : std::span(&argument, 1)) {
        if (type_named(text_of(type)) != 0) continue;
        return document_->fault(
            type, concat(describe(type), " is not a type of JSON Schema; expected ", listed(type_names, "or")));
      }
      return {};
    case Takes::dependencies:
      for (const auto member : argument.members()) {
        if (are_texts(member.value)) continue;
        if (const Result<void> done = survey(member.value, resource); !done) return done;
      }
      return {};
    case Takes::schema: return survey(argument, resource);
    case Takes::schema_or_schemas:
      return argument.is_array() ? survey_each(argument, resource, false) : survey(argument, resource);
    case Takes::schemas:
    case Takes::named_schemas: return survey_each(argument, resource, keyword.word == Word::annotation);
    default: return {};
  }
}

}  // namespace waybill::schema
