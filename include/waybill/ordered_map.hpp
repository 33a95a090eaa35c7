#pragma once

#include <cstddef>
#include <cstdlib>
#include <functional>
#include <initializer_list>
#include <iterator>
#include <list>
#include <map>
#include <memory>
#include <tuple>
#include <utility>

#include <waybill/core/result.hpp>

namespace waybill {

/// A map that keeps its entries in the order they were added, as a JSON object does. Its members are those of
/// `std::map`. Looking up takes logarithmic time, and entries never move.
template <class Key, class T>
class OrderedMap {
 public:
  using key_type = Key;
  using mapped_type = T;
  using value_type = std::pair<const Key, T>;
  using size_type = std::size_t;
  using allocator_type = std::allocator<value_type>;
  using iterator = typename std::list<value_type>::iterator;
  using const_iterator = typename std::list<value_type>::const_iterator;
  /// That it is declared tells the reader that entries stay where they are.
  using node_type = void;

  OrderedMap() = default;
  OrderedMap(std::initializer_list<value_type> entries) {
    for (const value_type& entry : entries) insert(entry);
  }
  OrderedMap(const OrderedMap& other) {
    for (const value_type& entry : other) insert(entry);
  }
  OrderedMap(OrderedMap&&) noexcept = default;
  OrderedMap& operator=(const OrderedMap& other) { return *this = OrderedMap(other); }
  OrderedMap& operator=(OrderedMap&&) noexcept = default;
  ~OrderedMap() = default;

  [[nodiscard]] iterator begin() noexcept { return entries_.begin(); }
  [[nodiscard]] iterator end() noexcept { return entries_.end(); }
  [[nodiscard]] const_iterator begin() const noexcept { return entries_.begin(); }
  [[nodiscard]] const_iterator end() const noexcept { return entries_.end(); }
  [[nodiscard]] size_type size() const noexcept { return entries_.size(); }
  [[nodiscard]] bool empty() const noexcept { return entries_.empty(); }

  [[nodiscard]] iterator find(const Key& key) {
    const auto found = index_.find(&key);
    return found != index_.end() ? found->second : end();
  }
  [[nodiscard]] const_iterator find(const Key& key) const { return const_cast<OrderedMap&>(*this).find(key); }
  [[nodiscard]] bool contains(const Key& key) const { return index_.contains(&key); }
  [[nodiscard]] size_type count(const Key& key) const { return index_.count(&key); }
  /// If there is no such key, it fails as `Result::value()` does.
  [[nodiscard]] T& at(const Key& key) {
    const auto found = find(key);
    if (found == end()) detail::no_value(Error(ErrorCode::missing_key, "the map has no such key"));
    return found->second;
  }
  [[nodiscard]] const T& at(const Key& key) const { return const_cast<OrderedMap&>(*this).at(key); }
  T& operator[](const Key& key) { return try_emplace(key).first->second; }

  /// Adds an entry at the end, unless the key has one.
  template <class... Arguments>
  std::pair<iterator, bool> try_emplace(const Key& key, Arguments&&... arguments) {
    if (const auto found = find(key); found != end()) return {found, false};
    std::list<value_type> added;
    added.emplace_back(std::piecewise_construct, std::forward_as_tuple(key),
                       std::forward_as_tuple(std::forward<Arguments>(arguments)...));
    index_.emplace(&added.front().first, added.begin());
    entries_.splice(end(), added);
    return {std::prev(end()), true};
  }
  template <class... Arguments>
  iterator try_emplace(const_iterator /*hint*/, const Key& key, Arguments&&... arguments) {
    return try_emplace(key, std::forward<Arguments>(arguments)...).first;
  }
  std::pair<iterator, bool> insert(const value_type& entry) { return try_emplace(entry.first, entry.second); }

  iterator erase(const_iterator entry) {
    index_.erase(&entry->first);
    return entries_.erase(entry);
  }
  size_type erase(const Key& key) {
    const auto found = find(key);
    if (found == end()) return 0;
    erase(found);
    return 1;
  }
  void clear() noexcept {
    index_.clear();
    entries_.clear();
  }

  /// The order counts.
  bool operator==(const OrderedMap& other) const { return entries_ == other.entries_; }

 private:
  struct ByKey {
    bool operator()(const Key* a, const Key* b) const { return std::less<Key>()(*a, *b); }
  };

  std::list<value_type> entries_;
  std::map<const Key*, iterator, ByKey> index_;
};

}  // namespace waybill
