// `record:PATH`, which writes what is sent to it.
#include <mutex>
#include <utility>

#include "recording/log_format.hpp"
#include "text/file_names.hpp"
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

}  // namespace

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
  Result<RecordingFile> file = RecordingFile::create(address.target(), address, host.read_options(), "none");
  if (!file) return file.error();
  const auto channel = std::make_shared<RecordChannel>(std::move(*file));
  host.replies_by(Replies::none);
  host.limit_packets(recording::largest_log_packet, "the most that a record holds");
  channel->start(host.attach(channel, address.target(), Writes::direct));
  return std::make_unique<Transport>();
}

}  // namespace waybill::transport
