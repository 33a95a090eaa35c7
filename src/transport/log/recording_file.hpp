// What `record:` and `record=` share.
#pragma once

#include <memory>
#include <string_view>

#include <waybill/transport/address.hpp>

#include "recording/writer.hpp"
#include "transport/event_loop.hpp"

namespace waybill::transport {

class RecordingFile {
 public:
  /// `frame` is for the plugin's log.
  static Result<RecordingFile> create(std::string_view path, const Address& address, const ReadOptions& reading,
                                      std::string_view frame);

  [[nodiscard]] bool is_mcap() const noexcept { return is_mcap_; }
  /// Whether a write may wait for a reader, for ever.
  [[nodiscard]] bool is_pipe() const noexcept { return !file_->can_rewrite(); }
  /// The time of day, which does not jump if the system's clock is set.
  [[nodiscard]] RecordedTime now() const noexcept { return created_ + (Clock::now() - started_); }
  [[nodiscard]] recording::Writer& writer() const noexcept { return *writer_; }
  /// From any thread.
  void stop_waiting() const noexcept { file_->stop_waiting(); }

 private:
  std::shared_ptr<recording::OutputFile> file_ = std::make_shared<recording::OutputFile>();
  std::unique_ptr<recording::Writer> writer_;
  bool is_mcap_ = false;
  RecordedTime created_ = std::chrono::system_clock::now();
  Clock::time_point started_ = Clock::now();
};

}  // namespace waybill::transport
