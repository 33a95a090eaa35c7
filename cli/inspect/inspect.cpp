// `waybill inspect`: a page on loopback that shows a link live.
#include <cstdint>
#include <memory>
#include <optional>
#include <random>
#include <string>
#include <utility>

#include "commands/commands.hpp"
#include "inspect/capture.hpp"
#include "inspect/forms.hpp"
#include "inspect/http_server.hpp"
#include "inspect/link_feed.hpp"
#include "inspect/page.hpp"
#include "inspect/player.hpp"
#include "inspect/site.hpp"
#include "link_address.hpp"
#include "output/console.hpp"
#include "recordings.hpp"
#include "system.hpp"
#include "text/bytes.hpp"
#include "text/text.hpp"

namespace waybill::cli {
namespace {

/// 128 bits from the operating system.
std::string random_token() {
  std::random_device source;
  std::string bytes(16, '\0');
  for (char& byte : bytes) byte = static_cast<char>(source());
  return to_hex(bytes);
}

class Inspector {
 public:
  explicit Inspector(LinkAddress address) : address_(std::move(address)) {
    address_.prefer_recognition();
    address_.prefer_small_queue();
    // A send that waited for room would leave after the page had given up on it.
    address_.prefer("overflow", "fail");
  }

  Exit load_schema(const Arguments& arguments) {
    if (arguments.schema.empty()) return Exit::done;
    const Result<DocumentRules> rules = address_.rules(arguments, DocumentRules::Use::incoming);
    return rules ? forms_.emplace(*rules, conventions_.tag).prepare() : fail(rules.error());
  }

  Result<inspect::Responder*> open(std::uint16_t port) {
    const Result<std::string> name = open_feed();
    if (!name) return name.error();
    inspect::Setup setup = inspect::setup_of(*name, address_.parts());
    if (const Result<void> described = forms_ ? forms_->describe(setup) : Result<void>(); !described) {
      return described.error();
    }
    const std::string token = random_token();
    announce(concat("open http://127.0.0.1:", port, "/?token=", token));
    return &site_.emplace(*feed_, capture_, std::move(setup), token);
  }

  Exit finish() { return feed_->finish() ? Exit::done : Exit::failed; }

 private:
  /// Gives the address without its secrets.
  Result<std::string> open_feed() {
    Result<Link> link = address_.open();
    if (!link) return link.error();
    std::string name = link->address();
    if (inspect::has_timeline(address_.parts())) {
      // The link has judged the address, but cannot pause or go back.
      *link = Link();
      Result<std::unique_ptr<inspect::Feed>> player = inspect::open_player(address_.parts(), capture_, conventions_);
      if (!player) return player.error();
      feed_ = std::move(*player);
      return name;
    }
    inspect::Checker checker;
    if (forms_) checker = [this](std::string_view json, std::string_view type) { return forms_->check(json, type); };
    feed_ = std::make_unique<inspect::LinkFeed>(std::move(*link), capture_, conventions_, std::move(checker));
    return name;
  }

  LinkAddress address_;
  const inspect::Conventions conventions_{.type = std::string(address_.option("type")),
                                          .tag = std::string(address_.option("tag")),
                                          .frame = std::string(address_.option("frame"))};
  std::optional<inspect::Forms> forms_;
  inspect::Capture capture_;
  std::unique_ptr<inspect::Feed> feed_;
  std::optional<inspect::Site> site_;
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
  Inspector inspector(std::move(*address));
  if (const Exit loaded = inspector.load_schema(arguments); loaded != Exit::done) return loaded;

  catch_interrupts();
  // The link comes after the page's port, so that a recording is untouched if that is taken.
  const auto open_site = [&](std::uint16_t port) { return inspector.open(port); };
  // Until Ctrl-C. The end of a replay does not stop it.
  const Result<void> served =
      inspect::serve_http(static_cast<std::uint16_t>(arguments.port.value_or(0)), open_site, interrupted);
  return served ? inspector.finish() : fail(served.error());
}

}  // namespace waybill::cli
