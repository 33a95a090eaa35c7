#include "transport/log/log_reader.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "core/files.hpp"
#include "text/text.hpp"
#include "transport/log/log_format.hpp"

namespace waybill::transport {
namespace {

// Text and most other files, read as a double, give something absurdly large or small.
bool is_plausible(const LogHeader& header) noexcept {
  constexpr double century = 100 * 365.25 * 24 * 3600 * 1000;
  const bool time_fits = header.milliseconds == 0 || (header.milliseconds > 1e-9 && header.milliseconds < century);
  return time_fits && header.size <= largest_log_packet;
}

}  // namespace

Result<void> LogReader::rewind() {
  std::error_code fault;
  file_ = std::make_unique<file_system::Input>(path_, fault);
  if (fault) return Error(ErrorCode::io, concat("cannot open ", path_text(path_), ": ", fault.message()));
  file_size_ = file_->size();
  buffer_.clear();
  start_ = 0;
  offset_ = records_ = 0;
  latest_ = 0;
  if (Result<void> filled = fill(log_header_size); !filled) return filled;
  if (waiting().size() < log_header_size || is_plausible(read_log_header(waiting().data()))) return {};
  return Error(ErrorCode::io, concat(path_text(path_), " is not a recording: it starts with ",
                                     in_quotes(waiting().substr(0, log_header_size))));
}

Result<std::optional<LogReader::Record>> LogReader::next() {
  if (const Result<void> filled = fill(log_header_size); !filled) return filled.error();
  if (waiting().empty()) return std::optional<Record>();
  if (waiting().size() < log_header_size) return cut_short();

  const LogHeader header = read_log_header(waiting().data());
  // After a power cut, a file may end in zeros.
  if (header.milliseconds == 0 && header.size == 0 && latest_ > 0) return cut_short();
  if (!is_plausible(header)) {
    return Error(ErrorCode::io, concat("the recording is damaged at byte ", offset_, ", after ", records_, " records"));
  }
  const std::size_t size = log_header_size + header.size;
  if (header.size > max_packet_) {
    return Error(ErrorCode::limit, concat("the record at byte ", offset_, " holds ", header.size,
                                          " bytes (limit: max_message); the replay stops there"));
  }
  if (const Result<void> filled = fill(size); !filled) return filled.error();
  if (waiting().size() < size) return cut_short();

  const Record record{header.milliseconds, waiting().substr(log_header_size, header.size)};
  start_ += size;
  offset_ += size;
  ++records_;
  latest_ = header.milliseconds;
  return std::optional(record);
}

double LogReader::progress() const noexcept {
  return file_size_ == 0 ? 0 : std::min(1.0, static_cast<double>(offset_) / static_cast<double>(file_size_));
}

Result<void> LogReader::fill(std::size_t bytes) {
  constexpr std::size_t piece = std::size_t{256} << 10;
  if (waiting().size() >= bytes) return {};
  if (start_ > 0) {
    std::memmove(buffer_.data(), buffer_.data() + start_, waiting().size());
    buffer_.resize(buffer_.size() - std::exchange(start_, 0));
  }
  for (std::size_t read = 1; read != 0 && buffer_.size() < bytes;) {
    std::error_code fault;
    buffer_.reserve(buffer_.size() + piece);
    read = file_->read({buffer_.data() + buffer_.size(), piece}, fault);
    if (fault) return Error(ErrorCode::io, concat("cannot read ", path_text(path_), ": ", fault.message()));
    buffer_.resize(buffer_.size() + read);
  }
  return {};
}

Error LogReader::cut_short() const {
  return {ErrorCode::io, concat("the recording is cut short at byte ", offset_, ", after ", records_,
                                records_ == 1 ? " whole record" : " whole records")};
}

}  // namespace waybill::transport
