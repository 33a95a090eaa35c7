// Types that name something in the engine. A key or a path is empty where Unreal writes `None`.
#pragma once

#include <compare>
#include <cstddef>
#include <string>

#include <waybill/reflect/hooks.hpp>

namespace waybill::unreal {

/// Such as `{"tagName":"Weapon.Rifle"}`. As in Unreal's JSON, no tag is `None`.
struct GameplayTag {
  std::string tagName = "None";

  auto operator<=>(const GameplayTag& other) const = default;
};

/// An FKey: a key, button or axis, such as `SpaceBar`.
struct Key {
  std::string name{};

  auto operator<=>(const Key& other) const = default;
};

/// A reference to an object, an asset or a class, as Unreal spelled it: `/Game/Maps/Hall.Hall`, or with the class in
/// front, `/Script/Engine.StaticMesh'/Game/Props/Crate.Crate'`.
struct ObjectPath {
  std::string path{};

  auto operator<=>(const ObjectPath& other) const = default;
};

}  // namespace waybill::unreal

template <>
struct WAYBILL_API waybill::Converter<waybill::unreal::Key> {
  using As = std::string;
  static As to(const unreal::Key& key);
  static Result<unreal::Key> from(As text);
  static Result<unreal::Key> from_object(const Value& parts);
};

template <>
struct WAYBILL_API waybill::Converter<waybill::unreal::ObjectPath> {
  using As = std::string;
  static As to(const unreal::ObjectPath& reference);
  static Result<unreal::ObjectPath> from(As text);
  static Result<unreal::ObjectPath> from_object(const Value& parts);
};

template <>
struct std::hash<waybill::unreal::GameplayTag> {
  std::size_t operator()(const waybill::unreal::GameplayTag& tag) const noexcept {
    return std::hash<std::string>()(tag.tagName);
  }
};

template <>
struct std::hash<waybill::unreal::Key> {
  std::size_t operator()(const waybill::unreal::Key& key) const noexcept { return std::hash<std::string>()(key.name); }
};

template <>
struct std::hash<waybill::unreal::ObjectPath> {
  std::size_t operator()(const waybill::unreal::ObjectPath& reference) const noexcept {
    return std::hash<std::string>()(reference.path);
  }
};
