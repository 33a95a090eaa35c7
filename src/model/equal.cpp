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
class Comparer {
 public:
  bool all_equal(const Type& type, const void* a, const void* b) {
    bool same = compare(type, a, b);
    while (same && !waiting_.empty()) {
      const auto [first, second] = waiting_.back();
      waiting_.pop_back();
      same = compare(*first.type, first.address, second);
    }
    return same;
  }

 private:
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
        const auto get = operations_of<detail::PointerOperations>(type).get;
        return compare_later({&element_of(type), const_cast<void*>(get(a))},
                             {&element_of(type), const_cast<void*>(get(b))});
      }
      case Form::object:
        return compare_later(detail::ObjectAccess::held(as<Object>(a)), detail::ObjectAccess::held(as<Object>(b)));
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
    const bool same = all_equal(type, a, b);
    for (; order_.size() > known; order_.pop_back()) seen_.erase(order_.back());
    waiting_ = std::move(outer);
    return same;
  }

  bool compare_converted(Reference a, Reference b) {
    const auto with_first = [&](Reference first) {
      return with_converted(b,
                            [&](Reference second) { return compare_now(*first.type, first.address, second.address); })
          .value_or(false);
    };
    return with_converted(a, with_first).value_or(false);
  }

  bool compare_later(Reference a, Reference b) {
    if (a.address == nullptr || b.address == nullptr) return a.address == b.address;
    if (form_of(*a.type) == Form::record)
      a = detail::most_derived(a).value_or(a), b = detail::most_derived(b).value_or(b);
    if (*a.type != *b.type) return false;
    const auto [pair, is_new] = seen_.emplace(a.address, b.address, a.type);
    if (is_new) order_.push_back(pair), waiting_.emplace_back(a, b.address);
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

  using Seen = std::set<std::tuple<const void*, const void*, const Type*>>;
  Seen seen_;
  std::vector<Seen::iterator> order_;
  std::vector<std::pair<Reference, const void*>> waiting_;
};

}  // namespace

bool equal(const Type& type, const void* a, const void* b) { return Comparer().all_equal(type, a, b); }

}  // namespace waybill::model

bool waybill::Object::operator==(const Object& other) const { return model::equal(type_of<Object>(), this, &other); }
