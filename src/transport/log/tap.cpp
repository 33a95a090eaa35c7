#include "transport/log/tap.hpp"

#include <new>
#include <utility>

#include "text/file_names.hpp"
#include "text/text.hpp"
#include "transport/threads.hpp"

namespace waybill::transport {

Result<std::unique_ptr<Tap>> Tap::open(const Address& address, const ReadOptions& reading, std::size_t max_queue,
                                       Events events) {
  const std::string_view path = address.option("record").value_or("");
  const bool of_replay = address.scheme() == "replay";
  std::error_code unknown;
  if (of_replay && std::filesystem::equivalent(path_from_utf8(path), path_from_utf8(address.target()), unknown)) {
    return Error(ErrorCode::invalid_argument,
                 concat(path, " would be both read and overwritten; record to another file"));
  }
  Result<RecordingFile> file = RecordingFile::create(path, address, reading, "size4");
  if (!file) return file.error();
  return std::make_unique<Tap>(std::move(*file), of_replay, max_queue, std::move(events));
}

Tap::Tap(RecordingFile file, bool of_replay, std::size_t max_queue, Events events)
    : file_(std::move(file)), of_replay_(of_replay), max_queue_(max_queue), events_(std::move(events)) {
  if (file_.is_mcap() || file_.is_pipe()) thread_ = start_thread([this] { run(); });
}

void Tap::received(std::string_view message, std::optional<std::chrono::system_clock::time_point> time) {
  const std::scoped_lock lock(mutex_);
  if (time) replayed_ = *time;
  push(message, false, {}, time ? replayed_ : file_.now(), false);
}

void Tap::sent(std::string_view message, bool with_nul, std::string_view class_name, RecordedTime time) {
  // Received messages stop at `max_queue`, and the answers to them need room beyond it.
  const std::size_t most = std::max(max_queue_, limits::max_queue);
  const auto has_room = [&] { return backlog_ / 2 < most || failure_ || is_closing_; };
  std::unique_lock lock(mutex_);
  if (!has_room() && file_.is_pipe()) {
    lock.unlock();
    return fail({ErrorCode::queue_full, concat("the recording has stopped: its reader is ", size_text(2 * most),
                                               " behind (limit: max_queue)")});
  }
  changed_.wait(lock, has_room);
  push(message, with_nul, class_name, of_replay_ ? replayed_ : time, true);
}

void Tap::push(std::string_view message, bool with_nul, std::string_view class_name, RecordedTime time, bool sent) {
  if (failure_ || is_closing_) return;
  const std::string_view nul("\0", with_nul ? 1 : 0);
  const Entry entry{time, message.size() + nul.size(), class_name.size(), sent};
  queue_.bytes.reserve(queue_.bytes.size() + entry.size + entry.name_size);
  queue_.entries.push_back(entry);
  for (const std::string_view part : {message, nul, class_name}) queue_.bytes.append(part);
  backlog_ += sizeof entry + entry.size + entry.name_size;
  if (std::exchange(is_idle_, false) || is_full()) changed_.notify_all();
}

void Tap::flush() {
  if (backlog_ != 0 && !file_.is_mcap() && !file_.is_pipe()) write_queue();
}

// The pause gathers messages, and spares the link a system call to wake this thread for each.
void Tap::run() {
  constexpr std::chrono::milliseconds pause{10};
  std::unique_lock lock(mutex_);
  while (!is_closing_ || !queue_.entries.empty()) {
    is_idle_ = queue_.entries.empty();
    changed_.wait(lock, [this] { return !queue_.entries.empty() || is_closing_; });
    lock.unlock();
    write_queue();
    lock.lock();
    changed_.wait_for(lock, pause, [this] { return is_full() || is_closing_; });
  }
  lock.unlock();
  if (const Result<void> closed = file_.writer().close(); !closed) fail(closed.error());
  lock.lock();
  is_done_ = true;
  changed_.notify_all();
}

void Tap::write_queue() {
  std::unique_lock writing(writing_);
  if (const std::scoped_lock lock(mutex_); true) std::swap(queue_, taken_);
  if (taken_.entries.empty()) return;
  Result<void> written;
  try {
    std::string_view rest = taken_.bytes.view();
    for (const Entry& entry : taken_.entries) {
      written = file_.writer().add(entry.time, rest.substr(0, entry.size), entry.sent,
                                   rest.substr(entry.size, entry.name_size));
      if (!written) break;
      rest.remove_prefix(entry.size + entry.name_size);
    }
    if (written) written = file_.writer().flush();
  } catch (const std::bad_alloc&) {
    written = Error(ErrorCode::limit, "the recording has stopped: out of memory");
  }
  const std::size_t freed = (taken_.entries.size() * sizeof(Entry)) + taken_.bytes.size();
  if (taken_.bytes.capacity() > std::size_t{16} << 20) taken_ = Queue();
  taken_.entries.clear();
  taken_.bytes.clear();
  writing.unlock();

  if (!written) fail(written.error());
  std::unique_lock lock(mutex_);
  const bool has_made_room = backlog_.fetch_sub(freed) >= max_queue_ && !is_full() && !is_closing_;
  changed_.notify_all();
  lock.unlock();
  if (has_made_room) events_.room();
}

void Tap::fail(const Error& why) {
  file_.stop_waiting();
  std::unique_lock lock(mutex_);
  if (failure_) return;
  failure_ = why;
  const bool is_heard = !is_closing_;
  changed_.notify_all();
  lock.unlock();
  if (is_heard) events_.failed(why);
}

Result<void> Tap::close(Clock::duration time) {
  std::unique_lock lock(mutex_);
  if (!std::exchange(is_closing_, true)) {
    changed_.notify_all();
    if (thread_.joinable()) {
      if (!changed_.wait_for(lock, time, [this] { return is_done_; })) file_.stop_waiting();
      lock.unlock();
      thread_.join();
    } else {
      lock.unlock();
      write_queue();
      const std::scoped_lock writing(writing_);
      if (const Result<void> closed = file_.writer().close(); !closed) fail(closed.error());
    }
    lock.lock();
  }
  return failure_ ? *failure_ : Result<void>();
}

}  // namespace waybill::transport
