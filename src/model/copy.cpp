#include "model/copy.hpp"

#include <algorithm>
#include <forward_list>
#include <functional>
#include <map>
#include <unordered_map>

#include "model/write/targets.hpp"
#include "reflect/runtime.hpp"
#include "text/text.hpp"

namespace waybill::model {
namespace {

using detail::as;
using detail::ObjectAccess;
using detail::PointerOperations;

/// Beyond this many owners in a chain, an object is filled later, so that the stack stays small.
constexpr std::size_t most_nested_owners = 32;

/// A view that is only written leads to nothing that its holder owns.
bool leads_elsewhere(const Type& type) {
  if (is_scalar(type)) return false;
  const bool is_view =
      form_of(type) == Form::converted && operations_of<detail::ConverterOperations>(type).from == nullptr;
  return !is_view && detail::reaches_pointer(type);
}

/// The class's own copy constructor, if it is known and is the better way. It would share what pointers point to.
detail::CopyFunction constructor_for(const Type& type) {
  const ClassInfo& info = class_info(type);
  detail::CopyFunction copy = info.own.copy != nullptr ? info.own.copy : class_operations_of(type).copy;
  if (copy == nullptr) copy = detail::state_of(type).copy.load(std::memory_order_acquire);
  return copy != nullptr && (info.has_unlisted || !leads_elsewhere(type)) ? copy : nullptr;
}

class Copier {
 public:
  Copier(const Type& root, Copy how) : how_(how), follows_pointers_(leads_elsewhere(root)) {}

  bool assign(const Type& type, void* to, const void* from) {
    const detail::Table& table = table_of(type);
    if (table.form == Form::string) return as<std::string>(to) = as<std::string>(from), true;
    if (table.trivial || (table.form <= Form::time_point && table.form != Form::text)) {
      std::memcpy(to, from, table.size);
      if (!follows_pointers_ || is_scalar(type)) return true;
      if (!leads_elsewhere(type)) return note(to, from, table.size), true;
    }
    return assign_parts(type, to, from);
  }

  /// A new object on the heap, which is not filled unless `filled` is set.
  void* create_like(Reference original, bool& filled) {
    if (const detail::CopyFunction copy = constructor_for(*original.type);
        copy != nullptr && !leads_elsewhere(*original.type)) {
      void* made = copy(nullptr, original.address);
      note(made, original.address, table_of(*original.type).size);
      return filled = true, made;
    }
    const Result<void*> made = detail::create_instance(*original.type, {parents_, nullptr});
    return made ? *made : (fail(made.error()), nullptr);
  }

  /// Says that these bytes are a copy of those.
  void note(void* to, const void* from, std::size_t size) {
    if (follows_pointers_) copies_.push_back({address_of(from), moving_ == 0 ? static_cast<char*>(to) : nullptr, size});
  }

  Result<void> finish(bool succeeded) {
    for (std::size_t next = 0; succeeded && next < unfilled_.size(); ++next) {
      const auto [to, from] = unfilled_[next];
      succeeded = assign(*to.type, to.address, from);
    }
    succeeded = succeeded && redirect_observers() &&
                std::ranges::all_of(waiting_, [](const std::function<bool()>& action) { return action(); });
    return succeeded ? Result<void>() : *error_;
  }

 private:
  struct Range {
    std::uintptr_t from;
    /// Null if the copy will move.
    char* to;
    std::size_t size;
  };
  /// A pointer that owns nothing, or the address of what a kept `$ref` means.
  struct Observer {
    std::uintptr_t target;
    const Type* pointer;
    void* address;
    bool is_redirected = false;
    bool target_moves = false;
  };
  /// How long the original that is being copied will last.
  enum class Lifetime : std::uint8_t { lasting, until_shared, this_call };

  static std::uintptr_t address_of(const void* pointer) noexcept { return reinterpret_cast<std::uintptr_t>(pointer); }
  bool fail(const Error& error) { return error_ = error, false; }

