// Orders classes so that each comes after those that it holds, and makes that possible.
#include <algorithm>
#include <unordered_set>

#include "schema/load/model.hpp"

namespace waybill::schema {
namespace {

using Kind = Shape::Kind;

/// Classes that each hold several of the last would make objects of exponential size. Past these limits a member is
/// made only when it is given.
constexpr std::size_t most_held_values = 4096;
constexpr std::size_t deepest_holding = 64;

bool is_in_place(const Shape& shape) {
  if (shape.kind == Kind::optional) return !shape.recursive;
  return shape.kind == Kind::tuple || shape.kind == Kind::variant || shape.kind == Kind::checked;
}

/// The classes that C++ would need to be complete for a value of this shape, or with `in_any_way` all that it names.
std::vector<Class*> held_by(const Shape& shape, bool in_any_way = false) {
  std::vector<Class*> held;
  std::vector<const Shape*> waiting{&shape};
  std::unordered_set<const Shape*> seen;
  while (!waiting.empty()) {
    const Shape& next = *waiting.back();
    waiting.pop_back();
    if (next.kind == Kind::record || (in_any_way && next.of != nullptr)) held.push_back(next.of);
    if (!next.has_class || !(in_any_way || is_in_place(next)) || !seen.insert(&next).second) continue;
    waiting.insert(waiting.end(), next.parts.rbegin(), next.parts.rend());
  }
  return held;
}

/// Tarjan's strongly connected components, without recursion, since a chain of classes may be long.
class Components {
 public:
  explicit Components(std::deque<Class>& classes, bool in_any_way = false) : in_any_way_(in_any_way) {
    for (Class& owner : classes) {
      if (!marks_.contains(&owner)) search_from(owner);
    }
  }

  [[nodiscard]] bool together(const Class& a, const Class& b) const { return marks_.at(&a).top == marks_.at(&b).top; }

  /// Each after those that it leads to, where there is no cycle.
  std::vector<Class*> order;

 private:
  struct Mark {
    std::size_t index;
    std::size_t lowest;
    const Class* top = nullptr;
  };
  struct Visit {
    Class* owner;
    std::vector<Class*> next;
  };

  void enter(Class& owner) {
    marks_.emplace(&owner, Mark{marks_.size(), marks_.size()});
    open_.push_back(&owner);
    std::vector<Class*> next(owner.base != nullptr ? 1 : 0, owner.base);
    for (const Member& member : owner.members) {
      if (!member.inherited) std::ranges::copy(held_by(*member.shape, in_any_way_), std::back_inserter(next));
    }
    std::ranges::reverse(next);
    visits_.push_back({&owner, std::move(next)});
  }

  void search_from(Class& start) {
    for (enter(start); !visits_.empty();) {
      Visit& visit = visits_.back();
      Mark& mark = marks_.at(visit.owner);
      if (visit.next.empty()) {
        while (mark.lowest == mark.index && mark.top == nullptr) {
          marks_.at(open_.back()).top = visit.owner;
          order.push_back(open_.back());
          open_.pop_back();
        }
        visits_.pop_back();
      } else if (const auto found = marks_.find(visit.next.back()); found == marks_.end()) {
        enter(*visit.next.back());
      } else {
        if (found->second.top == nullptr) mark.lowest = std::min(mark.lowest, found->second.lowest);
        visit.next.pop_back();
      }
    }
  }

