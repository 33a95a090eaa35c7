#include "input/documents.hpp"

#include <algorithm>
#include <utility>

#include <waybill/codec/cbor.hpp>
#include <waybill/codec/json_text.hpp>

#include "input/input.hpp"
#include "input/schemas.hpp"
#include "output/console.hpp"
#include "output/excerpt.hpp"
#include "text/names.hpp"
#include "text/text.hpp"

namespace waybill::cli {
namespace {

using Use = DocumentRules::Use;

bool same_class(std::string_view a, std::string_view b) {
  const auto plain = [](std::string_view name) { return fold(without_class_suffix(without_scope(trimmed(name)))); };
  return a == b || plain(a) == plain(b);
}

bool has_key(const Type& type, std::string_view key) {
  return std::ranges::any_of(type.fields(), [&](const Field& field) { return field.key() == key; });
}

Error named_otherwise(std::string_view how, std::string_view name, std::string_view type) {
  return {ErrorCode::unknown_class,
          concat("this already has ", how, ", of the class ", in_quotes(name), ", but --type is ", in_quotes(type))};
}

/// As Unreal's exports do. It is no field, so only an envelope can carry the name on.
bool has_class_name_key(std::string_view text) { return text.find(R"("_ClassName")") != std::string_view::npos; }

Error misuse(std::string_view option, const Error& error) {
  return {ErrorCode::invalid_argument, concat(option, ": ", error.reason())};
}

}  // namespace

void choose_style(DocumentRules& rules, std::string_view envelope, std::string_view naming, std::string_view dialect) {
  if (!envelope.empty()) rules.envelope = Envelope::automatic;
  if (envelope == "always") rules.envelope = Envelope::always;
  if (envelope == "never") rules.envelope = Envelope::never;
  if (naming == "camel") rules.naming = Naming::camel;
  if (naming == "pascal") rules.naming = Naming::pascal;
  if (naming == "snake") rules.naming = Naming::snake;
  if (dialect == "unreal") rules.dialect = Dialect::unreal;
}

Error placed_in_whole(const Error& error, const Place& start) {
  Place place = start;
  if (error.line() != 0) {
    place.line += error.line() - 1;
    place.column = error.line() == 1 ? start.column + error.column() - 1 : error.column();
  }
  const bool needs_dot = !place.path.empty() && !error.path().empty() && !error.path().starts_with('[');
  place.path += concat(needs_dot ? "." : "", error.path());
  return {error.code(), error.reason(), std::move(place)};
}

Documents::Documents(DocumentRules rules) : rules_(std::move(rules)) {
  options_.registry = &no_classes_;
  options_.tag = rules_.tag;
  options_.strict = rules_.strict;
  options_.max_depth = rules_.max_depth;
  options_.allow_cycles = rules_.use == Use::file;
}

Exit Documents::prepare() {
  if (rules_.schema.empty()) return Exit::done;
  Buffer text;
  if (const Result<void> read = read_schema_text(rules_.schema, text, limits::max_file); !read)
    return fail(read.error());
  registry_ = std::make_unique<Registry>();
  options_.registry = registry_.get();
  std::vector<Error> warnings;
  const SchemaText schema{text.view(), input_name(rules_.schema)};
  const Result<SchemaRoot> root = load_schema(schema, {.registry = registry_.get(), .warnings = &warnings});
  for (const Error& warning : warnings) warn(without_hidden_line(warning).message());
  if (!root) {
    const Error error = without_hidden_line(root.error());
    return fail(error, error.place().source == schema.source ? excerpt_of(schema.text, error.place()) : "");
  }
  schema_root_ = *root;
  root_ = root->type;
  if (rules_.type.empty()) return Exit::done;
  const Result<const Type*> declared = registry_->find(rules_.type);
  if (!declared) return fail(misuse("--type", declared.error()));
  declared_ = *declared;
  return Exit::done;
}

Result<void> Documents::rewrite(std::string_view text, Buffer& out, std::vector<Error>& warnings,
                                std::string_view cbor) {
  ReadOptions options = options_;
  options.warnings = &warnings;
  if (registry_) return rewrite_typed(text, cbor, out, options);
  return rules_.cbor ? rewrite_as_cbor(text, cbor, out, options) : rewrite_verbatim(text, out, options);
}

Result<std::string_view> Documents::as_json(std::string_view cbor, Buffer& room) const {
  return cbor_to_json(as_byte_span(cbor), room, options_);
}

Result<void> Documents::rewrite_as_cbor(std::string_view text, std::string_view cbor, Buffer& out,
                                        const ReadOptions& options) {
  Buffer json;
  if (const Result<void> rewritten = rewrite_verbatim(text, json, options); !rewritten) return rewritten;
  if (cbor.empty()) {
    if (const auto written = json_to_cbor(json.view(), written_, options_); !written) return written.error();
    return move_written_to(out), Result<void>();
  }
  // The JSON has only shown whether a name is to be added, since it would turn byte strings into text.
  if (json.view() == text) return out.append(cbor), Result<void>();
  Result<Value> body = from_cbor<Value>(as_byte_span(cbor), {.max_depth = rules_.max_depth});
  if (!body) return body.error();
  Value named;
  named[rules_.tag.empty() ? "Type" : rules_.tag] = rules_.type;
  if (rules_.tag.empty()) {
    named["Body"] = std::move(*body);
  } else {
    for (auto [key, value] : body->members()) named[key] = std::move(value);
  }
  if (const auto written = to_cbor(named, written_, {.max_depth = rules_.max_depth}); !written) return written.error();
  return move_written_to(out), Result<void>();
}

Result<void> Documents::rewrite_elements(std::string_view lines, Buffer& out, std::vector<Error>& warnings) {
  ReadOptions options = options_;
  options.warnings = &warnings;
  const Result<AnyRef> list = from_json_lines(*root_, lines, options);
  return list ? write(*list, false, out) : list.error();
}

Result<void> Documents::rewrite_verbatim(std::string_view text, Buffer& out, const ReadOptions& options) {
  const Result<std::string_view> compact = compact_json(text, written_, options);
  if (!compact) return compact.error();
  const bool is_tagged = !rules_.tag.empty();
  if (rules_.use != Use::outgoing || rules_.type.empty() || rules_.envelope == Envelope::never) {
    move_written_to(out);
    return {};
  }
  if (!compact->starts_with('{')) {
    return Error(ErrorCode::type_mismatch,
                 concat(is_tagged ? "a tag stands in" : "an envelope holds", " an object, so this cannot be sent as ",
                        in_quotes(rules_.type), compact->starts_with('[') ? "; to send its elements, add --each" : ""));
  }
  return is_tagged ? add_tag(out) : add_envelope(out);
}

Result<void> Documents::add_envelope(Buffer& out) {
  const std::string_view object = written_.view();
  if (has_envelope(object, options_)) {
    const std::string name = class_name(object).value_or("");
    if (same_class(name, rules_.type)) return move_written_to(out), Result<void>();
    // Data that has the keys `type` and `body` is common, so only the exact spelling is sure to be an envelope.
    if (is_exact_envelope(object)) {
      return named_otherwise("an envelope", name, rules_.type);
    }
  }
  const Result<std::string> quoted = to_json(rules_.type);
  if (!quoted) return misuse("--type", quoted.error());
  out.append(concat(R"({"Type":)", *quoted, R"(,"Body":)"));
  out.append(object);
  out.append("}");
  return {};
}

Result<void> Documents::add_tag(Buffer& out) {
  const std::string_view object = written_.view();
  const Result<std::string> tagged = to_json(Value::object({{rules_.tag, rules_.type}}));
  if (!tagged) return misuse("--type", tagged.error());
  const Result<Value> document = from_json<Value>(object, {.max_depth = rules_.max_depth});
  if (!document) return document.error();
  if (const Value* own = document->find(rules_.tag)) {
    const std::string name = own->get<std::string>().value_or(to_json(*own).value_or(""));
    if (!same_class(name, rules_.type)) return named_otherwise("a tag", name, rules_.type);
    return move_written_to(out), Result<void>();
  }
  if (is_exact_envelope(object)) {
    return Error(ErrorCode::unknown_class, "this has an envelope, and only --schema can turn one into a tag");
  }
  out.append(std::string_view(*tagged).substr(0, tagged->size() - 1));
  if (object != "{}") out.append(",");
  out.append(object.substr(1));
  return {};
}

Result<void> Documents::rewrite_typed(std::string_view text, std::string_view cbor, Buffer& out, ReadOptions options) {
  const std::optional<std::string> name = class_name(text);
  const Result<const Type*> type = type_for(text, name);
  if (!type) return type.error();
  // What has no tag is of the class that is assumed.
  if (!name && (*type)->kind() == Type::Kind::record) options.tag = {};
  const Result<AnyRef> value = !cbor.empty()                 ? from_cbor(**type, as_byte_span(cbor), options)
                               : rules_.use == Use::incoming ? from_message(**type, text, options)
                                                             : from_json(**type, text, options);
  if (!value) return value.error();
  // What came in an envelope keeps it, and so its class's name.
  const bool came_in_one = name && (has_envelope(text, options_, assumed()) || has_class_name_key(text));
  return write(*value, came_in_one || (rules_.use == Use::outgoing && (declared_ != nullptr || rules_.envelope)), out);
}

Result<void> Documents::write(const AnyRef& value, bool as_message, Buffer& out) {
  const WriteOptions writing{.envelope = rules_.envelope.value_or(Envelope::automatic),
                             .naming = rules_.naming,
                             .dialect = rules_.dialect,
                             .max_depth = rules_.max_depth,
                             .tag = rules_.tag,
                             .enums = rules_.enums};
  if (rules_.cbor) {
    const auto bytes = as_message ? to_cbor_message(value, written_, writing) : to_cbor(value, written_, writing);
    if (!bytes) return bytes.error();
    return move_written_to(out), Result<void>();
  }
  const Result<std::string_view> text =
      as_message ? to_message(value, written_, writing) : to_json(value, written_, writing);
  if (!text) return text.error();
  move_written_to(out);
  return {};
}

bool Documents::is_exact_envelope(std::string_view text) const {
  // Strict mode knows only the exact keys, but takes no comments, so it is given the text compacted.
  Buffer room;
  const Result<std::string_view> compact = compact_json(text, room, options_);
  return compact && has_envelope(*compact, {.strict = true, .registry = &no_classes_, .max_depth = rules_.max_depth});
}

void Documents::move_written_to(Buffer& out) { out.empty() ? out.swap(written_) : out.append(written_.view()); }

Result<const Type*> Documents::type_for(std::string_view text, const std::optional<std::string>& name) const {
  // On a link, --type is only for what has no envelope.
  const Type* const base = rules_.use == Use::incoming && name ? nullptr : declared_;
  // A root that is no class has its own say in what a tag means.
  const bool root_decides = name && root_ != nullptr && root_->kind() != Type::Kind::record && !is_exact_envelope(text);
  if (name && base == nullptr && !root_decides) {
    if (Result<const Type*> named = registry_->find(*name)) return named;
    // Reading it then gives the same error, with its place.
    if (root_ == nullptr || !has_key(*root_, "Type")) return &type_of<Object>();
  }
  if (base != nullptr) return base;
  if (schema_root_.otherwise != nullptr && !text.starts_with(schema_root_.kind == Value::Kind::array ? '[' : '{')) {
    if (const Result<Value> document = from_json<Value>(text, options_)) return schema_root_.type_for(document->kind());
  }
  if (root_ != nullptr) return root_;
  const std::vector<const Type*> classes = registry_->classes();
  if (classes.size() == 1) return classes.front();

  if (const Result<void> valid = check_json(text, options_); !valid) return valid.error();
  std::vector<std::string_view> names;
  for (const Type* type : classes) names.push_back(type->name());
  return Error(ErrorCode::unknown_class,
               names.empty()
                   ? concat(input_name(rules_.schema),
                            " defines no class; if it is a sample, give it to waybill schema infer first")
                   : concat("this has no ", rules_.tag.empty() ? "envelope" : "tag",
                            ", and the schema's root names no class; add --type with one of ", listed(names, "or")));
}

std::optional<std::string> Documents::class_name(std::string_view text) const {
  return message_class(text, options_, assumed());
}

bool Documents::is_of_class(std::string_view text, std::string_view name) const {
  // A root that is no class, such as a choice of tagged classes, says nothing of how a message names its own.
  const Type* const expected = assumed() != nullptr && assumed()->kind() == Type::Kind::record ? assumed() : nullptr;
  const std::string own = message_class(text, options_, expected)
                              .value_or(expected != nullptr ? std::string(expected->name()) : rules_.type);
  if (!registry_) return same_class(own, name);
  const Result<const Type*> wanted = registry_->find(name);
  const Result<const Type*> found = registry_->find(own);
  return wanted && found && (*found)->is_a(**wanted);
}

Result<void> Documents::check_class(std::string_view name) const {
  if (!registry_) return {};
  const Result<const Type*> found = registry_->find(name);
  return found ? Result<void>() : misuse("--class", found.error());
}

bool Documents::expects_list() const noexcept {
  return declared_ == nullptr && root_ != nullptr && root_->kind() == Type::Kind::array;
}

}  // namespace waybill::cli
