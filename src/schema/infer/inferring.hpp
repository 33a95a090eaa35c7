// Makes a schema from samples. It keeps what they have in common, and none of their values.
#pragma once

#include <cstddef>
#include <deque>
#include <list>
#include <map>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include <waybill/schema/tools.hpp>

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
    bytes = 1U << 10,
  };
  struct Key {
    std::string text;
    Seen* seen;
    /// How many of the objects had it.
    std::size_t count = 0;
  };

  /// What to call its class.
  std::string name{};
  /// Whether that is a name for envelopes or tags, which must stay as it is.
  bool is_named = false;
  /// The key that gave the name, unless an envelope did.
  std::string_view tag{};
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
  /// The classes that envelopes and tags named, by their numbers.
  std::set<std::size_t> classes{};
  /// The position that this one was merged into.
  Seen* merged = nullptr;
};

/// The position that stands for this one, after any merging.
Seen& current(Seen& seen) noexcept;

class Inference {
 public:
  explicit Inference(InferenceOptions options);

  void add(const Value& sample);
  /// Call this once, after the last sample.
  Value schema();

 private:
  Seen& fresh(std::string name);
  /// Notes that the class was in this position, and gives what is known of the class.
  Seen& class_in(Seen& position, std::string_view tag, std::string_view name);
  /// The key that names the object's class, or nothing.
  [[nodiscard]] std::string_view tag_in(const Value& object) const;
  void observe(Seen& seen, const Value& value);
  void observe_object(Seen& seen, const Value& object);
  void merge(Seen& into, Seen& from);
  void make_map(Seen& seen);
  void join_keys(Seen& into, Seen& from);
  void finish_merging();

  std::deque<Seen> all_;
  Seen* root_;
  bool names_rows_;
  std::string tag_;
  std::vector<Seen*> classes_;
  /// By tag and name.
  std::map<std::pair<std::string_view, std::string_view>, std::size_t> class_numbers_;
  std::vector<Seen*> crowded_;
  std::vector<std::pair<Seen*, Seen*>> to_merge_;
};

/// `classes` are those that envelopes and tags name.
Value schema_of_samples(Seen& root, const std::vector<Seen*>& classes);

}  // namespace waybill::schema
