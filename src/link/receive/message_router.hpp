// Reads a message and gives it to whatever takes it. It belongs to the turn's holder.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>

#include "link/receive/decoded_message.hpp"
#include "link/receive/handler_table.hpp"
#include "link/receive/receivers.hpp"
#include "link/receive/reporter.hpp"
#include "link/receive/route_cache.hpp"

namespace waybill::links {

class MessageRouter {
 public:
  MessageRouter(const Settings& settings, const Monitor& monitor, Inbox& inbox, Receivers& receivers);

  [[nodiscard]] const HandlerTable& table() const noexcept { return *table_; }
  /// From 1. It grows with each new table.
  [[nodiscard]] std::uint64_t edition() const noexcept { return edition_; }
  [[nodiscard]] bool may_deliver() const noexcept { return monitor_->is_open(); }
  [[nodiscard]] bool has_receivers() const noexcept { return !waiting_.empty(); }

  // Between two messages.

  /// Gives the old table, to be let go where no lock is held.
  std::shared_ptr<const HandlerTable> set_table(const std::shared_ptr<const HandlerTable>& table);
  void set_receivers(const ReceiverList& waiting);

  /// If nothing takes the message, the outcome is `unhandled`.
  Verdict deliver(const Message& message);
  /// For a message that has been read for its handler.
  static Verdict deliver(const Message& message, DecodedMessage& decoded);

  /// Null unless `on_latest` takes the message. The route lasts until the next call.
  const Route* route_if_latest(std::string_view text);
  /// Whether a waiting receiver would be the first to try the message.
  bool is_awaited(std::string_view text);

  /// For `receive` in a handler, with its own routes. Nothing if the message is not for that receiver.
  std::optional<Verdict> deliver_out_of_turn(const Message& message, RouteCache& routes);

 private:
  /// A handler that has had the message read for it, or else why there is none.
  struct Choice {
    const ClassHandler* handler = nullptr;
    std::optional<Error> fault{};
    bool is_bad = false;  ///< It was for a handler, and cannot be read.
  };

  Verdict route(const Message& message);
  Verdict route_in_general(const Message& message);
  Verdict call_on_stack(const detail::TypedHandler& handler, std::string_view text, const Delivery& delivery) const;
  Choice choose(RouteCache& routes, const Route& route, std::string_view text, DecodedMessage& decoded) const;
  std::optional<Verdict> serve(Receiver& receiver, const Message& message, DecodedMessage& decoded);
  Verdict deliver_unread(const Message& message, const std::optional<Error>& fault) const;
  [[nodiscard]] Verdict refusal(const Error& error, std::string_view text) const;
  [[nodiscard]] bool is_for_service(std::string_view text) const;
  RouteCache& routes_with_receivers();

  const Settings* settings_;
  const Monitor* monitor_;
  Inbox* inbox_;
  Receivers* receivers_;
  std::shared_ptr<const HandlerTable> table_;
  std::uint64_t edition_ = 1;
  RouteCache routes_;
  ReceiverList waiting_;
  RouteCache with_receivers_;
  bool receivers_changed_ = false;
};

}  // namespace waybill::links
