#include "schema/document.hpp"

#include <algorithm>
#include <bit>

#include "json/documents.hpp"

namespace waybill::schema {
namespace {

/// Goes through a text and its value together.
class Finder {
 public:
  Finder(json::Reader& reader, const std::unordered_map<const Value*, std::string>& notes)
      : reader_(&reader), notes_(&notes) {}

  const char* walk(const char* at, const Value& value) {
    if (const auto note = notes_->find(&value); note != notes_->end()) found[&value] = at;
    if (value.is_object() && reader_->peek(at) == '{') {
      return reader_->each_member(
          at, [&](std::string_view key, const char*, const char* member) { return walk(member, value[key]); });
    }
    if (!value.is_array() || reader_->peek(at) != '[') return reader_->skip_value(at);
    std::size_t index = 0;
    return reader_->each_item(at, ']', [&](const char* element) { return walk(element, value[index++]); });
  }

  /// Of a repeated key, the last place counts.
  std::unordered_map<const Value*, const char*> found;

 private:
  json::Reader* reader_;
  const std::unordered_map<const Value*, std::string>* notes_;
};

}  // namespace

std::size_t hash_of_value(const Value& value) {
  if (value.is_string()) return hash_of_input(text_of(value));
  std::size_t words[2] = {static_cast<std::size_t>(value.kind()), value == true ? 1U : 0U};
  if (value.is_number()) {
    // Doubles are too coarse to tell large integers apart.
    const double real = value.get<double>().value_or(0) + 0.0;
    const bool whole = (types_of(value) & integer_type) != 0;
    const auto bits = std::bit_cast<std::uint64_t>(real);
    words[1] = static_cast<std::size_t>(whole && real > 0 ? value.get<std::uint64_t>().value_or(bits)
                                        : whole           ? value.get<std::int64_t>().value_or(bits)
                                                          : bits);
  }
  for (const Value& element : value.elements()) words[1] = (31 * words[1]) + hash_of_value(element);
  for (const auto [key, member] : value.members()) words[1] += (hash_of_input(key) | 1U) * hash_of_value(member);
  return hash_of_input({reinterpret_cast<const char*>(words), sizeof words});
}

Result<void> Document::parse(File& file) const {
  json::Reader reader(false, max_depth_, true);
  const char* at = reader.start(file.text);
  if (at == nullptr || !reader.finish(json::read_value(reader, at, file.root, json::Numbers::parsed))) {
    return reader.error().in(file.source);
  }
  file.repeats_keys = reader.notes_taken() != 0;
  return {};
}

const Pattern* Document::pattern(std::string_view text) const {
  const auto found = patterns_.find(text);
  return found != patterns_.end() && found->second ? found->second->get() : nullptr;
}

Document::Target Document::target_of(const Value& node) const {
  const auto found = targets_.find(&node);
  return found != targets_.end() ? found->second : Target();
}

bool Document::lists(const Value& choices, const Value& value) const {
  const auto indexed = long_enums_.find(&choices);
  if (indexed == long_enums_.end()) return std::ranges::find(choices.elements(), value) != choices.elements().end();
  const auto [first, last] = indexed->second.equal_range(hash_of_value(value));
  return std::any_of(first, last, [&](const auto& entry) { return *entry.second == value; });
}

void Document::warn(const Value& at, std::string reason) { warnings_.insert({&at, std::move(reason)}); }

void Document::place(const File& file, Notes& notes, bool all, bool with_repeats, std::vector<Error>& errors) const {
  if (notes.empty() && !with_repeats) return;
  json::Reader reader(false, max_depth_, true);
  const char* start = reader.start(file.text);
  if (Value again; with_repeats) json::read_value(reader, start, again, json::Numbers::parsed);
  Finder finder(reader, notes);
  finder.walk(start, file.root);
  if (all) {
    for (const auto& note : notes) finder.found.try_emplace(note.first, start);
  }
  std::vector<std::pair<const char*, std::string>> in_order;
  for (const auto& [value, at] : finder.found) in_order.emplace_back(at, std::move(notes.extract(value).mapped()));
  std::ranges::sort(in_order);
  for (const auto& [at, reason] : in_order) {
    if (reader.takes_warning()) reader.warn({at, ErrorCode::schema, reason});
  }
  reader.add_warnings_to(errors, file.source);
}

std::vector<Error> Document::placed(Notes notes, bool with_repeats) const {
  std::vector<Error> errors;
  for (const File& file : files_) place(file, notes, false, with_repeats && file.repeats_keys, errors);
  place(files_.front(), notes, true, false, errors);
  if (has_lines_) return errors;
  for (Error& error : errors) {
    error = Error(error.code(), error.reason(), {.source = error.place().source, .path = error.path()});
  }
  return errors;
}

Error Document::fault(const Value& at, std::string reason, ErrorCode code) const {
  const Error found = placed({{&at, std::move(reason)}}, false).back();
  return {code, found.reason(), found.place()};
}

std::vector<Error> Document::warnings() const { return placed(warnings_, true); }

}  // namespace waybill::schema
