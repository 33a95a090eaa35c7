#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include <waybill/link/link.hpp>
#include <waybill/transport/address.hpp>

#include "arguments.hpp"
#include "input/documents.hpp"

namespace waybill::cli {

/// An address as it was typed, with its `--option`s and the command's own defaults.
class LinkAddress {
 public:
  /// The operand at `index`, with the options that belong to it. Errors suggest the address that was probably meant.
  static Result<LinkAddress> from(const Arguments& arguments, std::size_t index = 0, std::size_t addresses = 1);

  /// Sets an option, unless the user has.
  void prefer(std::string_view key, std::string_view value);
  /// `frame=auto`, on the transports where other programs choose their own rule.
  void prefer_recognition();
  /// Where a full queue only makes the sender wait, a small one keeps the program's memory small at no cost.
  void prefer_small_queue();
  /// For a command that has no use for incoming messages. On NATS it would take its share of a group's.
  void only_send();

  /// Finds a misspelt option, or a bad value for one that every link has, without opening anything.
  [[nodiscard]] Result<void> check_options() const { return check_address(text_); }
  /// Opens the link, and says so.
  [[nodiscard]] Result<Link> open() const;
  /// How to read and write JSON, by the options of both the command and the address.
  [[nodiscard]] Result<DocumentRules> rules(const Arguments& arguments, DocumentRules::Use use) const;

  /// With its options other than `record=`, and so perhaps with secrets.
  [[nodiscard]] std::string text_without_recording() const;
  [[nodiscard]] const Address& parts() const noexcept { return parts_; }
  /// Empty if it is absent.
  [[nodiscard]] std::string_view option(std::string_view name) const noexcept {
    return parts_.option(name).value_or("");
  }
  [[nodiscard]] bool is(std::string_view scheme) const noexcept { return parts_.scheme() == scheme; }
  [[nodiscard]] bool is_cbor() const noexcept { return option("format") == "cbor"; }
  [[nodiscard]] bool listens() const noexcept { return parts_.scheme().ends_with("-listen"); }
  /// Whether a message that this link takes is one that the others of its NATS group do not get.
  [[nodiscard]] bool joins_group() const { return is("nats") && parts_.option("queue"); }
  /// Whether that group gets back a message that this link has not acknowledged.
  [[nodiscard]] bool joins_durable_group() const { return joins_group() && parts_.option("stream"); }
  /// The scheme without `-listen`.
  [[nodiscard]] std::string_view family() const noexcept;

 private:
  Result<void> add(std::string_view key, std::string_view value);

  std::string text_;
  Address parts_;
};

}  // namespace waybill::cli
