#include "recording/input_file.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "text/text.hpp"

namespace waybill::recording {
namespace {

Error cannot_read(const std::error_code& fault) {
  return {ErrorCode::io, concat("cannot read the recording: ", fault.message())};
}

}  // namespace

double InputFile::progress() const noexcept {
  return size_ == 0 ? 0 : std::min(1.0, static_cast<double>(offset_) / static_cast<double>(size_));
}

Result<std::string_view> InputFile::peek(std::uint64_t count) {
  if (window_.size() - start_ < count && start_ > 0) {
    std::memmove(window_.data(), window_.data() + start_, window_.size() - start_);
    window_.resize(window_.size() - std::exchange(start_, 0));
  }
  while (window_.size() - start_ < count) {
    std::error_code fault;
    window_.reserve(window_.size() + ahead_);
    const std::size_t read = file_.read({window_.data() + window_.size(), ahead_}, fault);
    if (fault) return cannot_read(fault);
    if (read == 0) return window_.view();
    window_.resize(window_.size() + read);
    bytes_read_ += read;
    ahead_ = std::min(ahead_ * 2, most_ahead);
  }
  return window_.view().substr(start_, static_cast<std::size_t>(count));
}

Result<void> InputFile::seek(std::uint64_t offset) {
  const std::uint64_t window_offset = offset_ - start_;
  if (offset >= window_offset && offset - window_offset <= window_.size()) {
    start_ = static_cast<std::size_t>(offset - window_offset);
  } else if (size_ != 0) {
    if (const std::error_code fault = file_.seek(offset)) return cannot_read(fault);
    window_.clear();
    start_ = 0;
    ahead_ = least_ahead;
  } else if (offset < offset_) {
    return Error(ErrorCode::unsupported, "a pipe can be read only once, so save the recording to a file first");
  } else {
    while (offset_ < offset) {
      const Result<std::string_view> passed = peek(std::min<std::uint64_t>(offset - offset_, most_ahead));
      if (!passed) return passed.error();
      if (passed->empty()) return {};
      skip(passed->size());
    }
  }
  offset_ = offset;
  return {};
}

Result<std::string_view> InputFile::peek_at(std::uint64_t offset, std::uint64_t count) {
  if (const Result<void> there = seek(offset); !there) return there.error();
  return peek(count);
}

}  // namespace waybill::recording