  bool in_any_way_;
  std::unordered_map<const Class*, Mark> marks_;
  std::vector<Class*> open_;
  std::vector<Visit> visits_;
};

/// Puts the value on the heap, behind an optional that the member has or is now given.
void make_recursive(Model& model, Member& member) {
  const auto boxed = [&](Shape* held) {
    return &model.add({.kind = Kind::optional, .parts = {held}, .recursive = true});
  };
  if (member.shape->kind != Kind::optional) {
    member.omitted = member.optional_key = true;
    member.shape = boxed(member.shape);
  } else if (Shape* inner = member.shape->parts[0]; member.optional_key && inner->kind == Kind::optional) {
    member.shape = &model.add({.kind = Kind::optional, .parts = {boxed(inner->parts[0])}});
  } else {
    member.shape = boxed(inner);
  }
}

void break_cycles(Model& model, bool only_optionals) {
  const Components components(model.classes);
  for (Class& owner : model.classes) {
    for (Member& member : owner.members) {
      if (member.inherited || (only_optionals && member.shape->kind != Kind::optional && member.required)) continue;
      const auto leads_back = [&](const Class* held) { return components.together(owner, *held); };
      if (std::ranges::any_of(held_by(*member.shape), leads_back)) make_recursive(model, member);
    }
  }
}

struct Bulk {
  std::size_t values = 1;
  std::size_t depth = 0;
};

class Weigher {
 public:
  Bulk of(const Shape& shape) {
    if (shape.kind == Kind::record) return known_[shape.of];
    if (!is_in_place(shape)) return {};
    if (const auto found = known_.find(&shape); found != known_.end()) return found->second;
    Bulk bulk;
    for (const Shape* part : shape.parts) add(bulk, of(*part));
    return known_[&shape] = bulk;
  }
  Bulk& of(const Class& owner) { return known_[&owner]; }

  static void add(Bulk& whole, Bulk part) {
    whole = {std::min(whole.values + part.values, 2 * most_held_values), std::max(whole.depth, part.depth + 1)};
  }

 private:
  std::unordered_map<const void*, Bulk> known_;
};

/// A constant is no default. It only saves stating a key that must be there.
void drop_constant(const Class& owner, Member& member) {
  if (!member.is_constant || member.required) return;
  const Member* original = member.inherited ? original_of(owner, member) : &member;
  const bool is_there =
      original == nullptr || original->required || (original->fallback != nullptr && !original->is_constant);
  if (!is_there) member.fallback = nullptr;
}

void choose_omission(Model& model, Member& member) {
  Shape& shape = *member.shape;
  if (member.node->contains("x-compiled")) return;
  member.refuses_null = !takes_null(shape);
  if (member.fallback != nullptr) return;
  if (member.required) {
    member.omitted = shape.kind == Kind::checked && shape.needs_value;
    return;
  }
  member.omitted = true;
  if (shape.kind == Kind::pointer && ((shape.json_types & null_type) == 0 || shape.is_opaque)) return;
  if (shape.kind == Kind::optional && member.node->contains("x-optional")) return;
  member.optional_key = true;
  member.shape = &model.add({.kind = Kind::optional, .parts = {&shape}});
}

}  // namespace

std::vector<Class*> in_order_of_use(Model& model) {
  const Components components(model.classes, true);
  std::unordered_map<const Class*, std::size_t> groups;
  std::size_t group = 0;
  const Class* last = nullptr;
  for (const Class* owner : components.order) {
    if (last != nullptr && !components.together(*last, *owner)) ++group;
    groups.emplace(last = owner, group);
  }
  std::vector<Class*> order = model.order;
  std::ranges::stable_sort(order, {}, [&](const Class* owner) { return groups.at(owner); });
  return order;
}

void settle(Model& model) {
  for (Class& owner : model.classes) {
    for (Member& member : owner.members) {
      drop_constant(owner, member);
      if (!member.inherited) choose_omission(model, member);
    }
  }
  break_cycles(model, true);
  break_cycles(model, false);
  model.order = Components(model.classes).order;
  Weigher weigher;
  for (Class* owner : model.order) {
    Bulk whole = owner->base != nullptr ? weigher.of(*owner->base) : Bulk();
    for (Member& member : owner->members) {
      if (member.inherited) continue;
      const Bulk bulk = weigher.of(*member.shape);
      if (bulk.values > most_held_values || bulk.depth > deepest_holding) make_recursive(model, member);
      Weigher::add(whole, weigher.of(*member.shape));
    }
    weigher.of(*owner) = whole;
  }
}

}  // namespace waybill::schema
