// Gives the offsets and paths of faults, by going through the items before them.
#include "codec/cbor/source.hpp"
#include "core/path.hpp"
#include "text/text.hpp"

namespace waybill::cbor {
namespace {

class PathFinder {
 public:
  PathFinder(Source& source, Source::Paths& paths) noexcept
      : source_(&source), next_(paths.begin()), last_(paths.end()) {}

  /// Null once each position has its path, or the items can be followed no further.
  Position walk(Position at) {
    const model::Shape shape = source_->shape_at(at);
    const std::size_t length = path_.size();
    const auto step_in = [&](Position start, Position value, const std::string& step) {
      settle_before(start);
      extend_path(path_, step);
      const Position after = next_ != last_ ? walk(value) : nullptr;
      return path_.resize(length), after;
    };
    Position after = nullptr;
    const Item item = source_->item(at);
    // The elements of a string in pieces, or of an array with dimensions, do not lie as their indices do.
    const bool has_indices = item.head.major == Major::array ? item.tag == no_tag : item.head.info != indefinite;
    if (std::size_t index = 0; shape == model::array_shape && has_indices &&
                               (item.head.major == Major::array || static_cast<std::uint64_t>(next_->first - at) <
                                                                       item.head.argument + longest_head * 2)) {
      after =
          source_->each_element(at, [&](Position element) { return step_in(element, element, index_step(index++)); });
    } else if (shape == model::object_shape) {
      after = source_->each_member(at, [&](std::string_view key, Position key_at, Position value) {
        return step_in(key_at, value, source_->is_hidden(value) ? "" : key_step(key));
      });
    } else {
      after = source_->skip(at);
    }
    settle_before(after);
    return after;
  }

 private:
  /// Null stands for all that are left.
  void settle_before(Position limit) {
    for (; next_ != last_ && (limit == nullptr || next_->first < limit); ++next_) next_->second = path_;
  }

  Source* source_;
  Source::Paths::iterator next_;
  Source::Paths::iterator last_;
  std::string path_;
};

}  // namespace

void Source::find_paths(Paths& paths) {
  reader.depth_left = options().max_depth;
  PathFinder(*this, paths).walk(reader.begin);
}

Error Source::located(Position at, const Error& error) const {
  return {error.code(), concat(error.reason(), " (at byte ", at - reader.begin, ")"), error.place()};
}

}  // namespace waybill::cbor
