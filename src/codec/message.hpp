// What links and codec/dynamic need of the codec, beyond the public calls. A shared build exports only the part
// that links need.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include <waybill/codec/convert.hpp>

#include "text/json/layout.hpp"

namespace waybill::codec {

/// Appends `object` as a link's message: it has an envelope by default, and in the Unreal dialect it is ASCII.
/// On an error, `out` holds what it held.
WAYBILL_API Result<void> append_message(detail::Reference object, Buffer& out, const WriteOptions& options);

/// The name that `text` gives its class: by an envelope, a first key `_ClassName`, the options' tag or one of `tags`,
/// or a `$type` or `@type` that is a registered class. Nothing for any other text, whether valid or not. The view lies
/// in `text` or in `storage`.
WAYBILL_API std::optional<std::string_view> class_name_in(std::string_view text, std::string& storage,
                                                          const ReadOptions& options,
                                                          std::span<const std::string_view> tags = {});

/// The class that an envelope's name means among `base` and its descendants, or among all classes if `base` is null.
/// An exact name is quick. A name that is not found gives `unknown_class`, and takes long enough to be worth
/// remembering.
WAYBILL_API Result<const Type*> find_class(const Type* base, std::string_view name, const ReadOptions& options);

/// A number that changes whenever `find_class` might answer differently.
WAYBILL_API std::uint64_t registry_stamp(const ReadOptions& options);

/// Reads a message, with or without an envelope, into a fresh `object` that stays where it is while it is used,
/// unless `into` says that it will move.
/// It is an error if the object has keys and none of them is a field's.
WAYBILL_API Result<void> read_message(std::string_view text, detail::Reference object, const ReadOptions& options,
                                      detail::Into into = detail::Into::placed);

/// The same, into a new object of the class `type`.
WAYBILL_API Result<Object> read_message(std::string_view text, const Type& type, const ReadOptions& options);

/// Whether `text` is no array as deep as `list` is, so that as JSON Lines each value is one of its elements.
bool holds_elements_of(std::string_view text, const Type& list);
/// Reads a fresh `list` from JSON Lines, of which there may be one or none.
Result<void> read_lines(std::string_view text, detail::Reference list, const ReadOptions& options);

/// A document with every key and every number's text as they came.
Result<Value> read_verbatim(std::string_view text, const ReadOptions& options);

/// Appends `document` with its numbers as they are, whatever the layout.
Result<void> append_verbatim(const Value& document, Buffer& out, const json::Layout& layout, std::size_t max_depth);

}  // namespace waybill::codec
