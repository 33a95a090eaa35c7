// Framing and deframing whole conversations.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "frame/deframer.hpp"

namespace waybill::test {

using Messages = std::vector<std::string>;

inline SharedFraming rule(std::string_view name) { return parse_framing(name).value(); }

inline std::string frame_all(std::string_view name, const Messages& messages) {
  const SharedFraming framing = rule(name);
  Buffer out;
  for (const std::string& message : messages) append_frame(*framing, out, message).value();
  return std::string(out.view());
}

/// The receiving end of one peer. Like a socket's, its read buffer is overwritten after each read.
class Receiver {
 public:
  explicit Receiver(std::string_view name, std::size_t max_message = limits::max_message)
      : deframer(rule(name), max_message) {}

  Receiver& read(std::string_view bytes) {
    std::string buffer(bytes);
    deframer.feed(buffer);
    drain();
    buffer.assign(buffer.size(), '#');
    return *this;
  }
  Receiver& trickle(std::string_view bytes) {
    for (std::size_t i = 0; i < bytes.size(); ++i) read(bytes.substr(i, 1));
    return *this;
  }
  Receiver& packet(std::string_view bytes) {
    deframer.feed_packet(bytes);
    return drain();
  }
  Receiver& silence() {
    if (deframer.hesitating()) deframer.settle();
    return drain();
  }
  Receiver& end() {
    deframer.finish();
    return drain();
  }

  [[nodiscard]] Messages texts() const {
    Messages texts;
    for (const std::string& message : messages) texts.emplace_back(without_trailing_nuls(message));
    return texts;
  }
  [[nodiscard]] std::string answers_in() const { return deframer.framing()->name(); }
  [[nodiscard]] Result<void> outcome() const { return errors.empty() ? Result<void>() : errors.front(); }

  Deframer deframer;
  Messages messages;
  std::vector<Error> errors;

 private:
  Receiver& drain() {
    for (;;) {
      const Deframer::Next next = deframer.next();
      if (!next) errors.push_back(next.error());
      const std::optional<std::string_view> message = next.value_or(std::nullopt);
      if (!message) return *this;
      messages.emplace_back(*message);
    }
  }
};

}  // namespace waybill::test
