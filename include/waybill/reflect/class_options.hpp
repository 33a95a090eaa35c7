#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <string_view>

#include <waybill/reflect/hooks.hpp>

/// Not public. It makes argument-dependent lookup search the global namespace, where options and enumerators of
/// others' types go.
struct WaybillGlobalLookup {};

namespace waybill {

/// When `{"Type":...,"Body":{...}}` is written around an object: a class at the top level or behind a pointer.
enum class Envelope : std::uint8_t {
  automatic,    ///< Around polymorphic objects, classes in a variant, and messages on a link.
  always,       ///< Around those and every other object.
  never,        ///< Around nothing. It is an error where the reader could not rebuild the class.
  descendants,  ///< Like `automatic`, but an object of the declared class is bare even if that is polymorphic.
};

/// Options of one member, from `ClassOptions::member`. Use it only inside `waybill_options`.
class WAYBILL_API MemberOptions {
 public:
  /// The key to write and read, as it is. No naming policy changes it.
  MemberOptions& key(std::string_view key);
  /// A further key to read.
  MemberOptions& alias(std::string_view key);
  /// The key to write in the Unreal dialect. It is also read.
  MemberOptions& unreal_key(std::string_view key);
  /// Makes it an error for the key to be absent, or null for a member that cannot be empty.
  MemberOptions& required();
  /// Leaves the key out while an optional, pointer or `Object` is empty, if it is empty in a new object too.
  MemberOptions& omit_if_empty();
  /// For an optional: it is empty exactly when its key is absent, so `null` is a value of what it holds, or is refused.
  MemberOptions& optional_key();
  /// For a class held by value: its keys stand among those of its owner.
  MemberOptions& flatten();

 private:
  template <class T>
  friend class ClassOptions;
  MemberOptions(detail::ClassSketch& sketch, std::size_t offset, const Type& type);

  detail::ClassSketch* sketch_;
  std::size_t index_;
};

namespace detail {

/// Every ABI represents a pointer to a data member by its offset, first.
template <class Class, class Member>
std::size_t offset_of(Member Class::* member) noexcept {
  std::uint32_t offset = 0;
  std::memcpy(&offset, &member, sizeof offset);
  return offset;
}

using AnyFunction = void (*)();

template <class Class, class Getter, class Setter>
struct Property;
template <class T>
void* copy_class(void* where, const void* from);

/// The members of `ClassOptions` that do not depend on the class.
class WAYBILL_API CommonClassOptions : public WaybillGlobalLookup {
 public:
  explicit CommonClassOptions(ClassSketch& sketch) noexcept : sketch_(&sketch) {}

  /// The class's name in JSON, instead of its unqualified name.
  void name(std::string_view name);
  /// A further name to read.
  void alias(std::string_view name);
  /// The name to write in the Unreal dialect, such as `BP_Command_C`. It is also read.
  void unreal_name(std::string_view name);
  /// Overrides the call's choice wherever this is the declared class.
  void envelope(Envelope envelope);
  /// Names the class of each object by this key, written first, in place of an envelope. Subclasses inherit it.
  void tag(std::string_view key);
  /// Writes `"$version"`. Data without one is of version 1.
  void version(std::uint32_t version);
  /// Turns the body of version `from` into that of the next. Where there is no step, the body is taken as it is.
  void upgrade(std::uint32_t from, Result<void> (*step)(Value& body));

 protected:
  [[nodiscard]] ClassSketch& sketch() const noexcept { return *sketch_; }
  void add_after_load(AnyFunction hook, Result<void> (*call)(AnyFunction hook, void* object));
  const Type& add_property(std::string_view name, std::shared_ptr<const Type> type);
  void set_copy(CopyFunction copy);

 private:
  ClassSketch* sketch_;
};

}  // namespace detail

/// A class sets its options in `static void waybill_options(waybill::ClassOptions<T>& options)`. For a class that you
/// cannot edit, that is a free function, in the class's namespace or the global one.
template <class T>
class ClassOptions : public detail::CommonClassOptions {
 public:
  using CommonClassOptions::CommonClassOptions;

  /// The options of one of the class's own members: `options.member(&Robot::id).key("ID").required()`.
  template <class Member, class Class>
  MemberOptions member(Member Class::* member) {
    return {sketch(), detail::offset_of<T, Member>(member), type_of<Member>()};
  }

  /// A field that is reached through functions: `options.property("hp", &Player::hp, &Player::set_hp)`. The setter may
  /// return a `Result<void>`, whose error refuses the document.
  template <class Getter, class Setter>
  MemberOptions property(std::string_view name, Getter getter, Setter setter) {
    using Made = detail::Property<T, Getter, Setter>;
    return {sketch(), 0, add_property(name, std::make_shared<Made>(std::move(getter), std::move(setter)))};
  }

  /// Lets an `Object` copy this class by its copy constructor, and so with the members that it does not list.
  void copyable() { set_copy(&detail::copy_class<T>); }

  /// Runs once an object has been read and its references are in place, after the hooks of its bases and members.
  /// An error refuses the document.
  void after_load(Result<void> (*hook)(T& object)) {
    add_after_load(reinterpret_cast<detail::AnyFunction>(hook), [](detail::AnyFunction any, void* object) {
      return reinterpret_cast<Result<void> (*)(T&)>(any)(*static_cast<T*>(object));
    });
  }
};

}  // namespace waybill
