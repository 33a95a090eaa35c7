#include "link/sorter.hpp"

#include <algorithm>
#include <ranges>

#include "codec/message.hpp"
#include "core/inlining.hpp"
#include "frame/advice.hpp"
#include "link/parcel.hpp"
#include "text/text.hpp"
#include "text/utf8.hpp"

namespace waybill::links {
namespace {

using detail::HandlerSlot;

// A peer chooses the names, so what is remembered of them has limits.
constexpr std::size_t most_names = 1024;
constexpr std::size_t longest_name = 512;

constexpr std::string_view before_name = R"({"Type":")";
constexpr std::string_view after_name = R"(","Body":{)";

Opening opening_of(std::string_view text) noexcept {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  const std::string_view::iterator first = std::ranges::find_if_not(text, is_space);
  if (first == text.end()) return Opening::other;
  if (*first == '{') return Opening::object;
  return *first == '[' ? Opening::array : Opening::other;
}

bool opens_an_object(std::string_view text) noexcept { return opening_of(text) == Opening::object; }

bool is_not_json(const Error& error) noexcept {
  return error.code() == ErrorCode::syntax || error.code() == ErrorCode::encoding;
}

/// Gives whether there was a handler of text or bytes that could take it.
bool deliver_unread(const Router& router, const Delivery& delivery) {
  if (std::string_view text = delivery.text(); router.has(HandlerSlot::text) && is_utf8(text)) {
    router.call(HandlerSlot::text, &text, &delivery);
    return true;
  }
  std::span<const std::byte> bytes = delivery.bytes();
  router.call(HandlerSlot::bytes, &bytes, &delivery);
  return router.has(HandlerSlot::bytes);
}

Error unhandled(const Router& router, std::string_view text) {
  if (!router.has(HandlerSlot::text)) return {ErrorCode::unhandled, concat("no handler takes ", in_quotes(text))};
  return {ErrorCode::encoding,
          concat("byte ", find_invalid_utf8(text), " is not UTF-8, and there is no on_bytes handler")};
}

}  // namespace

Sorter::Receiver::Receiver(Sorter& sorter, Taker taker)
    : sorter_(&sorter), taker_(std::make_shared<const Taker>(std::move(taker))) {
  const Lock lock(sorter.mutex_);
  sorter.receivers_.push_back(this);
  sorter.has_receivers_ = true;
}

bool Sorter::Receiver::leave() {
  const Lock lock(sorter_->mutex_);
  std::erase(sorter_->receivers_, this);
  sorter_->has_receivers_ = !sorter_->receivers_.empty();
  return served_;
}

WAYBILL_INLINE const Target& Sorter::remembered_target(const Router& router, std::string_view text) {
  const std::uint64_t stamp = codec::registry_stamp(settings_->reading);
  const bool is_current = edition_ == router.edition() && stamp_ == stamp && last_target_ != nullptr;
  return is_current && text.starts_with(last_opening_) ? *last_target_ : look_up_target(router, text, stamp);
}

Result<void> Sorter::deliver(const Router& router, const Delivery& delivery) {
  if (has_receivers_.load(std::memory_order_acquire)) return deliver_with_receivers(router, delivery);
  Lock lock(mutex_, std::defer_lock);
  if (router.takers().empty() || router.has(HandlerSlot::message))
    return deliver_elsewhere({}, {}, router, delivery, lock);
  const std::string_view text = delivery.text();
  const Target& target = remembered_target(router, text);
  if (!target.is_lent || !text.starts_with(before_name))
    return deliver_to(target, router.takers(), router, delivery, lock);
  const Result<void> lent = lend(target.taker->handler, text, delivery, settings_->reading);
  return lent ? Result<void>() : with_advice(lent.error(), text);
}

Result<void> Sorter::deliver_with_receivers(const Router& router, const Delivery& delivery) {
  Lock lock(mutex_);
  const auto takers = takers_and_receivers(router);
  return deliver_to(fresh_target(takers, delivery.text()), takers, router, delivery, lock);
}

Result<void> Sorter::deliver_to(const Target& target, Takers takers, const Router& router, const Delivery& delivery,
                                Lock& lock) {
  const std::string_view text = delivery.text();
  if (target.taker == nullptr) return deliver_elsewhere(target.fault, takers, router, delivery, lock);
  // The target may be forgotten once the user's code has run.
  const Taker* const taker = target.taker;
  const bool named = target.named;
  Parcel parcel;
  const Result<void> read = parcel.read(text, target, settings_->reading);
  if (read) {
    hand_over(parcel, taker, delivery, lock);
    return {};
  }
  // Bytes may start with a brace by chance.
  const bool is_astray = !named && (opens_an_object(text) ? !is_utf8(text) : is_not_json(read.error()));
  if (is_astray) return deliver_elsewhere(read.error(), takers, router, delivery, lock);
  return with_advice(read.error(), text);
}

