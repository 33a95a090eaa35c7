// Files as `save` and `load` treat them, for bytes of your own.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include <waybill/core/result.hpp>

namespace waybill {

/// Replaces the file atomically. One named `.gz` or `.zst` is compressed.
WAYBILL_API Result<void> save_bytes(std::string_view bytes, const std::filesystem::path& path);

/// Passes on a stream's bytes a piece at a time, and unpacks them if they are compressed. It holds one piece, however
/// long the stream is.
class WAYBILL_API Unpacker {
 public:
  /// Gives the next piece, which must last until its next call, or an empty one at the end.
  using Source = std::function<Result<std::string_view>()>;

  /// `name` is what errors call the stream. Those of `source` are passed on as they are.
  Unpacker(Source source, std::string name);
  Unpacker(const Unpacker&) = delete;
  Unpacker& operator=(const Unpacker&) = delete;
  ~Unpacker();

  /// Empty at the end. The view lasts until the next call.
  Result<std::string_view> read();

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace waybill
