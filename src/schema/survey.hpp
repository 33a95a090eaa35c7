// The first pass over schemas: checks each keyword's form, notes those that are not enforced, and follows references.
#pragma once

#include <filesystem>
#include <map>
#include <span>

#include <waybill/schema/tools.hpp>

#include "schema/document.hpp"
#include "schema/uri.hpp"

namespace waybill::schema {

class Survey {
 public:
  /// A `$ref` that the schemas do not satisfy may name one of the `registered` classes.
  Survey(Document& document, const ByName<const Type*>& registered, std::uint64_t max_file)
      : document_(&document), registered_(&registered), max_file_(max_file) {}

  Result<void> read(std::span<const SchemaText> schemas);

 private:
  struct Source {
    const Value* root;
    /// The schema that was given, whose folder no reference may leave.
    std::filesystem::path given{};
    /// From that folder. Empty for a text that is no file.
    std::filesystem::path name{};
    /// What references are resolved against, until there is an `$id`.
    std::string base{};
    bool keeps_unknown_keys = false;
  };
  /// The nearest schema with an `$id`, or else the file's root.
  struct Resource {
    const Value* node;
    std::string_view id;
    const Source* source;
  };
  struct Reference {
    /// What `Document::target_of` knows it by.
    const Value* owner;
    const Value* argument;
    Resource resource;
  };

  // survey.cpp
  Result<const Source*> add_source(Document::File& file, Source source);
  Result<void> survey_file(const Source& source);
  Result<void> survey(const Value& node, Resource resource);
  Result<void> survey_keyword(const Value& node, std::string_view name, const Value& argument, Resource resource);
  Result<void> survey_parts(const Keyword& keyword, const Value& argument, Resource resource);
  Result<void> survey_each(const Value& schemas, Resource resource, bool defines);
  Resource note_names(const Value& node, Resource resource);
  void note_pattern(std::string_view text, const Value& at, std::string_view keyword);

  // references.cpp
  Result<void> resolve_all();
  /// False, unless it is the `last_chance`, for one that a file yet to be read may satisfy.
  Result<bool> resolve(const Reference& reference, bool last_chance);
  [[nodiscard]] Followed find_in(Resource resource, const std::string& fragment) const;
  [[nodiscard]] const Value* find_by_bare_name(const Reference& reference) const;
  Result<void> point(const Reference& reference, const Followed& found, Resource resource);
  /// The error is only a reason.
  [[nodiscard]] static Result<std::filesystem::path> file_named(std::string_view address, const Source& from);
  Result<const Source*> open_file(const Source& from, const std::filesystem::path& name, bool whole);
  /// How long a chain of schemas, all about one value, starts at `node`.
  Result<std::size_t> measure_chain(const Value& node, std::size_t depth);

  Document* document_;
  const ByName<const Type*>* registered_;
  std::uint64_t max_file_;
  std::size_t room_for_patterns_ = room_for_patterns;

  std::deque<Source> sources_;
  std::map<std::filesystem::path, const Source*> by_path_;
  std::vector<Reference> references_;
  std::unordered_map<const Value*, Resource> resource_of_;
  std::map<std::string, const Value*, std::less<>> by_id_;
  std::map<std::pair<const Value*, std::string>, const Value*> by_anchor_;
  std::unordered_map<const Value*, std::size_t> chain_lengths_;
  std::unordered_set<std::string_view, InputHash> unknown_keywords_;
};

/// Where a file is, in one spelling.
std::filesystem::path whole_path(const std::filesystem::path& path);
/// What to call the schema that a file holds: after its title, or else after the file.
std::string name_of_file(const Value& root, const std::filesystem::path& name);

}  // namespace waybill::schema
