// The same messages as in json_rpc.hpp, as CBOR maps with the same keys. There are no batches.
#pragma once

#include "protocol/json_rpc.hpp"

namespace waybill::protocol {

/// Only the parameters and the result stay in CBOR. The other parts become JSON text, which `parts` then owns.
/// False unless the message is a whole map.
bool split_cbor(std::string_view message, RpcMessage& parts, std::string_view& version, bool& repeats);

Result<void> write_cbor_request(Buffer& out, std::uint64_t id, std::string_view method, detail::Reference params,
                                const WriteOptions& options);
/// `id` is JSON text. A null type stands for `void`.
Result<void> write_cbor_result(Buffer& out, std::string_view id, detail::Reference result, const WriteOptions& options);
void write_cbor_failure(Buffer& out, std::string_view id, const Failure& failure);

}  // namespace waybill::protocol