  bool assign_parts(const Type& type, void* to, const void* from) {
    const Reference original{&type, const_cast<void*>(from)};
    switch (form_of(type)) {
      case Form::text: {
        const auto& operations = operations_of<detail::TextOperations>(type);
        return operations.assign(to, operations.units(from)), true;
      }
      case Form::optional: {
        const auto& operations = operations_of<detail::OptionalOperations>(type);
        const void* held = operations.get(type, from);
        if (held == nullptr) return operations.reset(type, to), true;
        return add(element_of(type), held, [&](void* ready) { return operations.emplace(type, to, ready); });
      }
      case Form::list:
      case Form::set: return assign_list(original, to);
      case Form::fixed_array:
      case Form::tuple: return assign_fixed(original, to);
      case Form::map: return assign_map(original, to);
      case Form::variant: {
        const auto& operations = operations_of<detail::VariantOperations>(type);
        std::size_t index = 0;
        const void* held = operations.get(from, index);
        if (held == nullptr)
          return fail({ErrorCode::invalid_argument, "this variant holds nothing, since an exception emptied it"});
        return add(*operations.types[index], held, [&](void* ready) { return operations.emplace(to, index, ready); });
      }
      case Form::pointer: return assign_pointer(type, to, from);
      case Form::converted: return assign_converted(original, to, nullptr);
      case Form::record: return assign_record(type, to, from);
      case Form::value: return as<Value>(to) = as<Value>(from), true;
      case Form::object: return assign_object(as<Object>(to), as<Object>(from));
      case Form::unknown_class: as<UnknownClass>(to).name = as<UnknownClass>(from).name; [[fallthrough]];
      default: return assign_kept(as<UnknownKeys>(to), as<UnknownKeys>(from)), true;
    }
  }

  /// Constructs a copy in `room`, from where it will move.
  bool make(const Type& type, const void* from, Temporary& room) {
    const Scoped moves(moving_, moving_ + 1);
    if (room.construct({parents_, nullptr})) return assign(type, room.address(), from);
    if (form_of(type) != Form::converted) return fail(detail::cannot_construct(type));
    return assign_converted({&type, const_cast<void*>(from)}, room.address(), &room);
  }

  /// Makes a fresh element with `emplace(ready)`, which gives its address, and fills it.
  bool add(const Type& type, const void* from, FunctionRef<void*(void*)> emplace) {
    if (table_of(type).construct != nullptr) return assign(type, emplace(nullptr), from);
    const auto room = std::make_unique<Temporary>(type);
    if (room->construct({parents_, nullptr})) return assign(type, emplace(room->address()), from);
    return make(type, from, *room) && emplace(room->address()) != nullptr;
  }

  /// Calls `use` with a copy that will move: at once, or when the pointers in it are in place.
  bool with_copy(Reference original, std::function<bool(void*)> use) {
    const bool waits = follows_pointers_ && leads_elsewhere(*original.type);
    std::optional<Temporary> local;
    Temporary& room = waits ? temporaries_.emplace_front(*original.type) : local.emplace(*original.type);
    if (!make(*original.type, original.address, room)) return false;
    if (!waits) return use(room.address());
    waiting_.emplace_back([use = std::move(use), &room] { return use(room.address()); });
    return true;
  }

  bool assign_list(Reference original, void* list) {
    const Type& type = *original.type;
    const Type& element = element_of(type);
    const auto& operations = operations_of<detail::ListOperations>(type);
    operations.clear(type, list);
    const std::size_t count = element_count(original);
    if (count == 0) return true;
    if (operations.append_run != nullptr || (operations.copy != nullptr && !leads_elsewhere(element))) {
      operations.append_run != nullptr ? operations.append_run(type, list, *run_of(original))
                                       : operations.copy(list, original.address);
      note(const_cast<void*>(run_of({&type, list})->first), run_of(original)->first, count * table_of(element).size);
      return true;
    }
    if (operations.reserve != nullptr) operations.reserve(type, list, count);
    if (operations.make_room != nullptr) operations.make_room(list, count);
    const auto append = [&operations, &type, list](void* ready) { return operations.append(type, list, ready); };
    const bool done = each_element(original, [&](Reference one) {
      if (!operations.sealed) return add(element, one.address, append);
      return with_copy(one, [append](void* ready) { return append(ready), true; });
    });
    if (operations.finish != nullptr) operations.finish(list);
    return done;
  }

