#include "recording/mcap/readers.hpp"

namespace waybill::recording {

// A header that is cut or damaged is told of when the reading comes to it.
Result<std::unique_ptr<Source>> open_mcap(InputFile& file, const RecordingOptions& options) {
  constexpr std::uint64_t longest_header = 65536;
  constexpr std::size_t fields_start = mcap_magic.size() + mcap::head_size;
  mcap::Fields start(file.peek(fields_start).value_or(""));
  start.bytes(mcap_magic.size());
  const mcap::Head head = start.head();
  mcap::Header header;
  if (start.ok() && head.opcode == mcap::Opcode::header) {
    mcap::Fields fields(file.peek(fields_start + std::min(head.length, longest_header)).value_or(""));
    fields.bytes(fields_start);
    header = {std::string(fields.sized()), std::string(fields.sized())};
  }
  Result<std::optional<mcap::Index>> index = mcap::read_index(file, options);
  if (index && *index) return mcap::read_by_index(file, options, std::move(header), std::move(**index));
  return mcap::read_as_stream(file, options, std::move(header), index ? std::nullopt : std::optional(index.error()));
}

}  // namespace waybill::recording
