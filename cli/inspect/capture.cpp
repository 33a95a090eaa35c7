#include "inspect/capture.hpp"

#include <algorithm>
#include <utility>

namespace waybill::inspect {
namespace {

std::size_t weight_of(const Entry& entry) {
  return entry.bytes.size() + entry.converted.size() + entry.peer.size() + entry.name.size() + entry.problem.size();
}

template <class Sorted>
auto first_after(const Sorted& entries, std::uint64_t id) {
  return std::partition_point(entries.begin(), entries.end(), [id](const SharedEntry& one) { return one->id <= id; });
}

template <class Sorted>
SharedEntry find_in(const Sorted& entries, std::uint64_t id) {
  const auto found = first_after(entries, id - 1);
  return found != entries.end() && (*found)->id == id ? *found : nullptr;
}

}  // namespace

void Capture::add(Entry entry) {
  const std::lock_guard lock(mutex_);
  append(std::move(entry));
  added_.notify_all();
}

void Capture::replace(std::vector<Entry> entries) {
  const std::lock_guard lock(mutex_);
  for (Stream& stream : streams_) stream = {.last_ordinal = stream.last_ordinal};
  entries_ = bytes_ = 0;
  counts_ = {};
  // An id is passed over, so that a page can tell one empty list from the next.
  first_id_ = ++last_id_ + 1;
  for (Entry& entry : entries) append(std::move(entry));
  added_.notify_all();
}

void Capture::set_paused(bool is_paused) {
  Entries kept = is_paused ? after(0).entries : Entries();
  const std::lock_guard lock(mutex_);
  paused_.swap(kept);
}

std::size_t Capture::stream_of(const Entry& entry) {
  auto key = std::tuple(entry.kind, entry.format, entry.source, entry.name);
  if (const auto found = stream_numbers_.find(key); found != stream_numbers_.end()) return found->second;
  if (stream_numbers_.size() == most_streams) return 0;
  streams_.emplace_back();
  return stream_numbers_[std::move(key)] = streams_.size() - 1;
}

void Capture::append(Entry entry) {
  const std::size_t number = stream_of(entry);
  Stream& stream = streams_[number];
  entry.id = ++last_id_;
  entry.stream = number;
  entry.ordinal = ++stream.last_ordinal;
  ++entries_;
  bytes_ += weight_of(entry);
  stream.bytes += weight_of(entry);
  if (entry.kind == EntryKind::error || !entry.problem.empty()) ++counts_.errors;
  if (entry.kind == EntryKind::received) {
    ++counts_.messages;
    if (entry.format != Format::json) ++counts_.not_json;
  }
  stream.entries.push_back(std::make_shared<const Entry>(std::move(entry)));
  while (entries_ > most_entries || (bytes_ > most_bytes && entries_ > 1)) make_room();
}

void Capture::make_room() {
  const auto load = [this](const Stream& stream) -> std::size_t {
    if (stream.entries.empty() || stream.entries.front()->id == last_id_) return 0;
    return 1 + (entries_ > most_entries ? stream.entries.size() : stream.bytes);
  };
  Stream& fullest = *std::ranges::max_element(streams_, {}, load);
  const Entry& oldest = *fullest.entries.front();
  --entries_;
  bytes_ -= weight_of(oldest);
  fullest.bytes -= weight_of(oldest);
  if (oldest.kind == EntryKind::received) {
    --counts_.messages;
    ++counts_.forgotten;
    if (oldest.format != Format::json) --counts_.not_json;
  }
  fullest.entries.pop_front();
}

Capture::Excerpt Capture::after(std::uint64_t id) const {
  std::unique_lock lock(mutex_);
  Excerpt excerpt{.first_id = first_id_};
  for (const Stream& stream : streams_) {
    excerpt.entries.insert(excerpt.entries.end(), first_after(stream.entries, id), stream.entries.end());
  }
  lock.unlock();
  const auto is_older = [](const SharedEntry& a, const SharedEntry& b) { return a->id < b->id; };
  if (!std::is_sorted(excerpt.entries.begin(), excerpt.entries.end(), is_older)) {
    std::stable_sort(excerpt.entries.begin(), excerpt.entries.end(), is_older);
  }
  return excerpt;
}

Capture::Excerpt Capture::paused_after(std::uint64_t id) const {
  const std::lock_guard lock(mutex_);
  return {first_id_, {first_after(paused_, id), paused_.end()}};
}

SharedEntry Capture::find(std::uint64_t id) const {
  const std::lock_guard lock(mutex_);
  for (const Stream& stream : streams_) {
    if (SharedEntry found = find_in(stream.entries, id)) return found;
  }
  return find_in(paused_, id);
}

SharedEntry Capture::await_newest(std::uint64_t stream, std::uint64_t id, std::chrono::milliseconds patience) const {
  std::unique_lock lock(mutex_);
  const auto has_come = [&] {
    return stream < streams_.size() && !streams_[stream].entries.empty() && streams_[stream].entries.back()->id > id;
  };
  return added_.wait_for(lock, patience, has_come) ? streams_[stream].entries.back() : nullptr;
}

CaptureCounts Capture::counts() const {
  const std::lock_guard lock(mutex_);
  return counts_;
}

}  // namespace waybill::inspect
