#include "model/read/maps.hpp"

#include <algorithm>

#include "model/read/forms.hpp"
#include "model/read/graph.hpp"
#include "text/text.hpp"

namespace waybill::model {
namespace {

class MapReader {
 public:
  MapReader(Reading& reading, Position open, Reference map)
      : reading_(reading),
        operations_(operations_of<detail::MapOperations>(*map.type)),
        map_(map),
        open_(open),
        entries_(reading, open, map) {}

  Position read() {
    const Type& element = element_of(*map_.type);
    operations_.clear(*map_.type, map_.address);
    // .NET gives each dictionary an id. Elsewhere, that key is one like any other.
    Position id_at = reading_.source->first_key_is(open_, "$id");
    if (id_at != nullptr && !(is_serial_number(reading_, id_at) && (reading_.saw_id || !may_be_string(element))))
      id_at = nullptr;
    const Scoped stays(reading_.mode.moving, reading_.mode.moving && will_be_copied(reading_, element));
    const bool waits =
        operations_.moves_elements && !is_scalar(element) && !reading_.mode.transient && reading_.graph() != nullptr;
    if (waits && !reading_.mode.converting) reading_.graph()->add_container(map_);
    const std::size_t cost = entry_size(*map_.type);
    return reading_.source->each_member(open_, [&](std::string_view text, Position key_at, Position value) -> Position {
      if (value == id_at) return reading_.saw_id = true, reading_.source->skip(value);
      if (!reading_.charge(value, cost) || !admits(reading_, value, *map_.type, element)) return nullptr;
      if (waits) return read_waiting_entry(key_at, value);
      if (form_of(*operations_.key) == Form::string) {
        std::string key(text);
        return read_entry(&key, key_at, value);
      }
      Temporary key(*operations_.key);
      return read_key(key_at, key) ? read_entry(key.address(), key_at, value) : nullptr;
    });
  }

 private:
  bool read_key(Position at, Temporary& key) {
    const Scoped mode(reading_.mode, {.moving = true, .converting = true, .transient = true, .in_key = true});
    return read_new(reading_, at, *operations_.key, key) != nullptr;
  }

  Position read_entry(void* key, Position key_at, Position value) {
    return read_added(reading_, value, element_of(*map_.type),
                      [&](void* ready) { return entries_.add(key, key_at, ready); });
  }

  /// Like an element of a set, it is added once the references in it are in place.
  Position read_waiting_entry(Position key_at, Position at) {
    Graph& graph = *reading_.graph();
    Temporary& key = graph.temporary(*operations_.key);
    if (!read_key(key_at, key)) return nullptr;
    Temporary& room = graph.temporary(element_of(*map_.type));
    const Scoped moving(reading_.mode.moving, true);
    const Position after = read_new(reading_, at, element_of(*map_.type), room);
    if (after == nullptr) return nullptr;
    graph.defer(
        reading_, at, [&reading = reading_, &operations = operations_, map = map_, &key, &room](Position place) {
          bool replaced = false;
          operations.insert(*map.type, map.address, key.address(), room.address(), replaced);
          return !replaced ||
                 reading.fail(place, ErrorCode::repeated_key,
                              "this key is repeated, and its first value may be part of a reference") != nullptr;
        });
    return after;
  }

  Reading& reading_;
  const detail::MapOperations& operations_;
  Reference map_;
  Position open_;
  Entries entries_;
};

}  // namespace

bool Entries::allows(Position key_at, bool replaced) {
  Reading& reading = *reading_;
  if (!texts_) {
    texts_.emplace();
    reading.source->scan_members(open_, [&](std::string_view text, Position earlier, Position value) -> Position {
      return earlier != key_at ? (texts_->emplace(text), reading.source->look_past(value)) : nullptr;
    });
  }
  const bool is_new_text = texts_->emplace(reading.text_at(key_at)).second;
  if (!replaced) return true;
  if (is_new_text) {
    return reading.fail(key_at, ErrorCode::repeated_key,
                        concat("the key ", reading.shown(key_at), " and an earlier one are the same key of this ",
                               map_.type->name(),
                               ", so an entry would be lost; remove one, or key the map by strings")) != nullptr;
  }
  if (reading.strict || reading.recorded() != recorded_) return reading.refuse_repeat(key_at) != nullptr;
  return reading.warn_of_repeat(key_at), true;
}

bool is_serial_number(std::string_view id) noexcept {
  return !id.empty() && id.size() <= 10 && std::ranges::all_of(id, is_digit);
}

bool is_serial_number(Reading& reading, Position at) {
  return reading.shape_at(at) == string_shape && is_serial_number(reading.text_at(at));
}

Position read_map(Reading& reading, Position at, const Type& type, void* map) {
  if (reading.shape_at(at) != object_shape) return reading.source->mismatch(at, "an object");
  return MapReader(reading, at, {&type, map}).read();
}

}  // namespace waybill::model
