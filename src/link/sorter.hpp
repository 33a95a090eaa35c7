// Gives each message to the handler, or the call of `receive`, that takes it. Only the thread that runs the handlers
// may call it, but any thread may be a `Receiver`.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <map>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "link/router.hpp"

namespace waybill::links {

class Parcel;

class Sorter {
 public:
  /// A call of `receive`. Until it has had one message, it comes before the handlers and any later call.
  class Receiver {
   public:
    Receiver(Sorter& sorter, Taker taker);
    Receiver(const Receiver&) = delete;
    Receiver& operator=(const Receiver&) = delete;
    ~Receiver() { leave(); }

    [[nodiscard]] bool is_served() const noexcept { return served_.load(); }
    /// No message comes after this. Gives whether one came before.
    bool leave();

   private:
    friend class Sorter;
    Sorter* sorter_;
    std::shared_ptr<const Taker> taker_;
    std::atomic<bool> served_{false};
  };

  explicit Sorter(const Settings& settings) noexcept : settings_(&settings) {}

  /// Reads the message and calls its handler.
  Result<void> deliver(const Router& router, const Delivery& delivery);
  /// Since the last time that this was asked.
  bool has_served_a_receiver() noexcept { return std::exchange(has_served_, false); }

  /// The message's class if `on_latest` takes it, and otherwise null.
  const Type* class_if_latest_only(const Router& router, std::string_view message);
  bool is_awaited(const Router& router, std::string_view message);

 private:
  using Lock = std::unique_lock<std::recursive_mutex>;

  const Target& remembered_target(const Router& router, std::string_view text);
  const Target& look_up_target(const Router& router, std::string_view text, std::uint64_t stamp);
  Target fresh_target(Takers takers, std::string_view text);
  std::vector<std::shared_ptr<const Taker>> takers_and_receivers(const Router& router) const;
  Receiver* receiver_of(const Taker* taker) const;
  Result<void> deliver_with_receivers(const Router& router, const Delivery& delivery);
  Result<void> deliver_to(const Target& target, Takers takers, const Router& router, const Delivery& delivery,
                          Lock& lock);
  Result<void> deliver_elsewhere(std::optional<Error> fault, Takers takers, const Router& router,
                                 const Delivery& delivery, Lock& lock);
  void hand_over(Parcel& parcel, const Taker* taker, const Delivery& delivery, Lock& lock);
  [[nodiscard]] Error with_advice(const Error& error, std::string_view text) const;

  const Settings* settings_;
  bool has_served_ = false;

  // What was worked out for these handlers and this state of the registry.
  std::uint64_t edition_ = 0;
  std::uint64_t stamp_ = 0;
  std::map<std::string, Target, std::less<>> by_name_;
  std::array<Target, opening_count> without_envelope_;
  std::string last_opening_;  ///< `{"Type":"Lidar","Body":{`
  const Target* last_target_ = nullptr;
  std::string name_storage_;

  /// Held while a message that a receiver might take is read, so that none leaves meanwhile.
  std::recursive_mutex mutex_;
  std::vector<Receiver*> receivers_;
  std::atomic<bool> has_receivers_{false};
};

}  // namespace waybill::links
