#pragma once

#include <memory>
#include <string_view>

#include <waybill/recording/recording.hpp>

namespace waybill::recording {

/// The JSON Schema of a channel, or null if its first message is no object of JSON or CBOR. The keys are those of that
/// message, and the class, where the registry knows it, adds what one message cannot show.
///
/// Foxglove refuses a whole schema for one `$ref`, `anyOf` or list of types, which rules out `schema_of`. Here each
/// property has one type, and one that cannot is left out.
std::shared_ptr<const RecordedSchema> plain_schema(const RecordedChannel& channel, std::string_view first_message,
                                                   const ReadOptions& options);

}  // namespace waybill::recording