  bool assign_fixed(Reference original, void* to) {
    std::size_t index = 0;
    return each_element(original, [&](Reference one) {
      void* address = form_of(*original.type) == Form::tuple
                          ? operations_of<detail::TupleOperations>(*original.type).get(to, index)
                          : static_cast<char*>(to) + (index * table_of(*one.type).size);
      return ++index, assign(*one.type, address, one.address);
    });
  }

  bool assign_map(Reference original, void* map) {
    const Type& type = *original.type;
    const auto& operations = operations_of<detail::MapOperations>(type);
    operations.clear(type, map);
    return each_entry(original, [&](Reference key, Reference element) {
      const bool waits = operations.moves_elements && follows_pointers_ && leads_elsewhere(*element.type);
      std::optional<Temporary> local;
      Temporary& room = waits ? temporaries_.emplace_front(*key.type) : local.emplace(*key.type);
      const auto insert = [&operations, &type, &room, map](void* ready) {
        bool replaced = false;
        return operations.insert(type, map, room.address(), ready, replaced);
      };
      if (!make(*key.type, key.address, room)) return false;
      if (waits) return with_copy(element, [insert](void* ready) { return insert(ready), true; });
      const Scoped moves(moving_, moving_ + (operations.moves_elements ? 1 : 0));
      return add(*element.type, element.address, insert);
    });
  }

  // With `room`, `to` is its memory, and is constructed here.
  bool assign_converted(Reference original, void* to, Temporary* room) {
    const Type& type = *original.type;
    if (table_of(type).trivial) {
      if (room != nullptr) std::memcpy(to, original.address, table_of(type).size), room->mark_constructed();
      if (!leads_elsewhere(type)) return true;
    }
    if (detail::is_checked(type) && detail::is_absent(type, original.address)) {
      table_of(type).destroy(type, to);
      return table_of(type).construct(type, to), true;
    }
    const auto store_converted = [this, &type, to, room](void* converted) {
      if (const Result<void> done = convert({&type, to}, converted, room != nullptr); !done) return fail(done.error());
      if (room != nullptr) room->mark_constructed();
      return true;
    };
    // What is converted is gone after the call, so nothing may be put off that needs it.
    const Result<bool> done = with_converted(original, [&](Reference converted) {
      const Scoped brief(lifetime_,
                         room != nullptr ? Lifetime::this_call : std::max(lifetime_, Lifetime::until_shared));
      if (room == nullptr) return with_copy(converted, store_converted);
      Temporary copy(*converted.type);
      const std::size_t observers = observers_.size();
      const bool made = make(*converted.type, converted.address, copy) && store_converted(copy.address());
      return observers_.resize(observers), made;
    });
    return done ? *done : fail(done.error());
  }

  bool assign_record(const Type& type, void* to, const void* from) {
    const ClassInfo& info = class_info(type);
    if (info.problem) return fail(*info.problem);
    note(to, from, table_of(type).size);
    bool copied = table_of(type).trivial;
    if (const detail::CopyFunction copy = copied ? nullptr : constructor_for(type);
        copy != nullptr && table_of(type).construct != nullptr) {
      if (table_of(type).destroy != nullptr) table_of(type).destroy(type, to);
      // If the copy throws, the object's owner must still find one to destroy.
      const auto refill = [&type](void* place) { table_of(type).construct(type, place); };
      std::unique_ptr<void, decltype(refill)> guard(to, refill);
      copy(to, from);
      copied = guard.release() != nullptr;
    } else if (!copied && info.has_unlisted && (how_ == Copy::whole || how_ == Copy::shallow_whole)) {
      return fail(
          {ErrorCode::bad_class, concat("a copy of this ", info.name,
                                        " would lose the members that it does not list; call options.copyable() in its "
                                        "waybill_options, so that its copy constructor is used")});
    }
    const detail::Lineage lineage{{&type, to}, parents_};
    const Scoped inside(parents_, &lineage);
    const auto assign_field = [&](const FieldInfo& field) {
      return (copied && !leads_elsewhere(*field.type)) ||
             assign(*field.type, field.reach.from(to), field.reach.from(from));
    };
    if (copied && !leads_elsewhere(type)) return true;
    if (info.catch_all)
      assign_parts(*info.catch_all->type, info.catch_all->reach.from(to), info.catch_all->reach.from(from));
    return std::ranges::all_of(info.members(), assign_field);
  }

