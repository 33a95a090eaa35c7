// A transport and a framing of your own. The transport stands for a serial port whose output is wired to its input.
// The framing is NMEA's: `$`, the message, `*`, a checksum in hexadecimal, and a line break.
#include <algorithm>
#include <condition_variable>
#include <iostream>
#include <mutex>
#include <vector>

#include <waybill/frame/framing.hpp>
#include <waybill/waybill.hpp>

namespace {

using namespace std::chrono_literals;

class LoopedCable final : public waybill::Connection {
 public:
  waybill::Result<std::size_t> read(std::span<std::byte> into, std::chrono::milliseconds wait) override {
    std::unique_lock lock(mutex_);
    written_.wait_for(lock, wait, [this] { return !wire_.empty(); });
    const auto size = static_cast<std::ptrdiff_t>(std::min(into.size(), wire_.size()));
    std::copy_n(wire_.begin(), size, into.begin());
    wire_.erase(wire_.begin(), wire_.begin() + size);
    return static_cast<std::size_t>(size);
  }

  // Like a real port, it takes only a few bytes at a time. The link comes back with the rest.
  waybill::Result<std::size_t> write(std::span<const std::byte> bytes, std::chrono::milliseconds /*wait*/) override {
    bytes = bytes.first(std::min<std::size_t>(bytes.size(), 8));
    const std::lock_guard lock(mutex_);
    wire_.insert(wire_.end(), bytes.begin(), bytes.end());
    written_.notify_one();
    return bytes.size();
  }

 private:
  std::mutex mutex_;
  std::condition_variable written_;
  std::vector<std::byte> wire_;
};

class Nmea final : public waybill::Framing {
 public:
  [[nodiscard]] std::string name() const override { return "nmea"; }
  [[nodiscard]] std::size_t header_size() const noexcept override { return 1; }

  waybill::Result<void> seal(waybill::Buffer& out, std::size_t start) const override {
    const std::string_view message = out.view().substr(start + 1);
    if (message.find('\n') != std::string_view::npos) return waybill::Error("an NMEA message cannot hold a line break");
    out.data()[start] = '$';
    out.append(trailer_for(message));
    return {};
  }

  waybill::Result<Cut> cut(std::string_view bytes, Search& search) const override {
    const std::size_t line_break = bytes.find('\n', search.scanned);
    search.scanned = bytes.size();
    if (line_break == std::string_view::npos) return Cut{};
    const std::string_view frame = bytes.substr(0, line_break + 1);
    const std::string_view message = frame.substr(1, frame.size() - std::min<std::size_t>(frame.size(), 6));
    if (!frame.starts_with('$') || !frame.ends_with(trailer_for(message))) return waybill::Error("a wrong checksum");
    return Cut{.size = frame.size(), .body_start = 1, .body_size = message.size()};
  }

 private:
  static std::string trailer_for(std::string_view message) {
    unsigned checksum = 0;
    for (const char byte : message) checksum ^= static_cast<unsigned char>(byte);
    constexpr std::string_view digits = "0123456789ABCDEF";
    return {'*', digits[checksum / 16], digits[checksum % 16], '\r', '\n'};
  }
};

}  // namespace

int main() {
  waybill::register_framing("nmea", [](std::string_view /*argument*/) { return std::make_shared<Nmea>(); }).value();
  const auto plug_in = [](const waybill::Address& address) {
    std::cout << "opening " << address.target() << " at " << address.option("baud").value_or("9600") << " baud\n";
    return std::make_unique<LoopedCable>();
  };
  waybill::register_transport("cable", plug_in, {.frame = "nmea", .options = {"baud"}}).value();

  const std::vector<std::string> sent{"GPGLL,4916.45,N,12311.12,W", "GPHDT,274.07,T"};
  std::vector<std::string> received;
  waybill::Link link = waybill::open("cable:port1?baud=4800").value();
  link.on_text([&](std::string_view text) {
    std::cout << "received " << received.emplace_back(text) << '\n';
    if (received.size() == sent.size()) link.stop();
  });
  for (const std::string& text : sent) link.send_text(text).value();
  link.run_for(60s);
  return received == sent ? 0 : 1;
}
