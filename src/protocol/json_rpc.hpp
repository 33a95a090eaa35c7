// The messages of JSON-RPC 2.0, as text. No links, threads or clocks.
#pragma once

#include <cstddef>
#include <cstdint>
#include <list>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <waybill/core/buffer.hpp>
#include <waybill/core/result.hpp>
#include <waybill/model/options.hpp>
#include <waybill/reflect/type.hpp>

namespace waybill::protocol {

/// The first five are the specification's, and the rest are from its range for servers.
enum class RpcCode : std::int16_t {
  parse_error = -32700,
  invalid_request = -32600,
  method_not_found = -32601,
  invalid_params = -32602,
  internal_error = -32603,
  failed = -32000,
  unanswered = -32001,
  limit = -32002,
};

/// Why a call has no result.
struct Failure {
  RpcCode code;
  Error error;
};

/// One object, taken apart. Each part is the text of a JSON value, or empty if it is absent.
struct RpcMessage {
  enum class Kind : std::uint8_t {
    other,  ///< It is no JSON-RPC, or a response that is not valid. Nothing answers those.
    request,
    response,
    invalid,
    broken,  ///< It is not JSON.
  };

  /// `trusting` takes the last member of a message in Waybill's own layout to reach the end, without looking.
  static RpcMessage parse(std::string_view text, bool trusting);
  /// Null for a key that means nothing here.
  std::string_view* part_called(std::string_view key, std::string_view& version) noexcept;

  Kind kind = Kind::other;
  std::string_view id{};
  std::string_view method{};
  std::string_view params{};
  std::string_view result{};
  std::string_view error{};
  std::string_view fault{};  ///< In words: what makes it invalid.
  bool is_trusted = false;
  std::shared_ptr<std::list<std::string>> owned{};  ///< Parts that are not in the message as they are here.
};

/// Whether the text is an array that holds requests, or would if it were whole.
bool is_batch(std::string_view text);
/// An id that Waybill could have made: a whole number, which a peer may have turned into a real or a string.
std::optional<std::uint64_t> number_in(std::string_view id) noexcept;

/// With an id of 0, it is a notification.
Result<void> write_request(Buffer& out, std::uint64_t id, std::string_view method, detail::Reference params,
                           const WriteOptions& options);
/// A null type stands for `void`.
Result<void> write_result(Buffer& out, std::string_view id, detail::Reference result, const WriteOptions& options);
void write_failure(Buffer& out, std::string_view id, const Failure& failure);
/// The error object alone.
void write_error_object(Buffer& out, const Failure& failure);
Error read_error_object(std::string_view text);

/// The text to read a `type` from. It lies in `params` or in `storage`. By position, a class's fields come in order.
Result<std::string_view> params_for(const Type& type, std::string_view params, std::string& storage);

}  // namespace waybill::protocol
