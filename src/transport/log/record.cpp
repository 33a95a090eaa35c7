// Writing recordings: what is sent to `record:PATH`, and what a link with `record=PATH` receives.
#include "transport/log/record.hpp"

#include <optional>
#include <utility>

#include "core/files.hpp"
#include "text/text.hpp"
#include "transport/log/log_format.hpp"
#include "transport/log/output_file.hpp"
#include "transport/options.hpp"

namespace waybill::transport {
namespace {

/// After a failed write it writes no more, so the file is whole up to that point.
class Recording {
 public:
  Result<void> create(std::string_view path, const Address& address) {
    OptionReader options(address);
    const bool overwrite = options.flag("overwrite");
    if (Result<void> valid = options.result(); !valid) return valid;
    if (path.empty()) return Error(ErrorCode::invalid_argument, "a recording needs a path, such as run.log");
    path_ = path;
    const std::error_code fault = file_.create(path_from_utf8(path), overwrite);
    if (fault == std::errc::file_exists) {
      return Error(ErrorCode::io, concat(path, " exists already; choose another name, or add overwrite=1"));
    }
    return fault ? Error(ErrorCode::io, concat("cannot create ", path, ": ", fault.message())) : Result<void>();
  }

  [[nodiscard]] double milliseconds() const {
    return std::chrono::duration<double, std::milli>(Clock::now() - started_).count();
  }

  Buffer& records() noexcept { return records_; }

  Result<void> write_records() {
    std::string_view rest = records_.view();
    if (!fault_) fault_ = file_.write(rest);
    if (records_.capacity() > std::size_t{1} << 20) records_ = Buffer();
    records_.clear();
    return outcome();
  }

  Result<void> sync() {
    if (fault_) return {};
    fault_ = file_.sync();
    return outcome();
  }

 private:
  [[nodiscard]] Result<void> outcome() const {
    return fault_ ? Error(ErrorCode::io, concat("cannot write ", path_, ": ", fault_.message())) : Result<void>();
  }

  std::string path_;
  OutputFile file_;
  Buffer records_;
  std::error_code fault_;
  Clock::time_point started_ = Clock::now();
};

class RecordingTap final : public Tap {
 public:
  Recording& recording() noexcept { return recording_; }

  void add(std::string_view message) override {
    if (!append_log_message(recording_.records(), recording_.milliseconds(), message)) too_large_ = true;
  }

  Result<void> flush() override {
    Result<void> written = recording_.write_records();
    if (written && too_large_) return Error(ErrorCode::limit, "a recording cannot hold a message of 2 GiB or more");
    return written;
  }

 private:
  Recording recording_;
  bool too_large_ = false;
};

class RecordChannel final : public Channel {
 public:
  Recording& recording() noexcept { return recording_; }

  void start(std::shared_ptr<Line> line) {
    line_ = std::move(line);
    if (line_) line_->open();
  }

  std::size_t write(Batch batch) override {
    const std::size_t count = batch.count();
    const double now = recording_.milliseconds();
    for (; !batch.empty(); batch.pop()) append_log_packet(recording_.records(), now, batch.front());
    if (const Result<void> written = recording_.write_records(); !written) line_->lost(count, written.error());
    unsynced_ += count;
    return count;
  }

  void resume() override {}

  void finish() override {
    if (const Result<void> synced = recording_.sync(); !synced) line_->lost(unsynced_, synced.error());
    line_->ended({});
  }

  void abort() override {}

 private:
  Recording recording_;
  std::shared_ptr<Line> line_;
  std::size_t unsynced_ = 0;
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
  auto tap = std::make_unique<RecordingTap>();
  const Result<void> created = tap->recording().create(path, address);
  if (!created) return created.error();
  return tap;
}

Result<std::unique_ptr<Transport>> open_record(const Address& address, Host& host) {
  const auto channel = std::make_shared<RecordChannel>();
  if (const Result<void> created = channel->recording().create(address.target(), address); !created) {
    return created.error();
  }
  host.limit_packets(largest_log_packet, "the most that a record holds");
  channel->start(host.attach(channel, address.target(), Writes::direct));
  return std::make_unique<Transport>();
}

}  // namespace waybill::transport
