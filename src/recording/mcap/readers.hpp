// The two ways to read an MCAP file.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "recording/formats.hpp"
#include "recording/mcap/index.hpp"

namespace waybill::recording::mcap {

struct Header {
  std::string profile;
  std::string library;
};

/// Reads only the chunks that are wanted, and gives their messages in the order of their times.
std::unique_ptr<Source> read_by_index(InputFile& file, const RecordingOptions& options, Header header, Index index);

/// Reads from start to end: a pipe, a file with no index, or one that a crash has cut. `complaint` is given first.
std::unique_ptr<Source> read_as_stream(InputFile& file, const RecordingOptions& options, Header header,
                                       std::optional<Error> complaint);

}  // namespace waybill::recording::mcap
