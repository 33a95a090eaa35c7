// Prints the messages that a link receives, for `recv` and `send --replies`.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "input/documents.hpp"
#include "output/watch.hpp"

namespace waybill::cli {

/// Shows each warning once, however many messages have the same fault.
class Warnings {
 public:
  void show(const Error& warning);

 private:
  std::set<std::string> shown_;
};

class Printer {
 public:
  /// `arguments`, `documents` and `watch` must outlive it.
  Printer(const Arguments& arguments, Documents& documents, Watch& watch, const LinkAddress& address);

  /// False if the message came too late, or the output has failed. A bad message is taken, as an error.
  bool take(const Delivery& delivery);

  [[nodiscard]] std::uint64_t printed() const noexcept { return printed_; }
  [[nodiscard]] std::uint64_t bytes() const noexcept { return bytes_; }
  /// How many were not of a class that `--class` names.
  [[nodiscard]] std::uint64_t passed_over() const noexcept { return passed_over_; }
  /// Whether `--count` messages have been printed, or no more can be.
  [[nodiscard]] bool done() const noexcept { return output_error_ || printed_ == arguments_->count; }
  [[nodiscard]] const std::optional<Error>& output_error() const noexcept { return output_error_; }

 private:
  bool write_json(const Delivery& delivery);
  void write_line(const Delivery& delivery, std::string_view line);
  bool is_wanted(std::string_view json);
  void name_settings(const Delivery& delivery);
  void refuse(const Delivery& delivery, const Error& error);

  const Arguments* arguments_;
  Documents* documents_;
  Watch* watch_;
  bool recognising_;
  bool expects_cbor_;
  bool pretty_;
  bool on_screen_;
  Buffer out_;
  Buffer as_json_;
  Warnings warnings_;
  std::set<std::string> settings_named_;
  std::set<std::string> other_classes_;
  std::string last_frame_;
  std::uint64_t last_peer_ = 0;
  std::uint64_t seen_ = 0;
  std::uint64_t printed_ = 0;
  std::uint64_t passed_over_ = 0;
  std::uint64_t bytes_ = 0;
  std::optional<Error> output_error_;
};

}  // namespace waybill::cli
