#include "output/printer.hpp"

#include <algorithm>
#include <utility>

#include <waybill/codec/cbor.hpp>
#include <waybill/codec/json_text.hpp>
#include <waybill/frame/advice.hpp>

#include "input/input.hpp"
#include "output/display.hpp"
#include "output/excerpt.hpp"
#include "system.hpp"
#include "text/bytes.hpp"
#include "text/json/layout.hpp"
#include "text/json/lexical.hpp"
#include "text/text.hpp"
#include "text/time_text.hpp"

namespace waybill::cli {
namespace {

constexpr std::size_t most_warnings = 100;
constexpr std::size_t most_classes_named = 10;

std::string_view bytes_of(const Delivery& delivery) {
  return {reinterpret_cast<const char*>(delivery.bytes().data()), delivery.bytes().size()};
}

/// Always with six fraction digits, so that times sort as text.
std::string time_of(const Delivery& delivery) {
  const auto since_epoch = std::chrono::floor<std::chrono::microseconds>(delivery.time().time_since_epoch());
  const auto whole = std::chrono::floor<std::chrono::seconds>(since_epoch);
  std::string text = time_text({whole.count(), 0});
  text.pop_back();
  return concat(text, '.', std::to_string(1'000'000 + (since_epoch - whole).count()).substr(1), 'Z');
}

/// A message has no file's name for a line and column to follow.
Error in_message(const Error& error, const std::string& message) {
  const std::string at = error.line() == 0 ? "" : concat(", line ", error.line(), ", column ", error.column());
  return {error.code(), error.reason(), {.source = message + at, .path = error.path()}};
}

std::string advice_on_content(std::string_view frame, std::string_view message) {
  if (message.empty() && frame.starts_with("size") && !frame.starts_with("size4")) {
    return "The zeros of a longer size header look like this: try frame=size4.";
  }
  const std::string_view text = trimmed(without_trailing_nuls(message));
  if (text.empty() || json::opens_container(text.front())) return "";
  if (is_plain_text(text)) return "If it is plain text, try --text.";
  return concat("It starts with ", hex_preview(message, 8), " and looks binary: try --hex.");
}

}  // namespace

void Warnings::show(const Error& warning) {
  if (shown_.size() > most_warnings || !shown_.insert(warning.path() + warning.reason()).second) return;
  warn(shown_.size() > most_warnings ? "further warnings are not shown" : warning.message());
}

Printer::Printer(const Arguments& arguments, Documents& documents, Watch& watch, const LinkAddress& address)
    : arguments_(&arguments),
      documents_(&documents),
      watch_(&watch),
      recognising_(address.parts().option("frame") == "auto"),
      expects_cbor_(address.is_cbor()),
      pretty_(wants_pretty(arguments)),
      on_screen_(is_terminal(standard_output)) {}

bool Printer::take(const Delivery& delivery) {
  if (done()) return false;
  ++seen_;
  out_.clear();
  if (arguments_->hex || arguments_->text) {
    write_line(delivery, arguments_->hex ? to_hex(bytes_of(delivery)) : one_line(delivery.text()));
  } else if (!write_json(delivery)) {
    return true;
  }
  out_.append("\n");
  const bool decorated = !arguments_->hex && !arguments_->text && (on_screen_ || output_has_colour());
  const Result<void> written =
      decorated ? print(json_for_terminal(out_.view(), output_has_colour())) : print(out_.view());
  if (!written) {
    output_error_ = written.error();
    return false;
  }
  ++printed_;
  bytes_ += delivery.bytes().size();
  return true;
}

void Printer::write_line(const Delivery& delivery, std::string_view line) {
  if (arguments_->time) out_.append(time_of(delivery) + '\t');
  if (arguments_->peer) out_.append(printable(delivery.peer().address()) + '\t');
  out_.append(line);
}

bool Printer::write_json(const Delivery& delivery) {
  const bool is_cbor = expects_cbor_ ? may_be_cbor(bytes_of(delivery)) : is_cbor_file(delivery.bytes());
  const std::string_view cbor = is_cbor ? bytes_of(delivery) : std::string_view();
  const Result<std::string_view> shown = is_cbor ? documents_->as_json(cbor, as_json_) : delivery.text();
  if (!shown) {
    watch_->add_error(in_message(shown.error(), concat("peer ", delivery.peer().address(), ": message ", seen_)));
    return false;
  }
  const std::string_view json = *shown;
  const bool wrapped = arguments_->time || arguments_->peer;
  // A message of another class need not fit the schema, but what is not JSON at all is still an error.
  if (!is_wanted(json) && check_json(json)) {
    name_settings(delivery);
    ++passed_over_;
    return false;
  }
  if (wrapped) out_.append("{");
  if (arguments_->time) out_.append(concat(R"("time":")", time_of(delivery), "\","));
  if (arguments_->peer) out_.append(concat(R"("peer":)", *to_json(printable(delivery.peer().address())), ','));
  if (wrapped) out_.append(R"("message":)");

