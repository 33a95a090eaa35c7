#include "model/read/noting_source.hpp"

#include "core/path.hpp"
#include "text/text.hpp"

namespace waybill::model {

Position NotingSource::fail(Position at, const Error& cause) { return notes().fault.emplace(at, cause), nullptr; }

Position NotingSource::mismatch(Position at, std::string_view expected) {
  if (shape_at(at) == no_shape && skip(at) == nullptr) return nullptr;
  return fail(at, {ErrorCode::type_mismatch, concat("expected ", expected, ", found ", shown(at))});
}

Position NotingSource::too_deep(Position at) {
  return fail(
      at, {ErrorCode::limit, concat("the nesting is deeper than ", options_->max_depth, " levels (limit: max_depth)")});
}

bool NotingSource::takes_warning() {
  constexpr std::size_t most_warnings = 1000;
  return options_->warnings != nullptr && (notes().warnings.size() < most_warnings || (++notes_->dropped, false));
}

void NotingSource::warn(Position at, const Error& warning) {
  ++noted_;
  notes().warnings.emplace_back(at, warning);
}

void NotingSource::forget_warnings() {
  if (!notes_) return;
  notes_->warnings.clear();
  notes_->dropped = 0;
}

void NotingSource::place_notes(bool succeeded) {
  Notes placed = std::move(notes());
  *notes_ = {.fault = {}, .warnings = {}, .hidden = std::move(placed.hidden)};
  if (succeeded) placed.fault.reset();
  Paths paths;
  if (placed.fault) paths[placed.fault->first];
  for (const auto& [at, warning] : placed.warnings) paths[at];
  if (!paths.empty()) find_paths(paths);
  const auto place = [&](std::pair<Position, Error>& note) {
    note.second = within_path(paths[note.first], located(note.first, note.second));
  };
  if (placed.fault) place(*placed.fault);
  for (auto& warning : placed.warnings) place(warning);
  *notes_ = std::move(placed);
}

Result<void> NotingSource::report_notes(bool succeeded) {
  place_notes(succeeded);
  for (const auto& [at, warning] : notes_->warnings) options_->warnings->push_back(warning);
  if (notes_->dropped != 0)
    options_->warnings->emplace_back(ErrorCode::limit, concat("and ", notes_->dropped, " more warnings"));
  return succeeded ? Result<void>() : notes_->fault->second;
}

bool NotingSource::report_to(Source& outer, Position place, bool succeeded) {
  if (!notes_) return succeeded;
  place_notes(succeeded);
  for (const auto& [at, warning] : notes_->warnings) {
    if (outer.takes_warning()) outer.warn(place, warning);
  }
  for (std::size_t i = 0; i < notes_->dropped; ++i) outer.takes_warning();
  return succeeded || outer.fail(place, notes_->fault->second) != nullptr;
}

}  // namespace waybill::model
