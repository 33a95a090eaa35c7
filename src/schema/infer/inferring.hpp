// Makes a schema from samples. It keeps what they have in common, and none of their values.
#pragma once

#include <cstddef>
#include <deque>
#include <list>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include <waybill/value/value.hpp>

#include "core/hash.hpp"
#include "unreal/engine_types.hpp"

namespace waybill::schema {

/// All that was found in one position of the samples.
struct Seen {
  enum Found : unsigned {
    null = 1U << 0,
    boolean = 1U << 1,
    text = 1U << 2,
    /// "NaN" or "Infinity", which is a number if there are numbers beside it.
    non_finite = 1U << 3,
    integer = 1U << 4,
    negative = 1U << 5,
    /// An integer that a double cannot hold.
    beyond_double = 1U << 6,
    beyond_int64 = 1U << 7,
    real = 1U << 8,
    /// What only a `Value` holds without loss.
    untyped = 1U << 9,
  };
  struct Key {
    std::string text;
    Seen* seen;
    /// How many of the objects had it.
    std::size_t count = 0;
  };

  /// What to call its class.
  std::string name{};
  /// Whether that is a name for envelopes, which must stay as it is.
  bool is_named = false;
  unsigned found = 0;
  /// Those of Unreal's types that every value but null could be.
  unreal::EngineTypes engine_types = ~unreal::EngineTypes();
  std::size_t objects = 0;
  std::list<Key> keys{};
  std::unordered_map<std::string_view, std::list<Key>::iterator, InputHash> by_key{};
  /// Set if there were arrays.
  Seen* elements = nullptr;
  /// Set if the objects are maps, which then have no `keys`.
  Seen* values = nullptr;
  /// The classes of the envelopes, by their numbers.
  std::set<std::size_t> envelopes{};
  /// The position that this one was merged into.
  Seen* merged = nullptr;
};

/// The position that stands for this one, after any merging.
Seen& current(Seen& seen) noexcept;

class Inference {
 public:
  /// `name` is for the samples that have no envelope. With `names_rows`, it is for the objects of an array too.
  Inference(std::string name, bool names_rows);

  void add(const Value& sample);
  /// Call this once, after the last sample.
  Value schema();

 private:
  Seen& fresh(std::string name);
  Seen& class_named(std::string_view name, std::size_t& number);
  void observe(Seen& seen, const Value& value);
  void observe_object(Seen& seen, const Value& object);
  void merge(Seen& into, Seen& from);
  void make_map(Seen& seen);
  void join_keys(Seen& into, Seen& from);
  void finish_merging();

  std::deque<Seen> all_;
  Seen* root_;
  bool names_rows_;
  std::vector<Seen*> classes_;
  std::unordered_map<std::string_view, std::size_t, InputHash> class_numbers_;
  std::vector<Seen*> crowded_;
  std::vector<std::pair<Seen*, Seen*>> to_merge_;
};

/// `classes` are those that envelopes name.
Value schema_of_samples(Seen& root, const std::vector<Seen*>& classes);

}  // namespace waybill::schema
