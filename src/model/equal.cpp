#include <algorithm>
#include <cmath>
#include <set>

#include "model/copy.hpp"

namespace waybill::model {
namespace {

using detail::as;

template <class Real>
bool same_real(const void* a, const void* b) noexcept {
  return load<Real>(a) == load<Real>(b) || (std::isnan(load<Real>(a)) && std::isnan(load<Real>(b)));
}

std::string_view up_to_nul(const void* text, std::size_t size) noexcept {
  const std::string_view all(static_cast<const char*>(text), size);
  return all.substr(0, all.find('\0'));
}

/// An element of a list, or an entry of a map.
struct Item {
  Reference key;
  Reference element;
};

std::vector<Item> items_in(Reference container) {
  std::vector<Item> items;
  if (form_of(*container.type) == Form::map) {
    each_entry(container, [&](Reference key, Reference element) { return items.push_back({key, element}), true; });
  } else {
    each_element(container, [&](Reference element) { return items.push_back({{}, element}), true; });
  }
  return items;
}

/// What pointers lead to is compared afterwards, each pair once, so that neither a chain nor a cycle takes the stack.
///
/// A set must know at once which elements match. Far down a chain of sets, a pair is taken as equal and checked last,
/// and if that was wrong, the comparison starts again with what it has learnt.
class Comparer {
 public:
  bool is_equal(const Type& type, const void* a, const void* b) {
    while (compare_now(type, a, b)) {
      bool same = true;
      while (same && !too_deep_.empty()) {
        const Pair pair = too_deep_.back();
        waiting_ = {pair};
        too_deep_.pop_back();
        same = compare_waiting();
        if (!same) unequal_.insert(pair);
      }
      if (same) return true;
      forget_since(0, 0);
    }
    return false;
  }

 private:
  static constexpr std::size_t most_nested = 64;

  struct Pair {
    const Type* type;
    const void* a;
    const void* b;
    /// False if a converter made them, so that their addresses may come again.
    bool lasts;
    auto operator<=>(const Pair&) const = default;
  };

  bool compare_waiting() {
    while (!waiting_.empty()) {
      const Pair pair = waiting_.back();
      waiting_.pop_back();
      if (compare(*pair.type, pair.a, pair.b)) continue;
      if (pair.lasts) unequal_.insert(pair);
      return false;
    }
    return true;
  }

  void forget_since(std::size_t seen, std::size_t too_deep) {
    for (; order_.size() > seen; order_.pop_back()) seen_.erase(order_.back());
    too_deep_.resize(too_deep);
  }

  bool compare(const Type& type, const void* a, const void* b) {
    if (a == nullptr || b == nullptr || a == b) return a == b;
    const Reference first{&type, const_cast<void*>(a)};
    const Reference second{&type, const_cast<void*>(b)};
    switch (form_of(type)) {
      case Form::float32: return same_real<float>(a, b);
      case Form::float64: return same_real<double>(a, b);
      case Form::long_double: return same_real<long double>(a, b);
      case Form::string: return as<std::string>(a) == as<std::string>(b);
      case Form::nothing: return true;
      case Form::text: {
        const auto& operations = operations_of<detail::TextOperations>(type);
        const detail::Run units = operations.units(a);
        return units.count == operations.units(b).count &&
               std::memcmp(units.first, operations.units(b).first, units.count * operations.unit_size) == 0;
      }
      case Form::characters: return up_to_nul(a, table_of(type).size) == up_to_nul(b, table_of(type).size);
      case Form::duration:
      case Form::time_point: return compare(element_of(type), a, b);
      case Form::optional: {
        const auto get = operations_of<detail::OptionalOperations>(type).get;
        return compare(element_of(type), get(type, a), get(type, b));
      }
      case Form::list:
      case Form::set:
      case Form::fixed_array:
      case Form::tuple:
      case Form::map: return compare_items(first, second);
      case Form::variant: {
        const auto& operations = operations_of<detail::VariantOperations>(type);
        std::size_t index = 0;
        std::size_t other = 0;
        a = operations.get(a, index);
        b = operations.get(b, other);
        return index == other && (a == nullptr || compare(*operations.types[index], a, b));
      }
      case Form::pointer: {
        const auto& operations = operations_of<detail::PointerOperations>(type);
        if (is_converted_ && operations.owner != nullptr)
          kept_.insert(kept_.end(), {operations.owner(a), operations.owner(b)});
        return compare_later({&element_of(type), const_cast<void*>(operations.get(a))},
                             {&element_of(type), const_cast<void*>(operations.get(b))},
                             !is_converted_ || operations.ownership != Ownership::unique);
      }
      case Form::object:
        return compare_later(detail::ObjectAccess::held(as<Object>(a)), detail::ObjectAccess::held(as<Object>(b)),
                             !is_converted_);
      case Form::converted: return compare_converted(first, second);
      case Form::record: {
        const ClassInfo& info = class_info(type);
        const auto same = [&](const FieldInfo& field) {
          return compare(*field.type, field.reach.from(a), field.reach.from(b));
        };
        return std::ranges::all_of(info.fields, same) && (!info.catch_all || same(*info.catch_all));
      }
      case Form::value: return as<Value>(a) == as<Value>(b);
      case Form::unknown_keys: return as<UnknownKeys>(a) == as<UnknownKeys>(b);
      case Form::unknown_class: return as<UnknownClass>(a) == as<UnknownClass>(b);
      default: return std::memcmp(a, b, table_of(type).size) == 0;
    }
  }

