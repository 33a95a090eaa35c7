// A place in a recording, and the messages around it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <waybill/recording/recording.hpp>

#include "inspect/entry.hpp"

namespace waybill::inspect {

/// It stands after the message that was taken last. A fault in the file is an entry among the messages.
/// For one thread at a time.
class Playhead {
 public:
  /// The reader has the selection already. `span` is what that leaves of the recording.
  Playhead(RecordingReader reader, Selection selection, TimeSpan span, Conventions conventions);

  [[nodiscard]] const TimeSpan& span() const noexcept { return span_; }
  /// Of the message that was taken last, or else the start.
  [[nodiscard]] RecordedTime time() const noexcept { return time_; }
  /// Nothing at the end.
  std::optional<RecordedTime> next_time();
  /// There must be a `next_time`.
  Entry take();

  /// Goes to just after the messages up to that time, and gives the last of them: enough to fill a list and a plot.
  std::vector<Entry> seek(RecordedTime time) { return seek(time, std::numeric_limits<std::size_t>::max()); }
  /// The same, to one message earlier. Given a class, to the last but one of that class.
  std::vector<Entry> step_back(const std::string& name);

 private:
  struct Upcoming {
    RecordedTime time;
    Entry entry;
  };

  /// Of the messages at exactly that time, it passes only `most_ties`.
  std::vector<Entry> seek(RecordedTime time, std::size_t most_ties);
  /// It leaves the reader elsewhere.
  std::optional<RecordedTime> time_of_last_but_one(const std::string& name);
  void restart(RecordedTime from);
  void expect_error(const Error& error);
  Entry take_unclassified();
  std::uint64_t source_of(const RecordedChannel& channel);

  RecordingReader reader_;
  Selection selection_;
  TimeSpan span_;
  Conventions conventions_;
  std::optional<Upcoming> next_;
  RecordedTime time_;
  std::size_t ties_ = 0;  // How many that were taken have that time.
  std::map<std::pair<std::string, bool>, std::map<std::string, std::uint64_t>> topics_by_class_;
};

}  // namespace waybill::inspect