  void assign_kept(UnknownKeys& to, const UnknownKeys& from) {
    to = from;
    std::shared_ptr<detail::KeptReferences>& references = detail::UnknownAccess::references(to);
    if (!references || how_ < Copy::deep) return;
    references = kept_.emplace_back(std::make_shared<detail::KeptReferences>(*references));
    for (auto& [id, binding] : references->by_id)
      observers_.push_back({address_of(binding.key.address), nullptr, &binding.key.address});
  }

  bool fill(Reference to, const void* from) {
    if (owners_ >= most_nested_owners && lifetime_ == Lifetime::lasting) return unfilled_.emplace_back(to, from), true;
    const Scoped deeper(owners_, owners_ + 1);
    const Scoped stays(moving_, 0);
    return assign(*to.type, to.address, from);
  }

  bool assign_object(Object& to, const Object& from) {
    const Reference original = ObjectAccess::held(from);
    bool filled = false;
    void* made = from ? create_like(original, filled) : nullptr;
    if (made == nullptr) return to = Object(), !from;
    to = ObjectAccess::adopt({original.type, made});
    return filled || fill({original.type, made}, original.address);
  }

  bool assign_pointer(const Type& type, void* to, const void* from) {
    const auto& operations = operations_of<PointerOperations>(type);
    void* pointee = const_cast<void*>(operations.get(from));
    const bool is_shared = operations.ownership == Ownership::shared;
    if (pointee == nullptr) return operations.set(to, nullptr, {}), true;
    if (operations.ownership >= Ownership::weak || (is_shared && how_ < Copy::deep)) {
      operations.set(to, pointee, operations.owner != nullptr ? operations.owner(from) : nullptr);
      if (!is_shared) observers_.push_back({address_of(pointee), &type, to});
      return true;
    }
    const Reference declared{&element_of(type), pointee};
    const Result<Reference> original =
        form_of(*declared.type) == Form::record ? detail::most_derived(declared) : declared;
    if (!original) return fail(original.error());
    const std::ptrdiff_t offset = static_cast<char*>(pointee) - static_cast<char*>(original->address);
    const TargetKey key = TargetKey::of(*original);
    if (const auto known = is_shared ? shared_.find(key) : shared_.end(); known != shared_.end()) {
      return operations.set(to, static_cast<char*>(known->second.get()) + offset, known->second), true;
    }
    if (is_shared && !keep_alive(*original->type, operations.owner(from))) return false;
    const Scoped kept(lifetime_, is_shared && lifetime_ == Lifetime::until_shared ? Lifetime::lasting : lifetime_);
    const auto adopt = [&](void* made, const std::shared_ptr<void>& owner) {
      operations.set(to, static_cast<char*>(made) + offset, owner);
      if (!is_shared) return made;
      owned_.emplace(address_of(made), owner);
      shared_.emplace(key, owner);
      return made;
    };
    const Scoped stays(moving_, 0);
    if (form_of(*original->type) != Form::record) {
      return add(*original->type, pointee, [&](void* ready) {
        void* made = operations.create(ready);
        note(made, pointee, table_of(*original->type).size);
        return adopt(made, is_shared
                               ? std::shared_ptr<void>(made, detail::SharedDeleter{original->type, operations.dispose})
                               : nullptr);
      });
    }
    bool filled = false;
    void* made = create_like(*original, filled);
    if (made == nullptr) return false;
    adopt(made, is_shared ? detail::share_instance({original->type, made}) : nullptr);
    return filled || fill({original->type, made}, original->address);
  }

  /// Only the elements of one array may have one owner and still be copied apart.
  bool keep_alive(const Type& type, std::shared_ptr<void> owner) {
    const Type& first = *originals_.try_emplace(std::move(owner), &type).first->second;
    return first == type || how_ != Copy::whole ||
           fail({ErrorCode::reference, concat("shared pointers to a ", first.name(), " and a ", type.name(),
                                              " alias one object, and their copies would be apart; point to the "
                                              "member with a raw pointer")});
  }