/// `fault` is the error if nothing else takes it either.
Result<void> Sorter::deliver_elsewhere(std::optional<Error> fault, Takers takers, const Router& router,
                                       const Delivery& delivery, Lock& lock) {
  if (const Taker* const taker = taker_of_values(takers)) {
    Parcel parcel;
    Result<void> read = parcel.read(delivery.text(), {taker}, settings_->reading);
    if (read) {
      hand_over(parcel, taker, delivery, lock);
      return {};
    }
    if (!is_not_json(read.error())) return read;
    fault = read.error();
  }
  if (lock) lock.unlock();
  if (router.has(HandlerSlot::message)) {
    Delivery argument = delivery;
    router.call(HandlerSlot::message, &argument);
    return {};
  }
  if (deliver_unread(router, delivery)) return {};
  return with_advice(fault ? *fault : unhandled(router, delivery.text()), delivery.text());
}

void Sorter::hand_over(Parcel& parcel, const Taker* taker, const Delivery& delivery, Lock& lock) {
  Receiver* const receiver = lock ? receiver_of(taker) : nullptr;
  if (lock && receiver == nullptr) lock.unlock();
  parcel.hand_over(delivery);
  if (receiver == nullptr) return;
  receiver->served_ = has_served_ = true;
  receiver->leave();
}

Error Sorter::with_advice(const Error& error, std::string_view text) const {
  if (!is_not_json(error) && error.code() != ErrorCode::unhandled) return error;
  const std::string advice = advice_on_message(*settings_->framing, text);
  return advice.empty() ? error : Error(error.code(), concat(error.reason(), ". ", advice), error.place());
}

const Target& Sorter::look_up_target(const Router& router, std::string_view text, std::uint64_t stamp) {
  if (edition_ != router.edition() || stamp_ != stamp) [[unlikely]] {
    by_name_.clear();
    last_target_ = nullptr;
    for (const Opening opening : {Opening::object, Opening::array, Opening::other}) {
      without_envelope_[static_cast<std::size_t>(opening)] =
          target_without_envelope(router.takers(), opening, *settings_);
    }
    edition_ = router.edition();
    stamp_ = stamp;
  }
  const std::optional<std::string_view> name = codec::class_name_in(text, name_storage_, settings_->reading);
  if (!name) return without_envelope_[static_cast<std::size_t>(opening_of(text))];
  auto known = by_name_.find(*name);
  if (known == by_name_.end()) {
    Target target = target_for(router.takers(), *name, *settings_);
    target.is_lent = can_lend(target);
    last_target_ = nullptr;
    if (by_name_.size() >= most_names) by_name_.clear();
    known = by_name_.emplace(*name, std::move(target)).first;
    if (name->size() > longest_name) edition_ = 0;
  }
  if (text.starts_with(before_name) && name->data() == text.data() + before_name.size()) {
    last_opening_ = text.substr(0, before_name.size() + name->size() + after_name.size());
    last_target_ = &known->second;
  }
  return known->second;
}

Target Sorter::fresh_target(Takers takers, std::string_view text) {
  const std::optional<std::string_view> name = codec::class_name_in(text, name_storage_, settings_->reading);
  return name ? target_for(takers, *name, *settings_) : target_without_envelope(takers, opening_of(text), *settings_);
}

std::vector<std::shared_ptr<const Taker>> Sorter::takers_and_receivers(const Router& router) const {
  std::vector<std::shared_ptr<const Taker>> takers;
  if (!router.has(HandlerSlot::message)) takers.assign(router.takers().begin(), router.takers().end());
  for (const Receiver* receiver : std::views::reverse(receivers_)) takers.push_back(receiver->taker_);
  return takers;
}

Sorter::Receiver* Sorter::receiver_of(const Taker* taker) const {
  const auto found = std::ranges::find_if(receivers_, [taker](Receiver* one) { return one->taker_.get() == taker; });
  return found != receivers_.end() ? *found : nullptr;
}

const Type* Sorter::class_if_latest_only(const Router& router, std::string_view message) {
  if (router.has(HandlerSlot::message)) return nullptr;
  const Target& target = remembered_target(router, without_trailing_nuls(message));
  return target.taker != nullptr && target.taker->latest_only && opens_an_object(message) ? target.actual : nullptr;
}

bool Sorter::is_awaited(const Router& router, std::string_view message) {
  if (!has_receivers_) return false;
  const Lock lock(mutex_);
  return receiver_of(fresh_target(takers_and_receivers(router), without_trailing_nuls(message)).taker) != nullptr;
}

}  // namespace waybill::links