  /// For values that will be gone, or whose difference is no verdict. The pairs under way still count as equal.
  bool compare_now(const Type& type, const void* a, const void* b) {
    auto outer = std::exchange(waiting_, {});
    const std::size_t known = order_.size();
    const std::size_t too_deep = too_deep_.size();
    const Scoped deeper(nested_, nested_ + 1);
    const bool same = compare(type, a, b) && compare_waiting();
    if (!same) forget_since(known, too_deep);
    waiting_ = std::move(outer);
    return same;
  }

  bool compare_converted(Reference a, Reference b) {
    const Scoped inside(is_converted_, true);
    const auto with_first = [&](Reference first) {
      return with_converted(b,
                            [&](Reference second) { return compare_now(*first.type, first.address, second.address); })
          .value_or(false);
    };
    const detail::Table& table = table_of(*a.type);
    return with_converted(a, with_first).value_or(table.trivial && std::memcmp(a.address, b.address, table.size) == 0);
  }

  bool compare_later(Reference a, Reference b, bool lasts) {
    if (a.address == nullptr || b.address == nullptr) return a.address == b.address;
    if (form_of(*a.type) == Form::record)
      a = detail::most_derived(a).value_or(a), b = detail::most_derived(b).value_or(b);
    if (*a.type != *b.type) return false;
    const Pair pair{a.type, a.address, b.address, lasts};
    if (!lasts) return waiting_.push_back(pair), true;
    if (unequal_.contains(pair)) return false;
    const auto [place, is_new] = seen_.insert(pair);
    if (is_new) order_.push_back(place), (nested_ < most_nested ? waiting_ : too_deep_).push_back(pair);
    return true;
  }

  bool compare_items(Reference a, Reference b) {
    const Type& type = *a.type;
    const bool is_map = form_of(type) == Form::map;
    if (is_map && operations_of<detail::MapOperations>(type).find != nullptr) {
      const auto& operations = operations_of<detail::MapOperations>(type);
      return operations.size(a.address) == operations.size(b.address) &&
             each_entry(a, [&](Reference key, Reference element) {
               return compare(*element.type, element.address, operations.find(b.address, key.address));
             });
    }
    if (!is_map && element_count(a) != element_count(b)) return false;
    if (form_of(type) == Form::list && form_of(element_of(type)) == Form::boolean) {
      // The elements of a vector of bits have no addresses that last.
      std::vector<bool> bits;
      each_element(a, [&](Reference bit) { return bits.push_back(load<bool>(bit.address)), true; });
      std::size_t index = 0;
      return each_element(b, [&](Reference bit) { return bits[index++] == load<bool>(bit.address); });
    }
    const std::vector<Item> first = items_in(a);
    const std::vector<Item> second = items_in(b);
    if (!is_map && form_of(type) != Form::set) {
      return std::ranges::equal(first, second, [&](Item x, Item y) {
        return compare(*x.element.type, x.element.address, y.element.address);
      });
    }
    return std::ranges::is_permutation(first, second, [&](Item x, Item y) {
      return (!is_map || compare_now(*x.key.type, x.key.address, y.key.address)) &&
             compare_now(*x.element.type, x.element.address, y.element.address);
    });
  }

  std::size_t nested_ = 0;
  bool is_converted_ = false;
  /// The pairs that are equal, or under way.
  std::set<Pair> seen_;
  std::vector<std::set<Pair>::iterator> order_;
  std::set<Pair> unequal_;
  std::vector<Pair> waiting_;
  std::vector<Pair> too_deep_;
  std::vector<std::shared_ptr<void>> kept_;
};

}  // namespace

bool equal(const Type& type, const void* a, const void* b) { return Comparer().is_equal(type, a, b); }

}  // namespace waybill::model

bool waybill::Object::operator==(const Object& other) const { return model::equal(type_of<Object>(), this, &other); }
