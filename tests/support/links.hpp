// Running links in tests. Waits end on the event, so their limits are long enough for a machine under heavy load.
#pragma once

#include <chrono>
#include <functional>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

#include <gtest/gtest.h>

#include <waybill/link/link.hpp>

#include "support/results.hpp"

namespace waybill::test {

inline constexpr std::chrono::seconds patience{60};

inline std::span<const std::byte> bytes_of(std::string_view text) { return std::as_bytes(std::span(text)); }

inline std::string string_of(std::span<const std::byte> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

/// Runs the links' handlers on this thread until `done` holds. With no link, it only waits.
inline testing::AssertionResult run_until(std::initializer_list<Link*> links, const std::function<bool()>& done) {
  const auto deadline = std::chrono::steady_clock::now() + patience;
  while (!done()) {
    if (std::chrono::steady_clock::now() > deadline) return testing::AssertionFailure() << "it never happened";
    if (links.size() == 0) std::this_thread::sleep_for(std::chrono::milliseconds(1));
    for (Link* link : links) link->run_for(std::chrono::milliseconds(1));
  }
  return testing::AssertionSuccess();
}

inline testing::AssertionResult eventually(const std::function<bool()>& done) { return run_until({}, done); }

/// A link, and all that its handlers have seen.
class Watched {
 public:
  enum Takes : bool { no_messages, bytes };

  explicit Watched(std::string_view address, Takes takes = bytes) : link(open(address).value()) {
    if (takes == bytes) link.on_bytes([this](auto message) { messages.push_back(string_of(message)); });
    link.on_connect([this](const Peer& peer) { connects.push_back(peer); });
    link.on_disconnect([this](const Peer& peer) { disconnects.push_back(peer); });
    link.on_error([this](const Error& error) { errors.push_back(error); });
  }
  Watched(const Watched&) = delete;
  Watched& operator=(const Watched&) = delete;
  ~Watched() { (void)link.close(std::chrono::seconds(0)); }

  testing::AssertionResult until(const std::function<bool()>& done) {
    testing::AssertionResult result = run_until({&link}, done);
    if (!result) result << "; " << messages.size() << " messages; errors: " << error_text();
    return result;
  }
  testing::AssertionResult gets(std::size_t count) {
    return until([&] { return messages.size() >= count; });
  }
  testing::AssertionResult gets_errors(std::size_t count) {
    return until([&] { return errors.size() >= count; });
  }
  [[nodiscard]] std::string error_text() const {
    std::string text;
    for (const Error& error : errors) text += error.message() + "\n";
    return text;
  }
  /// The address that a client on this machine would use, such as `tcp://127.0.0.1:PORT`.
  [[nodiscard]] std::string client_address(std::string_view options = {}) const {
    std::string address = link.address();
    return address.erase(address.find("-listen"), 7) + std::string(options);
  }

  Link link;
  std::vector<std::string> messages;
  std::vector<Peer> connects;
  std::vector<Peer> disconnects;
  std::vector<Error> errors;
};

}  // namespace waybill::test
