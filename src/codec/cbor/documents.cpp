// Reads Values.
#include <array>
#include <cmath>

#include "codec/cbor/numbers.hpp"
#include "codec/cbor/source.hpp"
#include "text/numbers/number_reader.hpp"
#include "text/numbers/number_writer.hpp"
#include "value/builder.hpp"

namespace waybill::cbor {
namespace {

using Storage = detail::ValueStorage;

/// A float that is written with a few digits, as 0.3 is, stands for those. Any other is taken exactly.
double widened(const Head& head) {
  const double exact = real_in(head);
  if (head.info != four_bytes || !std::isnormal(static_cast<float>(exact))) return exact;
  std::array<char, number_room> text{};
  const char* end = write_number(text.data(), static_cast<float>(exact));
  double printed = exact;
  if (significant_digits({text.data(), end}) <= std::numeric_limits<float>::digits10)
    read_number(text.data(), end, printed);
  return printed;
}

/// Cuts the elements from `first` on into rows. `steps` says how far apart neighbours lie along each dimension.
Value nested(std::span<Value> elements, std::span<const std::size_t> sizes, std::span<const std::size_t> steps,
             std::size_t first) {
  if (sizes.empty()) return std::move(elements[first]);
  Value rows = Value::array();
  for (std::size_t i = 0; i < sizes[0]; ++i)
    rows.push_back(nested(elements, sizes.subspan(1), steps.subspan(1), first + (i * steps[0])));
  return rows;
}

class DocumentReader {
 public:
  DocumentReader(Source& source, bool verbatim) noexcept : source_(&source), verbatim_(verbatim) {}

  Position read_into(Position at, Value& value) {
    at = read(at);
    if (at != nullptr) value = std::move(*values_.at(0));
    return at;
  }

 private:
  /// Pushes the value.
  Position read(Position at) {
    const model::Shape shape = source_->shape_at(at);
    if (shape == model::object_shape) return read_object(at);
    return shape == model::array_shape ? read_array(at) : read_scalar(at, shape);
  }

  WAYBILL_APART Position read_scalar(Position at, model::Shape shape) {
    const Item item = source_->item(at);
    if (shape == model::integer_shape && item.tag == no_tag &&
        (item.head.major == Major::positive || (item.head.argument >> 63) == 0)) {
      values_.push() = item.head.major == Major::positive ? Value(item.head.argument)
                                                          : Value(~static_cast<std::int64_t>(item.head.argument));
      return item.head.content;
    }
    if (shape == model::real_shape && item.tag == no_tag)
      return push_real(widened(item.head), source_->is_element(at)), item.head.content;
    model::Scalar scalar;
    at = source_->read_scalar(at, scalar);
    if (at == nullptr) return nullptr;
    Value& value = values_.push();
    bool negative = false;
    std::uint64_t magnitude = 0;
    if (shape == model::boolean_shape) value = scalar.truth;
    if (shape == model::string_shape) Storage::set_text(value, scalar.text, false, &values_.arena());
    if (shape == model::integer_shape || shape == model::real_shape) value = detail::number_from(scalar.text);
    if (shape == model::integer_shape && whole_number(scalar.text, negative, magnitude) == Whole::yes && !negative)
      value = magnitude;
    return at;
  }

  /// As JSON text, a whole number alone keeps a fraction, since a variant may go by that.
  void push_real(double real, bool is_element) {
    const bool looks_whole = verbatim_ && !is_element && std::abs(real) < 1e15 && std::trunc(real) == real;
    values_.push() = looks_whole ? detail::number_from(concat(std::signbit(real) ? "-" : "",
                                                              static_cast<std::uint64_t>(std::abs(real)), ".0"))
                                 : Value(real);
  }

  Position read_array(Position at) {
    const Item item = source_->item(at);
    if (item.head.major == Major::bytes && item.tag == no_tag) return read_bytes(item);
    if (item.tag == row_major_tag || item.tag == column_major_tag) return read_rows(at, item.tag == row_major_tag);
    return read_elements(at);
  }

  Position read_elements(Position at) {
    const std::size_t start = values_.size();
    at = source_->each_element(at, [this](Position element) { return read(element); });
    if (at != nullptr) values_.close(start, Storage::array_tag, sizeof(detail::Block), values_.size() - start);
    return at;
  }

  WAYBILL_APART Position read_bytes(const Item& item) {
    std::string joined;
    std::string_view bytes;
    const Position after = source_->reader.read_string(item.start, bytes, joined);
    if (after != nullptr) values_.push() = Value::of_bytes(std::as_bytes(std::span(bytes)));
    return after;
  }

  WAYBILL_APART Position read_rows(Position at, bool is_row_major) {
    std::vector<std::size_t> sizes;
    const Position elements = source_->read_dimensions(at, sizes);
    if (elements == nullptr) return nullptr;
    std::size_t& depth_left = source_->reader.depth_left;
    if (sizes.size() > depth_left) return source_->too_deep(at);
    // Dimensions of 1 could make many rows of each element.
    std::size_t rows = 1;
    std::size_t all_rows = 0;
    for (const std::size_t size : sizes) all_rows += std::exchange(rows, rows * size);
    if (all_rows > (2 * rows) + 2048)
      return source_->reader.refuse(
          at, ErrorCode::limit, "this array has several times as many rows as elements; drop its last dimensions of 1");
    const model::Scoped deeper(depth_left, depth_left + 1 - sizes.size());
    const Position after = read_elements(elements);
    if (after == nullptr) return nullptr;
    std::vector<std::size_t> steps(sizes.size(), 1);
    for (std::size_t i = 1; i < sizes.size(); ++i) {
      const std::size_t last = sizes.size() - i;
      steps[is_row_major ? last - 1 : i] = is_row_major ? steps[last] * sizes[last] : steps[i - 1] * sizes[i - 1];
    }
    Value& flat = *values_.at(values_.size() - 1);
    return flat = nested(flat.elements(), sizes, steps, 0), after;
  }

  Position read_object(Position open) {
    const std::size_t start = values_.size();
    const Position after = source_->each_member(open, [this](std::string_view key, Position, Position value) {
      return Storage::set_text(values_.push(), key, false, &values_.arena()), read(value);
    });
    if (after == nullptr || values_.close_object(start, true)) return after;
    return source_->reader.refuse(open, ErrorCode::repeated_key, "two keys of this map are the same");
  }

  Source* source_;
  bool verbatim_;
  detail::ValueBuilder values_{512};
};

}  // namespace

Position Source::read_value(Position at, Value& value, bool verbatim) {
  return DocumentReader(*this, verbatim).read_into(at, value);
}

}  // namespace waybill::cbor