  std::vector<Error> warnings;
  const Result<void> rewritten = documents_->rewrite(json, out_, warnings, cbor);
  if (rewritten || rewritten.error().code() > ErrorCode::encoding) name_settings(delivery);
  for (const Error& warning : warnings) warnings_.show(in_message(warning, concat("message ", seen_)));
  if (!rewritten) {
    refuse(delivery, rewritten.error());
    return false;
  }
  if (wrapped) out_.append("}");
  if (pretty_) json::lay_out(out_, 0, {json::Layout::Style::pretty});
  return true;
}

bool Printer::is_wanted(std::string_view json) {
  const auto matches = [&](const std::string& name) { return documents_->is_of_class(json, name); };
  if (arguments_->classes.empty() || std::ranges::any_of(arguments_->classes, matches)) return true;
  if (printed_ != 0 || other_classes_.size() >= most_classes_named) return false;

  // Until something is printed, the filter may be the reason for the silence.
  const std::optional<std::string> name = documents_->class_name(json);
  const std::string kind =
      name ? concat("of the class ", in_quotes(*name)) : "with no envelope or tag to name their class";
  if (other_classes_.insert(kind).second) note(concat("passing over messages ", kind));
  return false;
}

void Printer::name_settings(const Delivery& delivery) {
  const std::string_view frame = delivery.frame();
  if (!recognising_ || (delivery.peer().id() == last_peer_ && frame == last_frame_)) return;
  last_peer_ = delivery.peer().id();
  last_frame_ = frame;
  if (frame.empty() || frame == "auto") return;
  const std::string_view box = has_envelope(delivery.text()) ? "Dynamic Object" : "Object";
  if (settings_named_.size() >= most_warnings || !settings_named_.insert(concat(frame, box)).second) return;
  note(concat("peer ", delivery.peer().address(), " uses frame=", frame, ". In ObjectDeliverer that is:"));
  note(concat("  Packet Rule:  ", plugin_packet_rule(frame)));
  note(concat("  Delivery Box: ", box, " Delivery Box Using Json (envelope=", box == "Object" ? "never)" : "always)"));
}

void Printer::refuse(const Delivery& delivery, const Error& error) {
  const std::string source = concat("peer ", delivery.peer().address(), ": message ", seen_);
  std::string advice;
  if (error.code() == ErrorCode::syntax || error.code() == ErrorCode::encoding) {
    advice = advice_on_message(delivery.frame(), bytes_of(delivery));
    // Where the rule is wrong, what the reader made of the bytes would only distract.
    if (!advice.empty()) return watch_->add_error({error.code(), concat(source, " is not JSON. ", advice)});
    advice = advice_on_content(delivery.frame(), bytes_of(delivery));
  }
  const std::string reason = error.reason().starts_with("a second document")
                                 ? "a second value starts here; to take each as a message, use frame=json"
                                 : error.reason();
  const Error advised(error.code(), concat(reason, advice.empty() ? "" : ". ", advice), error.place());
  watch_->add_error(in_message(advised, source), excerpt_of(delivery.text(), error.place()));
}

}  // namespace waybill::cli
