// The ids and references of a document that has some.
//
// Nothing is joined until the whole text has been read, so a read that fails has made no cycle. What needs references
// to be in place waits as well: hooks, the insertion of an element into a set or flat map, and converters.
#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "codec/targets.hpp"
#include "reflect/instances.hpp"

namespace waybill::codec {

class Decoder;

class Graph {
 public:
  struct Target {
    detail::Reference object{};
    /// Set if shared pointers own it.
    std::shared_ptr<void> owner{};
    bool moves = false;
    /// Set instead for an object that a catch-all kept as text.
    Value* kept = nullptr;
    std::shared_ptr<char> token{};
    /// Its number among the shared targets, from 1.
    std::size_t node = 0;
  };

  Graph() = default;
  Graph(const Graph&) = delete;
  Graph& operator=(const Graph&) = delete;
  /// Unless `complete` succeeded, breaks the cycles that it made.
  ~Graph();

  /// Grows with each thing that holds an address of what has been read.
  [[nodiscard]] std::size_t recorded() const noexcept { return recorded_; }

  /// A shared target becomes `owner`, which the caller restores once it has been read.
  bool add_target(Decoder& decoder, const char* id_at, Target target);
  void add_reference(Decoder& decoder, const char* at, const char* id_at, detail::Reference pointer);
  /// Notes the ids and references in `value`, which is one of the members of `unknown`.
  bool keep(Decoder& decoder, const char* at, UnknownKeys& unknown, Value& value);
  /// `action(at)` runs, in this order, once references are in place.
  void defer(Decoder& decoder, const char* at, std::function<bool(const char*)> action);
  /// Memory for a value that waits for an action.
  detail::Temporary& temporary(const Type& type) { return temporaries_.emplace_back(type); }
  /// Notes a set or map that is filled by actions, and so may come to hold a part of a cycle.
  void add_container(detail::Reference container) { containers_.push_back(container); }

  bool complete(Decoder& decoder, bool allow_cycles);

  /// The shared target that is being read, or 0.
  std::size_t owner = 0;

 private:
  using Action = std::pair<const char*, std::function<bool(const char*)>>;
  struct Pending {
    const char* at;
    std::string id;
    detail::Reference pointer;
    std::size_t owner;
    /// A converter may have destroyed the pointer.
    bool converted;
    const Target* target = nullptr;
    void* address = nullptr;
  };
  struct Kept {
    const char* at;
    std::shared_ptr<detail::KeptReferences> references;
  };
  struct Edge {
    std::size_t from;
    std::size_t to;
    /// The reference, or null where one object is written inside the other.
    const char* at;
  };

  bool keep_within(Decoder& decoder, const char* at, detail::KeptReferences& references, Value& value);
  void forget_kept(const Value& value);
  bool revive(Decoder& decoder, std::size_t index);
  bool resolve(Decoder& decoder, Pending& pending);
  bool bind(Decoder& decoder, const Kept& kept);
  /// A reference that closes a cycle of owners, or null.
  [[nodiscard]] const char* find_cycle(std::size_t& longest_chain) const;

  std::unordered_map<std::string, Target, InputHash> targets_;
  std::vector<Pending> pending_;
  std::vector<Kept> kept_;
  std::vector<Edge> edges_;
  std::vector<Action> revived_actions_;
  std::vector<Action> actions_;
  std::deque<detail::Temporary> temporaries_;
  std::vector<detail::Reference> containers_;
  std::size_t nodes_ = 0;
  std::size_t recorded_ = 0;
  bool must_undo_ = false;
};

}  // namespace waybill::codec
