// `record=PATH`: a copy of a live link's messages. They wait in a bounded queue for a thread that writes them, so that
// neither packing them nor a pipe's reader holds up the link. The plugin's log on a disk needs no such thread, and is
// written by `flush`. Any thread may call any member.
#pragma once

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string_view>
#include <thread>
#include <vector>

#include "transport/log/recording_file.hpp"

namespace waybill::transport {

class Tap {
 public:
  /// They are called with no lock held, from the tap's thread or from `flush` or `sent`, and never after `close`.
  struct Events {
    std::function<void(const Error&)> failed;  ///< Once. Nothing is recorded after it.
    std::function<void()> room;                ///< `is_full` has turned false.
  };

  static Result<std::unique_ptr<Tap>> open(const Address& address, const ReadOptions& reading, std::size_t max_queue,
                                           Events events);
  Tap(RecordingFile file, bool of_replay, std::size_t max_queue, Events events);
  Tap(const Tap&) = delete;
  Tap& operator=(const Tap&) = delete;
  ~Tap() { (void)close({}); }

  /// It only copies. `time` is that of a replay.
  void received(std::string_view message, std::optional<std::chrono::system_clock::time_point> time);
  /// Follows the messages of each read, and precedes their handlers. No lock may be held.
  void flush();
  /// The link should read no more until there is room.
  [[nodiscard]] bool is_full() const noexcept { return backlog_ >= max_queue_; }
  /// Only MCAP keeps these. `time` is from before the send, as its answer may already have been recorded. Far behind,
  /// it waits for a disk, but gives up on a pipe.
  void sent(std::string_view message, bool with_nul, std::string_view class_name, RecordedTime time);
  [[nodiscard]] RecordedTime now() const noexcept { return file_.now(); }
  [[nodiscard]] bool keeps_sent() const noexcept { return file_.is_mcap(); }
  /// Waits so long at most for a pipe. It fails if the recording has failed at any time.
  Result<void> close(Clock::duration time);

 private:
  struct Entry {
    RecordedTime time;
    std::size_t size;
    std::size_t name_size;
    bool sent;
  };
  struct Queue {
    std::vector<Entry> entries;
    Buffer bytes;  ///< Each entry's message, and then its class's name.
  };

  void push(std::string_view message, bool with_nul, std::string_view class_name, RecordedTime time, bool sent);
  void run();
  void write_queue();
  void fail(const Error& why);

  RecordingFile file_;
  bool of_replay_;
  std::size_t max_queue_;
  Events events_;

  std::mutex writing_;  ///< Over the writer and `taken_`. It comes before `mutex_`.
  Queue taken_;

  std::mutex mutex_;
  std::condition_variable changed_;
  Queue queue_;
  std::atomic<std::size_t> backlog_ = 0;  ///< The memory of both queues.
  RecordedTime replayed_{};
  std::optional<Error> failure_;
  bool is_idle_ = false;
  bool is_closing_ = false;
  bool is_done_ = false;
  std::thread thread_;
};

}  // namespace waybill::transport
