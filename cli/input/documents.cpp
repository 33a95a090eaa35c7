#include "input/documents.hpp"

#include <algorithm>
#include <utility>

#include "codec/message.hpp"
#include "core/path.hpp"
#include "input/input.hpp"
#include "input/schemas.hpp"
#include "output/console.hpp"
#include "output/excerpt.hpp"
#include "reflect/instances.hpp"
#include "schema/load/loading.hpp"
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
  extend_path(place.path, error.path());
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
  const Result<const Type*> root =
      schema::load(text.view(), input_name(rules_.schema), {.registry = registry_.get(), .warnings = &warnings});
  for (const Error& warning : warnings) warn(warning.in(input_name(rules_.schema)).message());
  if (!root) return fail(root.error().in(input_name(rules_.schema)), excerpt_of(text.view(), root.error().place()));
  root_ = *root;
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

Result<void> Documents::rewrite_verbatim(std::string_view text, Buffer& out, const ReadOptions& options) {
  Result<Value> document = codec::read_verbatim(text, options);
  if (!document) return document.error();
  if (rules_.use != Use::outgoing || rules_.type.empty() || rules_.envelope == Envelope::never) {
    return codec::append_verbatim(*document, out, {}, rules_.max_depth);
  }
  if (!document->is_object()) {
    return Error(ErrorCode::type_mismatch,
                 concat("an envelope holds an object, so this cannot be sent as ", in_quotes(rules_.type),
                        document->is_array() ? "; to send its elements, add --each" : ""));
  }
  const std::optional<std::string_view> name = document->contains("_ClassName") ? std::nullopt : class_name(text);
  if (name && !same_class(*name, rules_.type)) {
    return Error(ErrorCode::unknown_class, concat("this already has an envelope, of the class ", in_quotes(*name),
                                                  ", but --type is ", in_quotes(rules_.type)));
  }
  if (name) return codec::append_verbatim(*document, out, {}, rules_.max_depth);
  Value envelope;
  envelope["Type"] = rules_.type;
  envelope["Body"] = std::move(*document);
  return codec::append_verbatim(envelope, out, {}, rules_.max_depth);
}

Result<void> Documents::rewrite_typed(std::string_view text, Buffer& out, const ReadOptions& options) {
  const std::optional<std::string_view> name = class_name(text);
  const Result<const Type*> type = type_for(text, name);
  if (!type) return type.error();
  const Type& held = holder_for(**type, text);
  detail::Temporary room(held);
  if (!room.construct()) return detail::cannot_construct(held);
  const detail::Reference object{&held, room.address()};
  Result<void> read = rules_.use != Use::file ? codec::read_message(text, object, options)
                      : expects_lines_        ? codec::read_lines(text, object, options)
                                              : detail::read_from(text, object, detail::Into::fresh, options);
  if (!read) return read;

  const WriteOptions writing{.envelope = rules_.envelope.value_or(Envelope::automatic),
                             .naming = rules_.naming,
                             .dialect = rules_.dialect,
                             .max_depth = rules_.max_depth};
  // What came in an envelope keeps it, and so its class's name.
  const bool enveloped = name && ((*type)->kind() != Type::Kind::record || codec::is_envelope(text, **type, options_));
  if (enveloped || (rules_.use == Use::outgoing && (declared_ != nullptr || rules_.envelope))) {
    return codec::append_message(object, out, writing);
  }
  Buffer written;
  const Result<std::string_view> json = detail::write_json(object, written, writing);
  if (!json) return json.error();
  out.empty() ? out.swap(written) : out.append(*json);
  return {};
}

Result<const Type*> Documents::type_for(std::string_view text, std::optional<std::string_view> name) const {
  // On a link, --type is only for what has no envelope.
  const Type* const base = rules_.use == Use::incoming && name ? nullptr : declared_;
  if (name) {
    if (Result<const Type*> named = codec::find_class(base, *name, options_)) return named;
    // Reading it then gives the same error, with its place.
    if (base == nullptr && (root_ == nullptr || !has_key(*root_, "Type"))) return &type_of<Object>();
  }
  if (base != nullptr) return base;
  if (root_ != nullptr) return root_;
  const std::vector<const Type*> classes = registry_->classes();
  if (classes.size() == 1) return classes.front();

  if (const Result<Value> document = codec::read_verbatim(text, options_); !document) return document.error();
  std::vector<std::string_view> names;
  for (const Type* type : classes) names.push_back(type->name());
  return Error(ErrorCode::unknown_class,
               names.empty()
                   ? concat(input_name(rules_.schema),
                            " defines no class; if it is a sample, give it to waybill schema infer first")
                   : concat("this has no envelope, and the schema's root names no class; add --type with one of ",
                            listed(names, "or")));
}

// Weak and shared pointers may lead back to the outermost object, which a shared pointer must then own.
const Type& Documents::holder_for(const Type& type, std::string_view text) {
  if (type.kind() != Type::Kind::record || text.find(R"("$ref")") == std::string_view::npos) return type;
  const Type*& pointer = shared_pointers_[&type];
  if (pointer == nullptr) pointer = &made_types_.pointer(&type, detail::Ownership::shared);
  return *pointer;
}

std::optional<std::string_view> Documents::class_name(std::string_view text) {
  return codec::class_name_in(text, name_storage_, options_);
}

bool Documents::is_of_class(std::string_view text, std::string_view name) {
  const Type* const assumed = declared_ != nullptr ? declared_ : root_;
  const std::string_view own = class_name(text).value_or(assumed != nullptr ? assumed->name() : rules_.type);
  if (!registry_) return same_class(own, name);
  const Result<const Type*> wanted = codec::find_class(nullptr, name, options_);
  const Result<const Type*> found = codec::find_class(nullptr, own, options_);
  return wanted && found && (*found)->is_a(**wanted);
}

Result<void> Documents::check_class(std::string_view name) const {
  if (!registry_) return {};
  const Result<const Type*> found = registry_->find(name);
  return found ? Result<void>() : misuse("--class", found.error());
}

bool Documents::take_as_elements(std::string_view lines) {
  return expects_lines_ = expects_list() && codec::holds_elements_of(lines, *root_);
}

bool Documents::expects_list() const noexcept {
  return declared_ == nullptr && root_ != nullptr && root_->kind() == Type::Kind::array;
}

}  // namespace waybill::cli
