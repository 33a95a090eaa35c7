// Turns JSON as it was written, or CBOR, into compact JSON or CBOR: verbatim, or through the classes of a schema.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <waybill/codec/any_ref.hpp>
#include <waybill/core/buffer.hpp>
#include <waybill/core/result.hpp>
#include <waybill/model/options.hpp>
#include <waybill/reflect/registry.hpp>
#include <waybill/schema/tools.hpp>

#include "arguments.hpp"

namespace waybill::cli {

/// The most that `max_depth` can be raised to, since each level takes some of the stack.
inline constexpr std::size_t deepest_nesting = 4096;

struct DocumentRules {
  enum class Use : std::uint8_t { file, incoming, outgoing };

  Use use = Use::file;
  std::string schema{};  ///< A file's name, or empty.
  std::string type{};
  std::string tag{};  ///< The key that names a document's class, in place of an envelope.
  bool cbor = false;  ///< Whether to write CBOR, and not JSON.
  bool strict = false;
  std::size_t max_depth = limits::max_depth;
  std::optional<Envelope> envelope{};
  Naming naming = Naming::declared;
  Enums enums = Enums::names;
  Dialect dialect = Dialect::standard;
};

/// Takes the words that the options `envelope`, `naming` and `dialect` have. Any of them may be empty.
void choose_style(DocumentRules& rules, std::string_view envelope, std::string_view naming, std::string_view dialect);

/// An error about a part of a text, placed in the whole. `start` is where the part lies.
Error placed_in_whole(const Error& error, const Place& start);

class Documents {
 public:
  explicit Documents(DocumentRules rules);
  Documents(const Documents&) = delete;
  Documents& operator=(const Documents&) = delete;

  /// Loads the schema, if there is one, and reports what is wrong with it or with the rules' class.
  Exit prepare();

  /// Appends the document to `out`. Errors and warnings have places in `text`, and no source. For a document that
  /// came as `cbor`, `text` is what `as_json` made of it.
  Result<void> rewrite(std::string_view text, Buffer& out, std::vector<Error>& warnings, std::string_view cbor = {});
  /// The view lies in `room`.
  Result<std::string_view> as_json(std::string_view cbor, Buffer& room) const;
  /// The same for JSON Lines that are the elements of the schema's list.
  Result<void> rewrite_elements(std::string_view lines, Buffer& out, std::vector<Error>& warnings);

  /// The name in the envelope or under a tag, or nothing.
  [[nodiscard]] std::optional<std::string> class_name(std::string_view text) const;
  /// Whether `text` is of the named class, or of a descendant that the schema knows.
  [[nodiscard]] bool is_of_class(std::string_view text, std::string_view name) const;
  /// Fails if there is a schema and it has no such class.
  [[nodiscard]] Result<void> check_class(std::string_view name) const;
  /// The schema's classes, and the type that its root stands for. Each is null where there is none.
  [[nodiscard]] const Registry* registry() const noexcept { return registry_.get(); }
  [[nodiscard]] const Type* root() const noexcept { return root_; }
  /// Whether the schema is for a whole list, and not for each element.
  [[nodiscard]] bool expects_list() const noexcept;
  /// Whether an array of objects is read one element at a time, because the schema's root has no say in it.
  [[nodiscard]] bool takes_rows() const noexcept { return registry_ && (declared_ != nullptr || root_ == nullptr); }

 private:
  Result<void> rewrite_verbatim(std::string_view text, Buffer& out, const ReadOptions& options);
  Result<void> rewrite_as_cbor(std::string_view text, std::string_view cbor, Buffer& out, const ReadOptions& options);
  Result<void> add_envelope(Buffer& out);
  Result<void> add_tag(Buffer& out);
  Result<void> rewrite_typed(std::string_view text, std::string_view cbor, Buffer& out, ReadOptions options);
  Result<void> write(const AnyRef& value, bool as_message, Buffer& out);
  [[nodiscard]] Result<const Type*> type_for(std::string_view text, const std::optional<std::string>& name) const;
  /// The class of a document that names none. It may be null.
  [[nodiscard]] const Type* assumed() const noexcept { return declared_ != nullptr ? declared_ : root_; }
  /// Whether its keys are spelt `Type` and `Body`.
  [[nodiscard]] bool is_exact_envelope(std::string_view text) const;
  void move_written_to(Buffer& out);

  DocumentRules rules_;
  std::unique_ptr<Registry> registry_;
  /// For want of a schema. The global registry has the demo's classes.
  Registry no_classes_;
  ReadOptions options_;
  SchemaRoot schema_root_;
  const Type* root_ = nullptr;
  const Type* declared_ = nullptr;
  Buffer written_;
};

}  // namespace waybill::cli
