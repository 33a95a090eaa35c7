// `waybill inspect`: a page on loopback that shows a link live.
#include <atomic>
#include <chrono>
#include <cstdint>
#include <optional>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include <waybill/schema/tools.hpp>

#include "commands/commands.hpp"
#include "input/input.hpp"
#include "input/schemas.hpp"
#include "inspect/capture.hpp"
#include "inspect/http_server.hpp"
#include "inspect/json_text.hpp"
#include "inspect/page.hpp"
#include "inspect/reports.hpp"
#include "inspect/site.hpp"
#include "link_address.hpp"
#include "output/console.hpp"
#include "output/excerpt.hpp"
#include "recordings.hpp"
#include "system.hpp"
#include "text/bytes.hpp"
#include "text/text.hpp"

namespace waybill::cli {
namespace {

using inspect::EntryKind;

/// 128 bits from the operating system.
std::string random_token() {
  std::random_device source;
  std::string bytes(16, '\0');
  for (char& byte : bytes) byte = static_cast<char>(source());
  return to_hex(bytes);
}

/// The page makes its forms from the schema's text. Loading it here refuses what the other commands would refuse.
Exit read_schema(const std::string& file, std::string& compact) {
  Buffer text;
  if (const Result<void> read = read_schema_text(file, text, limits::max_file); !read) return fail(read.error());
  Registry registry;
  std::vector<Error> warnings;
  const Result<SchemaRoot> root =
      load_schema({text.view(), input_name(file)}, {.registry = &registry, .warnings = &warnings});
  for (const Error& warning : warnings) warn(warning.message());
  const Result<std::string> json = root ? inspect::compacted(text.view(), inspect::NonFinite::kept) : root.error();
  if (!json) return fail(json.error(), excerpt_of(text.view(), json.error().place()));
  compact = *json;
  return Exit::done;
}

class Inspector {
 public:
  Inspector(Link link, const Address& address, std::string_view schema)
      : capture_(address),
        link_(std::move(link)),
        site_(link_, capture_, inspect::setup_of(link_, address, schema), token_) {
    link_.on_message([this](const Delivery& delivery) { capture_.add_received(delivery); });
    link_.on_connect([this](const Peer& peer) { capture_.add_event(EntryKind::connected, peer.address()); });
    link_.on_disconnect([this](const Peer& peer) { capture_.add_event(EntryKind::disconnected, peer.address()); });
    link_.on_error([this](const Error& error) { take_error(error); });
  }

  inspect::Site& start(std::uint16_t port) {
    link_.start();
    announce(concat("open http://127.0.0.1:", port, "/?token=", token_));
    return site_;
  }

  Exit finish() {
    const Result<void> closed = link_.close(std::chrono::seconds(1));
    const bool is_known = !closed && closed.error().code() == ErrorCode::io && file_failed_;
    if (!closed && !is_known) report(closed.error());
    const LinkStats stats = link_.stats();
    note(concat("received ", counted(stats.messages_received, "message"), ", ", rough_size(stats.bytes_received), ", ",
                counted(capture_.counts().errors, "error"), "; sent ", counted(stats.messages_sent, "message")));
    return closed && !file_failed_ ? Exit::done : Exit::failed;
  }

 private:
  void take_error(const Error& error) {
    capture_.add_event(EntryKind::error, "", error.reason());
    // A recording that fails must be heard of even if nobody has the page open.
    if (error.code() == ErrorCode::io && !file_failed_.exchange(true)) report(error);
  }

  const std::string token_ = random_token();
  std::atomic<bool> file_failed_ = false;
  inspect::Capture capture_;
  Link link_;  // After what its handlers use, so that it closes first.
  inspect::Site site_;
};

}  // namespace

Exit run_inspect(const Arguments& arguments) {
  if (inspect::page().empty()) {
    return fail({ErrorCode::unsupported,
                 "this build has no inspector, because it was made without Node and npm or with "
                 "-DWAYBILL_INSPECTOR=OFF. Install Node 18 or later and npm, and build it again"});
  }
  Result<LinkAddress> address = LinkAddress::from(arguments);
  if (!address) return fail(address.error());
  if (const Result<void> apart = check_recordings({&*address, 1}, {&arguments.schema, 1}); !apart) {
    return fail(apart.error());
  }
  std::string schema;
  if (!arguments.schema.empty()) {
    if (const Exit read = read_schema(arguments.schema, schema); read != Exit::done) return read;
  }

  address->prefer_recognition();
  address->prefer_small_queue();
  catch_interrupts();
  // The link comes after the page's port, so that a recording is untouched if that is taken.
  std::optional<Inspector> inspector;
  const auto open_site = [&](std::uint16_t port) -> Result<inspect::Site*> {
    Result<Link> link = address->open();
    if (!link) return link.error();
    return &inspector.emplace(std::move(*link), address->parts(), schema).start(port);
  };
  // Until Ctrl-C. The end of a replay does not stop it.
  const Result<void> served =
      inspect::serve_http(static_cast<std::uint16_t>(arguments.port.value_or(0)), open_site, interrupted);
  if (inspector) return inspector->finish();
  return fail(served.error());
}

}  // namespace waybill::cli
