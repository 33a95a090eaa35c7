#include "codec/graph.hpp"

#include <algorithm>

#include "codec/decoder.hpp"

namespace waybill::codec {
namespace {

using detail::Ownership;
using detail::PointerOperations;

Ownership ownership_of(Reference pointer) { return operations_of<PointerOperations>(*pointer.type).ownership; }

/// An id is a string, or for other writers a number.
std::string id_in(Decoder& decoder, const char* at) {
  std::string_view text;
  return decoder.peek(at) == '"' && decoder.read_string(at, text) != nullptr ? std::string(text) : decoder.shown(at);
}

std::optional<std::string> string_member(const Value& object, std::string_view key) {
  const Value& member = object[key];
  return member.is_string() ? std::optional(*member.get<std::string>()) : std::nullopt;
}

bool would_move(Decoder& decoder, const char* at) {
  return decoder.fail(
             at, ErrorCode::reference,
             "the target of this pointer is held by value and would move; read the document into a unique_ptr or "
             "shared_ptr, or use update_from_json") != nullptr;
}

}  // namespace

Graph::~Graph() {
  if (!must_undo_) return;
  for (const Pending& pending : pending_) {
    if (pending.converted || ownership_of(pending.pointer) != Ownership::shared) continue;
    operations_of<PointerOperations>(*pending.pointer.type).set(pending.pointer.address, nullptr, {});
  }
  for (const auto [type, container] : containers_) {
    const bool is_map = form_of(*type) == Form::map;
    const auto clear =
        is_map ? operations_of<detail::MapOperations>(*type).clear : operations_of<detail::ListOperations>(*type).clear;
    clear(*type, container);
  }
}

bool Graph::add_target(Decoder& decoder, const char* id_at, Target target) {
  ++recorded_;
  if (target.owner) {
    target.node = ++nodes_;
    edges_.push_back({std::exchange(owner, target.node), target.node, nullptr});
  }
  if (targets_.emplace(id_in(decoder, id_at), std::move(target)).second) return true;
  return decoder.fail(id_at, ErrorCode::reference, concat("two objects have the id ", decoder.shown(id_at))) != nullptr;
}

void Graph::add_reference(Decoder& decoder, const char* at, const char* id_at, Reference pointer) {
  ++recorded_;
  decoder.expect_note();
  pending_.push_back({decoder.outermost(at), id_in(decoder, id_at), pointer, owner, decoder.converting_});
}

void Graph::defer(Decoder& decoder, const char* at, std::function<bool(const char*)> action) {
  ++recorded_;
  decoder.expect_note();
  actions_.emplace_back(decoder.outermost(at), std::move(action));
}

bool Graph::keep(Decoder& decoder, const char* at, UnknownKeys& unknown, Value& value) {
  auto found = std::make_shared<detail::KeptReferences>();
  if (!keep_within(decoder, at, *found, value)) return false;
  if (found->by_id.empty()) return true;
  ++recorded_;
  decoder.expect_note();
  std::shared_ptr<detail::KeptReferences>& references = detail::UnknownAccess::references(unknown);
  if (references && !decoder.updating_) {
    references->by_id.merge(found->by_id);
    return true;
  }
  // Copies of an object that is being updated may share its old references.
  if (references) found->by_id.insert(references->by_id.begin(), references->by_id.end());
  references = found;
  kept_.push_back({decoder.outermost(at), found});
  return true;
}

bool Graph::keep_within(Decoder& decoder, const char* at, detail::KeptReferences& references, Value& value) {
  if (const std::optional<std::string> id = string_member(value, "$ref")) references.by_id[*id];
  if (const std::optional<std::string> id = string_member(value, "$id")) {
    references.by_id[*id];
    if (!targets_.emplace(*id, Target{.kept = &value, .token = std::make_shared<char>()}).second) {
      return decoder.fail(at, ErrorCode::reference, concat("two objects have the id ", in_quotes(*id))) != nullptr;
    }
  }
  const auto inside = [&](Value& inner) { return keep_within(decoder, at, references, inner); };
  return std::ranges::all_of(value.elements(), inside) &&
         std::ranges::all_of(value.members(), [&](const auto& member) { return inside(member.value); });
}

void Graph::forget_kept(const Value& value) {
  if (const std::optional<std::string> id = string_member(value, "$id")) targets_.erase(*id);
  for (const Value& element : value.elements()) forget_kept(element);
  for (const auto member : value.members()) forget_kept(member.value);
}

// A shared object that happened to be written inside an unknown one is read after all, at a pointer that shares it.
// The kept text then refers to it.
bool Graph::revive(Decoder& decoder, std::size_t index) {
  const Pending pending = pending_[index];
  const auto found = targets_.find(pending.id);
  if (found == targets_.end() || found->second.kept == nullptr || ownership_of(pending.pointer) != Ownership::shared) {
    return true;
  }
  Value& kept = *found->second.kept;
  const Result<std::string> text = to_json(kept, {.max_depth = decoder.depth_left()});
  if (!text) return decoder.fail(pending.at, text.error()) != nullptr;
  forget_kept(kept);
  kept = Value::object({{"$ref", pending.id}});
  owner = pending.owner;
  const Decoder::Setting converting(decoder.converting_, pending.converted);
  // What the object itself defers must come before what waits for it.
  auto later = std::exchange(actions_, {});
  const bool read = decoder.read_inner(*text, pending.at, [&](const char* at) {
    return decoder.read(at, *pending.pointer.type, pending.pointer.address);
  });
  revived_actions_.insert(revived_actions_.end(), actions_.begin(), actions_.end());
  actions_ = std::move(later);
  return read;
}

bool Graph::resolve(Decoder& decoder, Pending& pending) {
  const auto refuse = [&](const std::string& reason) {
    return decoder.fail(pending.at, ErrorCode::reference, reason) != nullptr;
  };
  const auto found = targets_.find(pending.id);
  if (found == targets_.end())
    return refuse(concat("no object that was read has the id ", in_quotes(pending.id), " as its first key"));
  const Target& target = found->second;
  if (target.kept != nullptr) return refuse("the target of this pointer is inside an object or key that is not known");
  const Type& wanted = *table_of(*pending.pointer.type).element;
  const bool is_class = form_of(*target.object.type) == Form::record;
  pending.address = is_class ? detail::upcast(target.object, wanted) : nullptr;
  if (&wanted == target.object.type) pending.address = target.object.address;
  if (pending.address == nullptr) {
    return refuse(concat("the object with the id ", in_quotes(pending.id), " is a ", target.object.type->name(),
                         ", not a ", wanted.name()));
  }
  const Ownership ownership = ownership_of(pending.pointer);
  if (ownership != Ownership::raw && !target.owner) {
    return refuse(concat("this pointer needs a ", wanted.name(), " that a shared_ptr owns, and the one with the id ",
                         in_quotes(pending.id), " is not; if it is the whole document, read a shared_ptr"));
  }
  if (target.moves) return would_move(decoder, pending.at);
  if (ownership == Ownership::shared) edges_.push_back({pending.owner, target.node, pending.at});
  pending.target = &target;
  return true;
}

bool Graph::bind(Decoder& decoder, const Kept& kept) {
  for (auto& [id, binding] : kept.references->by_id) {
    const auto found = targets_.find(id);
    if (found == targets_.end() || binding.key.address != nullptr) continue;
    const Target& target = found->second;
    if (target.moves) return would_move(decoder, kept.at);
    binding = {target.kept != nullptr ? TargetKey{target.token.get(), 0} : TargetKey::of(target.object), target.token};
  }
  return true;
}

// Removes objects that nothing left owns, until none or only cycles and what they own remain.
const char* Graph::find_cycle(std::size_t& longest_chain) const {
  std::vector<std::vector<const Edge*>> leaving(nodes_ + 1);
  std::vector<const Edge*> some_owner(nodes_ + 1);
  std::vector<std::size_t> owners(nodes_ + 1);
  std::vector<std::size_t> chain(nodes_ + 1);
  for (const Edge& edge : edges_) {
    leaving[edge.from].push_back(&edge);
    ++owners[edge.to];
  }
  for (std::vector<std::size_t> free{0}; !free.empty();) {
    const std::size_t node = free.back();
    free.pop_back();
    for (const Edge* edge : leaving[node]) {
      chain[edge->to] = std::max(chain[edge->to], chain[node] + 1);
      if (--owners[edge->to] == 0) free.push_back(edge->to);
    }
  }
  longest_chain = std::ranges::max(chain);
  const Edge* edge = nullptr;
  for (const Edge& candidate : edges_) {
    if (owners[candidate.from] != 0) edge = some_owner[candidate.to] = &candidate;
  }
  if (edge == nullptr) return nullptr;
  // Going up from owner to owner ends in a cycle, and each cycle has a reference in it.
  for (std::size_t steps = 0; steps < nodes_ || edge->at == nullptr; ++steps) edge = some_owner[edge->from];
  return edge->at;
}

bool Graph::complete(Decoder& decoder, bool allow_cycles) {
  for (std::size_t index = 0; index < pending_.size(); ++index) {
    if (!revive(decoder, index)) return false;
  }
  if (!std::ranges::all_of(pending_, [&](Pending& pending) { return resolve(decoder, pending); })) return false;
  if (!std::ranges::all_of(kept_, [&](const Kept& kept) { return bind(decoder, kept); })) return false;
  std::size_t longest_chain = 0;
  const char* cycle = find_cycle(longest_chain);
  if (const std::size_t most = decoder.options_->max_depth; decoder.is_message_ && longest_chain > most) {
    return decoder.fail(decoder.begin(), ErrorCode::limit,
                        concat("more than ", most,
                               " shared objects own one another in a chain, whose destruction could overflow the "
                               "stack (limit: max_depth)")) != nullptr;
  }
  if (cycle != nullptr && !allow_cycles) {
    return decoder.fail(cycle, ErrorCode::reference,
                        "this shared pointer closes a cycle, which would never be freed; make it a weak_ptr, or set "
                        "allow_cycles") != nullptr;
  }
  must_undo_ = cycle != nullptr;
  for (const Pending& pending : pending_) {
    operations_of<PointerOperations>(*pending.pointer.type)
        .set(pending.pointer.address, pending.address, pending.target->owner);
  }
  const auto run = [](const Action& action) { return action.second(action.first); };
  if (!std::ranges::all_of(revived_actions_, run) || !std::ranges::all_of(actions_, run)) return false;
  must_undo_ = false;
  return true;
}

}  // namespace waybill::codec
