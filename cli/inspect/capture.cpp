#include "inspect/capture.hpp"

#include <algorithm>
#include <utility>

#include <waybill/frame/advice.hpp>

#include "inspect/json_text.hpp"
#include "text/bytes.hpp"
#include "text/text.hpp"
#include "text/utf8.hpp"

namespace waybill::inspect {
namespace {

constexpr std::size_t longest_class_name = 200;

std::size_t weight_of(const Entry& entry) {
  return entry.bytes.size() + entry.peer.size() + entry.name.size() + entry.problem.size();
}

bool starts_like_json(std::string_view text) {
  const std::string_view bare = trimmed(text);
  return bare.starts_with('{') || bare.starts_with('[');
}

}  // namespace

Capture::Capture(const Address& address)
    : default_class_(address.option("type").value_or("")), frame_(address.option("frame").value_or("")) {}

void Capture::add_received(const Delivery& delivery) {
  const auto bytes = delivery.bytes();
  add_message({.time = delivery.time(),
               .kind = EntryKind::received,
               .peer = std::string(delivery.peer().address()),
               .bytes = {reinterpret_cast<const char*>(bytes.data()), bytes.size()}});
}

void Capture::add_sent(std::string_view peer, std::string_view bytes) {
  add_message({.time = std::chrono::system_clock::now(),
               .kind = EntryKind::sent,
               .peer = std::string(peer),
               .bytes = std::string(bytes)});
}

void Capture::add_event(EntryKind kind, std::string_view peer, std::string_view reason) {
  add({.time = std::chrono::system_clock::now(), .kind = kind, .peer = std::string(peer), .bytes = printable(reason)});
}

void Capture::add_message(Entry entry) {
  classify(entry);
  add(std::move(entry));
}

void Capture::classify(Entry& message) const {
  const std::string_view text = without_trailing_nuls(message.bytes);
  const Result<std::string> name = class_named_in(text);
  if (name && is_utf8(text) && text.find('\0') == std::string_view::npos) {
    message.format = Format::json;
    message.name = shortened(name->empty() ? default_class_ : *name, longest_class_name);
    return;
  }
  const bool is_text = is_plain_text(text) && (!text.empty() || message.bytes.empty());
  message.format = is_text ? Format::text : Format::bytes;
  if (name) return;
  const std::string advice = advice_on_message(frame_, message.bytes);
  if (!advice.empty()) {
    message.problem = advice;
  } else if (is_text && starts_like_json(text)) {
    message.problem = name.error().message();
  }
}

void Capture::add(Entry entry) {
  const auto held = std::make_shared<Entry>(std::move(entry));
  const std::lock_guard lock(mutex_);
  held->id = ++last_id_;
  entries_.push_back(held);
  bytes_ += weight_of(*held);
  if (held->kind == EntryKind::error || !held->problem.empty()) ++counts_.errors;
  if (held->kind == EntryKind::received) {
    ++counts_.messages;
    if (held->format != Format::json) ++counts_.not_json;
  }
  while (entries_.size() > most_entries || (bytes_ > most_bytes && entries_.size() > 1)) forget_oldest();
}

void Capture::forget_oldest() {
  const Entry& oldest = *entries_.front();
  bytes_ -= weight_of(oldest);
  if (oldest.kind == EntryKind::received) {
    --counts_.messages;
    ++counts_.forgotten;
    if (oldest.format != Format::json) --counts_.not_json;
  }
  entries_.pop_front();
}

Entries Capture::after(std::uint64_t id, std::size_t most) const {
  const std::lock_guard lock(mutex_);
  const auto count = std::min<std::uint64_t>({last_id_ - std::min(id, last_id_), entries_.size(), most});
  return {entries_.end() - static_cast<std::ptrdiff_t>(count), entries_.end()};
}

CaptureCounts Capture::counts() const {
  const std::lock_guard lock(mutex_);
  return counts_;
}

}  // namespace waybill::inspect
