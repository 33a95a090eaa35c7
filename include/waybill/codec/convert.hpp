// Objects to and from JSON text, files and Values.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include <waybill/codec/options.hpp>
#include <waybill/core/buffer.hpp>
#include <waybill/core/result.hpp>
#include <waybill/reflect/type_of.hpp>

namespace waybill {
namespace detail {

enum class Into : std::uint8_t {
  fresh,     // An object that was just constructed, and that will move.
  memory,    // Room for one. It is constructed if, and only if, the read succeeds.
  existing,  // An object that stays where it is.
};

WAYBILL_API Result<std::string_view> write_json(Reference object, Buffer& out, const WriteOptions& options);
WAYBILL_API Result<std::string> write_json(Reference object, const WriteOptions& options);
WAYBILL_API Result<void> write_file(Reference object, const std::filesystem::path& path, const SaveOptions& options);
WAYBILL_API Result<Value> write_document(Reference object, const WriteOptions& options);

/// The first try for a fresh object of a simple class. If it fails, `read_from` can start again on the same object.
WAYBILL_API bool read_as_written(std::string_view text, Reference object, std::size_t max_depth);
WAYBILL_API Result<void> read_from(std::string_view text, Reference object, Into into, const ReadOptions& options);
WAYBILL_API Result<void> read_from(const std::filesystem::path* path, Reference object, Into into,
                                   const ReadOptions& options);
WAYBILL_API Result<void> read_from(const Value* document, Reference object, Into into, const ReadOptions& options);

/// A `T` that is given its value by `fill(reference, into)`.
template <class T, class Fill>
Result<T> make(Fill fill) {
  constexpr bool can_make =
      is_plain<T>() || ((Converted<T> || Access::can_create<T>()) && std::is_move_constructible_v<T>);
  if constexpr (!can_make) {
    static_assert(
        can_make,
        "Waybill cannot construct and return this type: read a std::unique_ptr to it, or give it either a "
        "default constructor, or a move constructor and a static waybill_construct(const waybill::Construction&)");
  } else if constexpr (is_plain<T>()) {
    return ResultAccess::filled<T>([&](T& object) { return fill(reference_to(object), Into::fresh); });
  } else {
    Blank<T> room;
    if (const Result<void> done = fill(reference_to(room.value), Into::memory); !done) return done.error();
    const std::unique_ptr<T, void (*)(T*)> made(std::addressof(room.value), [](T* object) { object->~T(); });
    return Result<T>(std::in_place, std::move(*made));
  }
}

template <class T, class Source>
Result<T> read_new(Source source, const ReadOptions& options) {
  return make<T>([&](Reference object, Into into) -> Result<void> {
    if constexpr (std::is_same_v<Source, std::string_view> && is_plain<T>()) {
      if (read_as_written(source, object, options.max_depth)) return {};
    }
    return read_from(source, object, into, options);
  });
}

}  // namespace detail

/// The JSON of `object`: of the class that it really is, with every field.
template <class T>
Result<std::string> to_json(const T& object, const WriteOptions& options = {}) {
  return detail::write_json(detail::reference_to(object), options);
}

/// The same, replacing the contents of `out`. The view lasts until `out` changes.
template <class T>
Result<std::string_view> to_json(const T& object, Buffer& out, const WriteOptions& options = {}) {
  return detail::write_json(detail::reference_to(object), out, options);
}

/// `T` may be a class, a pointer, a container, a `Value` or an `Object`. A list also takes JSON Lines.
template <class T>
Result<T> from_json(std::string_view text, const ReadOptions& options = {}) {
  return detail::read_new<T>(text, options);
}

/// Structs merge, while containers and pointees are replaced. A syntax error leaves `object` unchanged, and any other
/// leaves it valid and partly updated.
template <class T>
Result<void> update_from_json(T& object, std::string_view text, const ReadOptions& options = {}) {
  static_assert(!std::is_const_v<T>, "Waybill cannot update a const object");
  return detail::read_from(text, detail::reference_to(object), detail::Into::existing, options);
}

/// Replaces the file atomically: whatever happens, it holds the old object or the new. Its permissions stay, and so
/// does a symbolic link to it.
template <class T>
Result<void> save(const T& object, const std::filesystem::path& path, const SaveOptions& options = {}) {
  return detail::write_file(detail::reference_to(object), path, options);
}

/// `from_json` of the file's text, with the file's name in each error. One named `.jsonl` or `.ndjson` is a list.
template <class T>
Result<T> load(const std::filesystem::path& path, const ReadOptions& options = {}) {
  return detail::read_new<T>(&path, options);
}

/// The document that `to_json` would write.
template <class T>
Result<Value> to_value(const T& object, const WriteOptions& options = {}) {
  return detail::write_document(detail::reference_to(object), options);
}

/// What `from_json` would make of the document's text. Errors have a path, and no line or column.
template <class T>
Result<T> from_value(const Value& document, const ReadOptions& options = {}) {
  return detail::read_new<T>(&document, options);
}

}  // namespace waybill
