// Tells the user what a link is doing, and why nothing arrives.
#pragma once

#include <atomic>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include <waybill/link/link.hpp>

#include "link_address.hpp"
#include "output/console.hpp"

namespace waybill::cli {

/// Takes a link's events other than messages. Except where noted, it belongs to the thread that runs the handlers.
class Watch {
 public:
  /// `label` starts each line, where there are two links to tell apart.
  Watch(Link& link, LinkAddress address, std::string label = {});
  Watch(const Watch&) = delete;
  Watch& operator=(const Watch&) = delete;

  /// To be called a few times a second. It explains each lasting state once. A peer that has sent nothing is worth a
  /// word only while `expecting` messages.
  void tick(bool expecting);
  /// Explains the present state at once, unless that has been done.
  void explain(bool expecting);

  /// Counts the error, and shows it unless there is a flood of them.
  void add_error(const Error& error, std::string_view excerpt = {});
  [[nodiscard]] std::uint64_t errors() const noexcept { return errors_; }
  /// Whether a recording could not be written or read. Any thread may ask.
  [[nodiscard]] bool file_failed() const noexcept { return file_failed_; }

  /// Closes the link, within `time` or else its `linger=`. A failed `record=` is shown once, as the error event that it
  /// is, and sets `file_failed`.
  Result<void> close(std::optional<Clock::duration> time = {});

 private:
  struct PeerState {
    std::uint64_t messages = 0;
    std::uint64_t bytes = 0;
    Clock::time_point last_message = Clock::now();
  };

  void on_error(const Error& error);
  void say(const std::string& line);
  void say_once(const std::string& line);
  void explain_status(bool expecting, Clock::duration patience);
  [[nodiscard]] std::string about_absence(const LinkStatus& status) const;
  [[nodiscard]] std::string about_peer(const PeerStatus& peer, bool expecting) const;

  Link* link_;
  LinkAddress address_;
  std::string label_;
  bool has_connections_;
  Clock::time_point began_ = Clock::now();
  Clock::time_point next_look_ = began_;
  bool had_peer_ = false;
  std::map<std::uint64_t, PeerState> peers_;
  std::set<std::string> said_;
  std::uint64_t errors_ = 0;
  std::atomic<bool> file_failed_ = false;
  Throttle error_throttle_;
  Throttle note_throttle_;
};

/// The likely causes, for a client that has been neither accepted nor refused.
std::string why_no_answer(std::string_view scheme);

/// The timeout as the user gave it: `0.5 s`.
std::string seconds_text(double seconds);
/// At most a century, so that a deadline cannot overflow.
Clock::duration duration_of(double seconds);

}  // namespace waybill::cli
