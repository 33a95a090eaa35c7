#pragma once

#include <map>
#include <unordered_set>

#include "model/read/source.hpp"

namespace waybill::model {

/// A source that keeps its fault and its warnings by their positions, and works out paths only to report them.
class NotingSource : public Source {
 public:
  using Paths = std::map<Position, std::string>;

  explicit NotingSource(const ReadOptions& options) noexcept : options_(&options) {}

  Position fail(Position at, const Error& cause) override;
  Position mismatch(Position at, std::string_view expected) override;
  [[nodiscard]] ErrorCode fault_code() const override { return notes_->fault->second.code(); }
  bool takes_warning() override;
  void warn(Position at, const Error& warning) override;
  void forget_warnings() override;
  void hide_key_of(Position at) override { notes().hidden.insert(at); }
  Position keep_place(Position at) override { return ++noted_, at; }
  [[nodiscard]] std::size_t places_noted() const override { return noted_; }

  Position too_deep(Position at);
  [[nodiscard]] bool is_hidden(Position at) const { return notes_->hidden.contains(at); }
  [[nodiscard]] const ReadOptions& options() const noexcept { return *options_; }

  /// Adds the warnings to the options' list, and gives the fault if there was one.
  Result<void> report(bool succeeded) { return succeeded && !notes_ ? Result<void>() : report_notes(succeeded); }
  /// The same to another source, for which this one stood in at `place`. Gives `succeeded`.
  bool report_to(Source& outer, Position place, bool succeeded);

 protected:
  ~NotingSource() = default;

  /// Fills in the path of each position.
  virtual void find_paths(Paths& paths) = 0;
  /// The error, with whatever more than a path says where it is.
  [[nodiscard]] virtual Error located(Position /*at*/, const Error& error) const { return error; }

 private:
  struct Notes {
    std::optional<std::pair<Position, Error>> fault;
    std::vector<std::pair<Position, Error>> warnings;
    /// The warnings that were only counted.
    std::size_t dropped = 0;
    std::unordered_set<Position> hidden;
  };

  Notes& notes() { return notes_ ? *notes_ : *(notes_ = std::make_unique<Notes>()); }
  /// Gives each warning its place, and the fault too unless the read succeeded.
  void place_notes(bool succeeded);
  Result<void> report_notes(bool succeeded);

  const ReadOptions* options_;
  std::unique_ptr<Notes> notes_;
  std::size_t noted_ = 0;
};

}  // namespace waybill::model
