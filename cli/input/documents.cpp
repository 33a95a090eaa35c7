#include "input/documents.hpp"

#include <algorithm>
#include <utility>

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

/// Data that has the keys `type` and `body` is common, so only these spellings are sure to be an envelope.
bool is_spelt_as_envelope(std::string_view compact) {
  const Value document = from_json<Value>(compact).value_or(Value());
  return document.contains("Type") && document.contains("Body");
}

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
  for (const Error& warning : warnings) warn(warning.message());
  if (!root) {
    const Place& place = root.error().place();
    return fail(root.error(), place.source == schema.source ? excerpt_of(schema.text, place) : "");
  }
  schema_root_ = *root;
  root_ = root->type;
  if (rules_.type.empty()) return Exit::done;
  const Result<const Type*> declared = registry_->find(rules_.type);
  if (!declared) return fail(misuse("--type", declared.error()));
  declared_ = *declared;
  return Exit::done;
}

Result<void> Documents::rewrite(std::string_view text, Buffer& out, std::vector<Error>& warnings) {
  ReadOptions options = options_;
  options.warnings = &warnings;
  return registry_ ? rewrite_typed(text, out, options) : rewrite_verbatim(text, out, options);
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
  if (rules_.use != Use::outgoing || rules_.type.empty() || rules_.envelope == Envelope::never) {
    move_written_to(out);
    return {};
  }
  if (!compact->starts_with('{')) {
    return Error(ErrorCode::type_mismatch,
                 concat("an envelope holds an object, so this cannot be sent as ", in_quotes(rules_.type),
                        compact->starts_with('[') ? "; to send its elements, add --each" : ""));
  }
  const std::optional<std::string> name =
      compact->starts_with(R"({"_ClassName":)") ? std::nullopt : class_name(*compact);
  if (name && same_class(*name, rules_.type)) {
    move_written_to(out);
    return {};
  }
  if (name && is_spelt_as_envelope(*compact)) {
    return Error(ErrorCode::unknown_class, concat("this already has an envelope, of the class ", in_quotes(*name),
                                                  ", but --type is ", in_quotes(rules_.type)));
  }
  const Result<std::string> quoted = to_json(rules_.type);
  if (!quoted) return misuse("--type", quoted.error());
  out.append(concat(R"({"Type":)", *quoted, R"(,"Body":)"));
  out.append(*compact);
  out.append("}");
  return {};
}

Result<void> Documents::rewrite_typed(std::string_view text, Buffer& out, const ReadOptions& options) {
  const std::optional<std::string> name = class_name(text);
  const Result<const Type*> type = type_for(text, name);
  if (!type) return type.error();
  const Result<AnyRef> value =
      rules_.use == Use::file ? from_json(**type, text, options) : from_message(**type, text, options);
  if (!value) return value.error();
  // What came in an envelope keeps it, and so its class's name.
  return write(*value, name || (rules_.use == Use::outgoing && (declared_ != nullptr || rules_.envelope)), out);
}

Result<void> Documents::write(const AnyRef& value, bool as_message, Buffer& out) {
  const WriteOptions writing{.envelope = rules_.envelope.value_or(Envelope::automatic),
                             .naming = rules_.naming,
                             .dialect = rules_.dialect,
                             .max_depth = rules_.max_depth,
                             .enums = rules_.enums};
  const Result<std::string_view> text =
      as_message ? to_message(value, written_, writing) : to_json(value, written_, writing);
  if (!text) return text.error();
  move_written_to(out);
  return {};
}

void Documents::move_written_to(Buffer& out) { out.empty() ? out.swap(written_) : out.append(written_.view()); }

Result<const Type*> Documents::type_for(std::string_view text, const std::optional<std::string>& name) const {
  // On a link, --type is only for what has no envelope.
  const Type* const base = rules_.use == Use::incoming && name ? nullptr : declared_;
  // A root that is no class has its own say in what a tag means.
  const bool root_decides =
      name && root_ != nullptr && root_->kind() != Type::Kind::record && !is_spelt_as_envelope(text);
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
                   : concat("this has no envelope, and the schema's root names no class; add --type with one of ",
                            listed(names, "or")));
}

std::optional<std::string> Documents::class_name(std::string_view text) const {
  return message_class(text, options_, assumed());
}

bool Documents::is_of_class(std::string_view text, std::string_view name) const {
  const std::string own =
      class_name(text).value_or(assumed() != nullptr ? std::string(assumed()->name()) : rules_.type);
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
