#pragma once

#include <atomic>

#include <waybill/link/link.hpp>

#include "inspect/feed.hpp"

namespace waybill::inspect {

/// Captures what happens on a link.
class LinkFeed final : public Feed {
 public:
  LinkFeed(Link link, Capture& capture, Conventions conventions, Checker checker);

  [[nodiscard]] Update status() const override;
  Result<Receipt> send(const Order& order) override { return sender_.send(order); }
  bool finish() override;

 private:
  void add_event(EntryKind kind, std::string_view peer, std::string_view reason = {});
  void take_message(const Delivery& delivery);
  void take_error(const Error& error);

  Capture& capture_;
  Roster roster_;
  const Sender sender_;
  std::atomic<bool> file_failed_ = false;
  Link link_;  // After what its handlers use, so that it closes first.
};

}  // namespace waybill::inspect
