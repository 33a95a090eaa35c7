// The messages that `send` is to send: its inputs, checked and made ready one at a time, as often as was asked.
#pragma once

#include <cstdint>
#include <cstdio>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "input/documents.hpp"
#include "input/input.hpp"
#include "input/values.hpp"
#include "output/printer.hpp"

namespace waybill::cli {

class Feed {
 public:
  /// `arguments` and `documents` must outlive it.
  Feed(const Arguments& arguments, Documents& documents, const DocumentRules& rules, std::size_t max_message);

  /// Finds the files that are missing before anything is sent.
  Result<void> check_files();
  /// The files that it reads, with `-` for standard input.
  [[nodiscard]] const std::vector<std::string>& names() const noexcept { return names_; }
  /// Asked ten times a second while input is awaited.
  void while_waiting(std::function<Result<void>()> keep_waiting) { keep_waiting_ = std::move(keep_waiting); }

  /// Nothing at the end. The view lasts until the next call. A bad message is reported and passed over, or is the end.
  /// An error means that the input itself failed.
  Result<std::optional<std::string_view>> next();
  /// Reports that the last message could not be sent.
  void refuse(const Error& error, std::string_view excerpt = {});

  [[nodiscard]] std::uint64_t errors() const noexcept { return errors_; }
  /// Whether a bad message ended it.
  [[nodiscard]] bool stopped() const noexcept { return stopped_; }
  /// Whether someone is typing the input.
  [[nodiscard]] bool is_typed() const noexcept { return typed_; }
  /// How much has been given out, where that is known.
  [[nodiscard]] std::optional<double> fraction() const;

 private:
  struct CloseFile {
    void operator()(std::FILE* file) const noexcept { (void)std::fclose(file); }
  };

  Result<std::optional<Piece>> next_piece();
  Result<void> prepare(std::string_view text);
  Result<void> rewrite(std::string_view piece, std::vector<Error>& warnings);
  void check_envelope();
  void check_tag();
  Result<void> keep_for_repeats();
  Result<std::optional<std::string_view>> next_repeat();

  const Arguments* arguments_;
  Documents* documents_;
  DocumentRules rules_;
  std::size_t max_message_;
  std::function<Result<void>()> keep_waiting_;
  std::vector<std::string> names_;
  std::size_t names_begun_ = 0;
  std::optional<Input> input_;
  std::optional<InputValues> values_;
  Place place_;
  Buffer message_;
  Buffer as_json_;
  Warnings warnings_;
  Throttle throttle_;
  /// The first pass's messages, so that standard input can be repeated too, and nothing is parsed twice.
  std::unique_ptr<std::FILE, CloseFile> spool_;
  std::uint64_t pass_ = 1;
  std::uint64_t first_pass_messages_ = 0;
  std::uint64_t given_ = 0;
  std::optional<std::uint64_t> total_bytes_ = 0;
  std::uint64_t bytes_done_ = 0;
  std::uint64_t errors_ = 0;
  bool typed_ = false;
  bool stopped_ = false;
};

}  // namespace waybill::cli
