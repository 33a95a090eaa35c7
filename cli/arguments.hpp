#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace waybill::cli {

enum class Exit : std::uint8_t { done = 0, failed = 1, usage = 2 };

/// One `--option KEY=VALUE`.
struct LinkOption {
  std::size_t operands_before = 0;
  std::string text;
};

/// What was typed after a command's name. grammar.cpp says which options each command has.
struct Arguments {
  std::vector<std::string> operands;
  std::vector<LinkOption> link_options;
  std::vector<std::string> classes;
  std::vector<std::string> subscriptions;

  std::string color;
  std::string dialect;
  std::string direction;
  std::string envelope;
  std::string frame;
  std::string from;
  std::string module_name;
  std::string name_space;
  std::string naming;
  std::string output;
  std::string schema;
  std::string to;
  std::string type;
  std::string tag;

  std::optional<std::uint64_t> count;
  std::optional<std::uint64_t> max_depth;
  std::optional<std::uint64_t> max_file;
  std::optional<std::uint64_t> max_message;
  std::optional<std::uint64_t> port;
  std::optional<std::uint64_t> repeat;
  std::optional<double> rate;
  std::optional<double> timeout;
  std::optional<double> wait;

  bool compact = false;
  bool crlf = false;
  bool each = false;
  bool help = false;
  bool hex = false;
  bool json = false;
  bool keep_going = false;
  bool lines = false;
  bool loop = false;
  bool peer = false;
  bool pretty = false;
  bool quiet = false;
  bool replies = false;
  bool strict = false;
  bool text = false;
  bool time = false;
};

}  // namespace waybill::cli
