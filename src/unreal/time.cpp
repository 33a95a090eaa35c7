#include <waybill/unreal/time.hpp>

#include "model/ticks.hpp"
#include "text/text.hpp"

namespace waybill {

using unreal::Timespan;

namespace {

constexpr detail::Period tick{Timespan::period::num, Timespan::period::den};

}  // namespace

std::string Converter<Timespan>::to(const Timespan& span) {
  return time_span_text(model::seconds_in(span.count(), tick).value_or(Seconds()));
}

Result<Timespan> Converter<Timespan>::from(const std::string& text) {
  const Result<Seconds> seconds = parse_time_span(text);
  if (!seconds) return seconds.error();
  if (const std::optional<std::int64_t> ticks = model::ticks_in(*seconds, tick)) return Timespan(*ticks);
  return Error(ErrorCode::out_of_range,
               concat(in_quotes(text), " does not fit a Timespan, which counts steps of 100 ns up to 10675199 days"));
}

}  // namespace waybill