  bool redirect_observers() {
    std::ranges::sort(observers_, {}, &Observer::target);
    for (const Range& range : observers_.empty() ? std::span<const Range>() : copies_) {
      for (auto observer = std::ranges::lower_bound(observers_, range.from, {}, &Observer::target);
           observer != observers_.end() && observer->target - range.from < range.size; ++observer) {
        (range.to != nullptr ? observer->is_redirected : observer->target_moves) = true;
        if (range.to != nullptr) redirect(*observer, range);
      }
    }
    const auto is_left = [](const Observer& one) { return one.target_moves && !one.is_redirected; };
    return how_ != Copy::whole || std::ranges::none_of(observers_, is_left) ||
           fail({ErrorCode::reference,
                 "a copy of this pointer would lead into the original, since its target is in a set, a queue, a flat "
                 "map, a multimap or a property, whose copy moves; hold the target by a unique_ptr"});
  }

  void redirect(const Observer& observer, const Range& range) {
    void* target = range.to + (observer.target - range.from);
    if (observer.pointer == nullptr) return store(observer.address, target);
    const auto& operations = operations_of<PointerOperations>(*observer.pointer);
    if (operations.ownership == Ownership::raw) return operations.set(observer.address, target, {});
    if (const auto owner = owned_.find(address_of(range.to)); owner != owned_.end())
      operations.set(observer.address, target, owner->second);
  }

  Copy how_;
  bool follows_pointers_;
  Lifetime lifetime_ = Lifetime::lasting;
  /// Above 0 inside a value that will move, so that nothing can point into it.
  std::size_t moving_ = 0;
  std::size_t owners_ = 0;
  const detail::Lineage* parents_ = nullptr;
  std::optional<Error> error_;
  std::vector<Range> copies_;
  std::vector<Observer> observers_;
  std::vector<std::pair<Reference, const void*>> unfilled_;
  /// The copies of shared objects, by their originals and by their own addresses.
  std::unordered_map<TargetKey, std::shared_ptr<void>, TargetKey::Hash> shared_;
  std::unordered_map<std::uintptr_t, std::shared_ptr<void>> owned_;
  std::map<std::shared_ptr<void>, const Type*, std::owner_less<>> originals_;
  std::vector<std::shared_ptr<detail::KeptReferences>> kept_;
  std::forward_list<Temporary> temporaries_;
  std::vector<std::function<bool()>> waiting_;
};

}  // namespace

Result<void> assign(Reference to, const void* from, Copy how) {
  Copier copier(*to.type, how);
  return copier.finish(copier.assign(*to.type, to.address, from));
}

void reset(Reference object) {
  if (table_of(*object.type).construct == nullptr) return;
  Temporary fresh(*object.type);
  fresh.construct();
  (void)assign(object, fresh.address(), Copy::shallow);
}

void reset(Reference object, const FieldInfo& field, std::unique_ptr<Temporary>& fresh) {
  if (table_of(*object.type).construct == nullptr) return;
  if (!fresh) (fresh = std::make_unique<Temporary>(*object.type))->construct();
  Copier copier(*object.type, Copy::shallow);
  copier.note(object.address, fresh->address(), table_of(*object.type).size);
  (void)copier.finish(copier.assign(*field.type, field.reach.from(object.address), field.reach.from(fresh->address())));
}

}  // namespace waybill::model

waybill::Result<waybill::Object> waybill::Object::copy() const {
  if (held_.address == nullptr) return Object();
  if (const detail::CopyFunction construct = model::constructor_for(*held_.type);
      construct != nullptr && !model::leads_elsewhere(*held_.type)) {
    return detail::ObjectAccess::adopt({held_.type, construct(nullptr, held_.address)});
  }
  const Result<void*> made = detail::create_instance(*held_.type, {});
  if (!made) return made.error();
  Object twin = detail::ObjectAccess::adopt({held_.type, *made});
  if (detail::table_of(*held_.type).trivial && !model::leads_elsewhere(*held_.type)) {
    std::memcpy(*made, held_.address, detail::table_of(*held_.type).size);
  } else if (const Result<void> done = model::assign(twin.held_, held_.address, model::Copy::whole); !done) {
    return done.error();
  }
  return twin;
}
