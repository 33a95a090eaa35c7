#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include <waybill/reflect/type.hpp>

#include "transport/transport.hpp"

namespace waybill::links {

using transport::Clock;
using transport::Purpose;

/// A message's class, as subscriptions see it.
struct Topic {
  std::string_view name{};     ///< Empty if it has none.
  const Type* type = nullptr;  ///< Null if only the name is known.
};

/// That of an object: its own class, behind any pointer or variant. `names_any` gives other types their names too.
Topic topic_of(detail::Reference object, bool names_any);

/// One message, on its way from `send` to the outboxes.
struct Outgoing {
  enum class Mode : std::uint8_t {
    queued,
    latest,    ///< It replaces an unsent one of its topic, and waits until nothing else does.
    retained,  ///< It is also the first that each later peer gets, in place of an earlier one of its topic.
  };

  std::string_view body;
  bool text = false;
  bool nul = false;  ///< A NUL follows the body.
  Mode mode = Mode::queued;
  /// No subscription holds back a request or an answer.
  Purpose purpose = Purpose::message;
  Topic topic{};
  /// In place of the topic, which is seldom needed: the object that was written.
  detail::Reference object{};
  /// For `Replies::subject`.
  std::string_view route{};
  /// If this is set, the message is withdrawn when the time comes or its connection ends, unless it has begun to leave.
  std::optional<Clock::time_point> expiry{};
};

}  // namespace waybill::links
