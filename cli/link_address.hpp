#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include <waybill/link/link.hpp>
#include <waybill/transport/address.hpp>

#include "arguments.hpp"
#include "documents.hpp"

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

  /// Opens the link, and says so.
  [[nodiscard]] Result<Link> open() const;
  /// How to read and write JSON, by the options of both the command and the address.
  [[nodiscard]] Result<DocumentRules> rules(const Arguments& arguments, DocumentRules::Use use) const;

  /// With its options, and so perhaps with secrets.
  [[nodiscard]] const std::string& text() const noexcept { return text_; }
  [[nodiscard]] const Address& parts() const noexcept { return parts_; }
  [[nodiscard]] bool is(std::string_view scheme) const noexcept { return parts_.scheme() == scheme; }
  [[nodiscard]] bool listens() const noexcept { return parts_.scheme().ends_with("-listen"); }
  /// The scheme without `-listen`.
  [[nodiscard]] std::string_view family() const noexcept;

 private:
  Result<void> add(std::string_view key, std::string_view value);

  std::string text_;
  Address parts_;
};

}  // namespace waybill::cli
