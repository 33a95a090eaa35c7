#include "input/values.hpp"

#include <waybill/codec/cbor.hpp>

#include "text/file_names.hpp"

namespace waybill::cli {

Result<std::optional<Piece>> InputValues::next() {
  if (const Result<void> started = started_ ? Result<void>() : start(); !started) return started.error();
  return cbor_ ? next_item() : splitter_.next();
}

// Only what may be CBOR is read whole. What turns out not to be goes back, to be split as text.
Result<void> InputValues::start() {
  started_ = true;
  const std::filesystem::path path = path_from_utf8(input_->name());
  for (;;) {
    const Result<std::string_view> bytes = input_->read_bytes();
    if (!bytes) return bytes.error();
    if (bytes->empty()) break;
    first_bytes_ += *bytes;
    if (!may_be_cbor(first_bytes_) && !is_named_for_cbor(path)) {
      input_->put_back(first_bytes_);
      return {};
    }
    if (first_bytes_.size() > most_) {
      return Error(ErrorCode::limit, "this is too long (limit: max_message; raise it with --option max_message=SIZE)");
    }
  }
  cbor_ = is_cbor_file(as_byte_span(first_bytes_), path);
  if (!cbor_) input_->put_back(first_bytes_);
  if (!cbor_ || !opens_arrays_) return {};
  Result<Value> whole = from_cbor<Value>(as_byte_span(first_bytes_));
  if (!whole) return whole.error();
  array_ = std::move(*whole);
  return {};
}

Result<std::optional<Piece>> InputValues::next_item() {
  if (given_ == (array_.is_array() ? array_.size() : 1)) return std::optional<Piece>();
  const std::size_t index = given_++;
  if (!array_.is_array()) return std::optional(Piece{first_bytes_, 0, 0});
  if (const auto written = to_cbor(array_[index], element_); !written) return written.error();
  return std::optional(Piece{element_.view(), 0, 0});
}

}  // namespace waybill::cli
