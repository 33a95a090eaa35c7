// `record:PATH`, which writes what is sent to it.
#include <mutex>
#include <utility>

#include "recording/log_format.hpp"
#include "text/file_names.hpp"
#include "text/text.hpp"
#include "transport/log/record.hpp"
#include "transport/log/recording_file.hpp"
#include "transport/options.hpp"
#include "transport/transport.hpp"

namespace waybill::transport {
namespace {

class RecordChannel final : public Channel {
 public:
  explicit RecordChannel(RecordingFile file) noexcept : file_(std::move(file)) {}

  void start(std::shared_ptr<Line> line) {
    line_ = std::move(line);
    if (line_) line_->open();
  }

  std::size_t write(Batch batch) override {
    const std::size_t count = batch.count();
    if (const Result<void> written = write_all(batch); !written) line_->lost(count, written.error());
    unsynced_ += count;
    return count;
  }

  void resume() override {}

  void finish() override {
    if (const Result<void> closed = close(); !closed && !failed_) line_->lost(unsynced_, closed.error());
    line_->ended({});
  }

  void abort() override {
    file_.stop_waiting();
    (void)close();
  }

 private:
  Result<void> write_all(Batch batch) {
    // MCAP needs no frame, so the link's size4 header goes.
    const std::size_t header = file_.is_mcap() ? 4 : 0;
    const std::scoped_lock lock(mutex_);
    const RecordedTime now = file_.now();
    Result<void> written;
    for (; written && !batch.empty(); batch.pop())
      written = file_.writer().add(now, batch.front().substr(header), false);
    if (written) written = file_.writer().flush();
    failed_ = failed_ || !written;
    return written;
  }

  Result<void> close() {
    const std::scoped_lock lock(mutex_);
    return file_.writer().close();
  }

  std::mutex mutex_;
  RecordingFile file_;
  std::shared_ptr<Line> line_;
  std::size_t unsynced_ = 0;
  bool failed_ = false;
};

class RecordingTap final : public Tap {
 public:
  explicit RecordingTap(RecordingFile file) noexcept : file_(std::move(file)) {}

  void add(std::string_view message) override {
    if (written_) written_ = file_.writer().add(file_.now(), message, false);
  }
  Result<void> flush() override { return written_ ? file_.writer().flush() : written_; }

 private:
  RecordingFile file_;
  Result<void> written_;
};

}  // namespace

Result<std::unique_ptr<Tap>> open_tap(const Address& address) {
  const std::string_view path = address.option("record").value_or("");
  std::error_code unknown;
  if (address.scheme() == "replay" &&
      std::filesystem::equivalent(path_from_utf8(path), path_from_utf8(address.target()), unknown)) {
    return Error(ErrorCode::invalid_argument,
                 concat(path, " would be both read and overwritten; record to another file"));
  }
  Result<RecordingFile> file = RecordingFile::create(path, address, {}, "size4");
  if (!file) return file.error();
  return std::make_unique<RecordingTap>(std::move(*file));
}

Result<RecordingFile> RecordingFile::create(std::string_view path, const Address& address, const ReadOptions& reading,
                                            std::string_view frame) {
  OptionReader options(address);
  const bool overwrite = options.flag("overwrite");
  if (const Result<void> valid = options.result(); !valid) return valid.error();
  RecordingFile made;
  if (const Result<void> created = made.file_->create(path_from_utf8(path), overwrite); !created)
    return created.error();
  const RecordingFormat format = recording_format_for(path_from_utf8(path));
  made.is_mcap_ = format == RecordingFormat::mcap;
  Result<std::unique_ptr<recording::Writer>> writer = recording::Writer::create(
      made.file_, format,
      {.frame = std::string(frame), .type = std::string(address.option("type").value_or("")), .reading = reading});
  if (!writer) return writer.error();
  made.writer_ = std::move(*writer);
  return made;
}

Result<std::unique_ptr<Transport>> open_record(const Address& address, Host& host) {
  if (recording_format_for(path_from_utf8(address.target())) == RecordingFormat::mcap &&
      address.option("frame").value_or("size4") != "size4") {
    return Error(ErrorCode::invalid_argument, "MCAP keeps each message whole, so it takes no frame=");
  }
  Result<RecordingFile> file = RecordingFile::create(address.target(), address, ReadOptions(), "none");
  if (!file) return file.error();
  const auto channel = std::make_shared<RecordChannel>(std::move(*file));
  host.replies_by(Replies::none);
  host.limit_packets(recording::largest_log_packet, "the most that a record holds");
  channel->start(host.attach(channel, address.target(), Writes::direct));
  return std::make_unique<Transport>();
}

}  // namespace waybill::transport
