#include <waybill/unreal/names.hpp>

#include <waybill/codec/convert.hpp>

#include "text/text.hpp"

namespace waybill {

using unreal::Key;
using unreal::ObjectPath;

namespace {

constexpr std::string_view no_name = "None";

std::string name_or_none(const std::string& name) { return name.empty() ? std::string(no_name) : name; }
std::string name_or_empty(std::string name) { return name == no_name ? std::string() : std::move(name); }

struct KeyParts {
  std::string KeyName;
};

struct AssetPathParts {
  std::string PackageName;
  std::string AssetName;
};

/// An FSoftObjectPath has `AssetPathName` up to 5.0, and `AssetPath` after it.
struct SoftPathParts {
  std::string AssetPathName;
  AssetPathParts AssetPath;
  std::string SubPathString;
};

}  // namespace

std::string Converter<Key>::to(const Key& key) { return name_or_none(key.name); }

Result<Key> Converter<Key>::from(std::string text) { return Key{name_or_empty(std::move(text))}; }

Result<Key> Converter<Key>::from_object(const Value& parts) {
  const Result<KeyParts> read = from_value<KeyParts>(parts, {.refuse_unknown_keys = true});
  if (read) return from(read->KeyName);
  return Error(ErrorCode::type_mismatch, "this object is not a Key, which is a name or has only KeyName");
}

std::string Converter<ObjectPath>::to(const ObjectPath& reference) { return name_or_none(reference.path); }

Result<ObjectPath> Converter<ObjectPath>::from(std::string text) { return ObjectPath{name_or_empty(std::move(text))}; }

Result<ObjectPath> Converter<ObjectPath>::from_object(const Value& parts) {
  const Result<SoftPathParts> read = from_value<SoftPathParts>(parts, {.refuse_unknown_keys = true});
  if (!read || parts.empty()) {
    return Error(ErrorCode::type_mismatch,
                 "this is a whole object, and an ObjectPath holds only a path; read it into a pointer or a Value");
  }
  std::string path = name_or_empty(read->AssetPathName) + name_or_empty(read->AssetPath.PackageName);
  if (const std::string asset = name_or_empty(read->AssetPath.AssetName); !asset.empty()) path += concat(".", asset);
  if (!read->SubPathString.empty()) path += concat(":", read->SubPathString);
  return ObjectPath{std::move(path)};
}

}  // namespace waybill
