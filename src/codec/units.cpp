#include "codec/units.hpp"

#include <algorithm>

#include <waybill/codec/convert.hpp>

#include "codec/ticks.hpp"
#include "reflect/instances.hpp"
#include "text/text.hpp"

namespace waybill::codec {
namespace {

/// Adds the durations and time points in `type`, apart from those inside classes and converters.
void add_times(const Type& type, std::vector<const Type*>& times) {
  const auto add_all = [&](const auto& operations) {
    for (const Type* part : std::span(operations.types, operations.count)) add_times(*part, times);
  };
  const Form form = form_of(type);
  if (form == Form::duration || form == Form::time_point) times.push_back(&type);
  if (form == Form::tuple) add_all(operations_of<detail::TupleOperations>(type));
  if (form == Form::variant) add_all(operations_of<detail::VariantOperations>(type));
  if (form == Form::map) add_times(*operations_of<detail::MapOperations>(type).key, times);
  if (form >= Form::optional && form <= Form::pointer && type.element() != nullptr) add_times(*type.element(), times);
}

/// Whether `to` takes the JSON of `from` for what it meant. A time point is written as a date.
bool reads_rightly(const Type* from, const Type* to) {
  if (form_of(*from) != form_of(*to) || form_of(*from) == Form::time_point) return form_of(*from) == Form::time_point;
  const auto& given = operations_of<detail::Period>(*from);
  const auto& wanted = operations_of<detail::Period>(*to);
  return given.numerator == wanted.numerator && given.denominator == wanted.denominator;
}

Result<void> write_whole(Reference value, Buffer& out) {
  const Result<std::string_view> written = detail::write_json(value, out, {});
  return written ? Result<void>() : written.error();
}

Result<void> write_count(Reference duration, const Type& target, Buffer& out) {
  const auto& given = operations_of<detail::Period>(*duration.type);
  const auto& wanted = operations_of<detail::Period>(target);
  const Result<Value> count = detail::write_document(duration, {});
  if (!count) return count.error();
  if (!count->is_number()) return write_whole(duration, out);
  if (!count->is_integer() || detail::is_real(form_of(*table_of(target).element))) {
    const long double scaled = static_cast<long double>(count->get<double>().value_or(0)) * given.numerator *
                               wanted.denominator / given.denominator / wanted.numerator;
    return write_whole(detail::reference_to(static_cast<double>(scaled)), out);
  }
  const Result<std::int64_t> ticks = count->get<std::int64_t>();
  const std::optional<Seconds> time = ticks ? seconds_in(*ticks, given) : std::nullopt;
  const std::optional<std::int64_t> converted = time ? ticks_in(*time, wanted) : std::nullopt;
  if (converted) return write_whole(detail::reference_to(*converted), out);
  return Error(ErrorCode::out_of_range,
               concat("this duration does not fit one that counts whole ticks of ", wanted.numerator,
                      wanted.denominator == 1 ? "" : concat("/", wanted.denominator), " s"));
}

}  // namespace

Result<void> write_in_units_of(const Type& target, Reference value, Reference held, Buffer& out) {
  std::vector<const Type*> given;
  std::vector<const Type*> wanted;
  add_times(*held.type, given);
  add_times(target, wanted);
  if (given.empty() || wanted.empty() || *value.type == target) return write_whole(value, out);
  const bool is_duration = form_of(*held.type) == Form::duration;
  const Type& inner = form_of(target) == Form::optional ? *target.element() : target;
  const bool is_alike = std::ranges::equal(given, wanted, reads_rightly);
  // A variant would give the count to its first alternative that takes a number.
  if (is_alike && !(is_duration && form_of(inner) == Form::variant)) return write_whole(value, out);
  if (is_duration && form_of(inner) == Form::duration) return write_count(held, inner, out);
  if (write_whole(value, out) && out.view() == "null") return {};
  return Error(ErrorCode::type_mismatch, concat("the unit of time in this ", value.type->name(), " would be lost in a ",
                                                target.name(), "; convert it first"));
}

}  // namespace waybill::codec
