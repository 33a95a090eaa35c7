// Makes, reads and writes values of any type.
#include <waybill/codec/any_ref.hpp>

#include "codec/cbor/message.hpp"
#include "codec/message.hpp"
#include "reflect/family.hpp"
#include "reflect/instances.hpp"
#include "reflect/runtime.hpp"
#include "reflect/state.hpp"
#include "text/text.hpp"

namespace waybill {
namespace {

struct OwnedValue {
  std::unique_ptr<detail::RuntimeTypes> types;
  std::optional<detail::Temporary> room;
};

Result<AnyRef> create_in(std::shared_ptr<OwnedValue> owned, const Type& type, void* user) {
  detail::Temporary& room = owned->room.emplace(type);
  if (!room.construct({nullptr, user})) return detail::cannot_construct(type);
  return detail::AnyRefAccess::make({&type, room.address()}, std::move(owned));
}

/// A class is read through a shared pointer if the document could name a descendant, or lead a pointer back to it.
bool needs_pointer(const Type& type, const ReadOptions& options, bool may_have_references) {
  if (type.kind() != Type::Kind::record) return false;
  if (detail::table_of(type).construct == nullptr || (may_have_references && detail::reaches_pointer(type)))
    return true;
  return detail::family_of(&type, detail::RegistryState::of(options.registry)).members.size() > 1;
}

bool has_references(std::string_view text) {
  // Only UTF-16 and UTF-32 have NULs so early.
  return text.find(R"("$ref")") != std::string_view::npos || text.substr(0, 4).find('\0') != std::string_view::npos;
}

template <class Read>
Result<AnyRef> read_owned(const Type& type, const ReadOptions& options, bool may_have_references, Read read) {
  auto owned = std::make_shared<OwnedValue>();
  const bool pointed_to = needs_pointer(type, options, may_have_references);
  if (pointed_to) owned->types = std::make_unique<detail::RuntimeTypes>();
  const Type& holder = pointed_to ? owned->types->pointer(&type, detail::Ownership::shared) : type;
  Result<AnyRef> made = create_in(std::move(owned), holder, options.user);
  if (!made) return made;
  if (const Result<void> done = read(detail::reference_to(*made)); !done) return done.error();
  if (!pointed_to) return made;
  if (std::optional<AnyRef> object = made->contents()) return std::move(*object);
  return Error(ErrorCode::type_mismatch, concat("expected a ", type.name(), ", found null"));
}

template <class Source>
Result<AnyRef> read_source(const Type& type, Source source, const ReadOptions& options,
                           bool may_have_references = true) {
  return read_owned(type, options, may_have_references, [&](detail::Reference object) {
    return detail::read_from(source, object, detail::Into::placed, options);
  });
}

}  // namespace

Result<AnyRef> AnyRef::create(const Type& type, void* user) {
  return create_in(std::make_shared<OwnedValue>(), type, user);
}

Result<AnyRef> from_json(const Type& type, std::string_view text, const ReadOptions& options) {
  return read_source(type, text, options, has_references(text));
}

Result<AnyRef> from_cbor(const Type& type, std::span<const std::byte> bytes, const ReadOptions& options) {
  const std::string_view characters(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  return read_owned(type, options, characters.find("$ref") != std::string_view::npos, [&](detail::Reference object) {
    return detail::read_cbor(bytes, object, detail::Into::placed, options);
  });
}

Result<AnyRef> from_value(const Type& type, const Value& document, const ReadOptions& options) {
  return read_source(type, &document, options);
}

Result<AnyRef> load(const Type& type, const std::filesystem::path& path, const ReadOptions& options) {
  return read_source(type, &path, options);
}

Result<AnyRef> from_json_lines(const Type& list, std::string_view text, const ReadOptions& options) {
  return read_owned(list, options, true,
                    [&](detail::Reference object) { return codec::read_lines(text, object, options); });
}

Result<AnyRef> from_message(const Type& type, std::string_view text, const ReadOptions& options) {
  return read_owned(type, options, has_references(text),
                    [&](detail::Reference object) { return codec::read_message(text, object, options); });
}

Result<std::string_view> to_message(const AnyRef& value, Buffer& out, const WriteOptions& options) {
  out.clear();
  const Result<void> written = codec::append_message(detail::reference_to(value), out, options);
  if (!written) return written.error();
  return out.view();
}

Result<std::span<const std::byte>> to_cbor_message(const AnyRef& value, Buffer& out, const WriteOptions& options) {
  out.clear();
  const Result<void> written = cbor::append_message(detail::reference_to(value), out, options);
  if (!written) return written.error();
  return std::as_bytes(std::span(out.view()));
}

}  // namespace waybill
