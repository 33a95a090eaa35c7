// `shm-slot:NAME`: ObjectDeliverer's shared memory, which holds only the latest message of whoever wrote last. It is
// one byte that counts messages from 1 to 255 and wraps to 1, a little-endian int32 length, and the framed packet.
// Nothing signals a write, so readers look at intervals.
#include <algorithm>
#include <array>
#include <utility>

#include "core/little_endian.hpp"
#include "text/text.hpp"
#include "transport/options.hpp"
#include "transport/slot/region.hpp"
#include "transport/transport.hpp"

namespace waybill::transport {
namespace {

constexpr std::size_t slot_header_size = 5;
constexpr unsigned highest_count = 255;
constexpr std::string_view no_message("\0\0\0\0\0", slot_header_size);

struct SlotTiming {
  Clock::duration interval;
  Clock::duration hold;
};

class SlotChannel final : public Channel, public std::enable_shared_from_this<SlotChannel> {
 public:
  SlotChannel(Host& host, std::unique_ptr<SlotRegion> region, SlotTiming timing)
      : host_(&host), region_(std::move(region)), timing_(timing) {}

  void start(std::string name) {
    host_->limit_packets(capacity(), "the size of the slot, which size= sets");
    line_ = host_->attach(shared_from_this(), std::move(name), Writes::on_loop);
    if (!line_) return;
    line_->open();
    host_->loop().post([self = shared_from_this()] { self->tick(); });
    // The message that is there is news. Those before it were not lost by us.
    char count = 0;
    if (region_->read(0, {&count, 1}) && count != 0) count_ = static_cast<unsigned char>(count) - 1U;
  }

  std::size_t write(Batch batch) override {
    std::size_t written = 0;
    for (; !batch.empty() && Clock::now() >= held_until_ && lock(); batch.pop(), ++written) {
      const bool arrived = take_news();
      const bool stored = store(batch.front());
      region_->unlock();
      held_until_ = Clock::now() + timing_.hold;
      if (arrived) deliver();
      if (!stored) line_->lost(1, Error(ErrorCode::io, "the shared memory could not be written"));
    }
    write_waits_ = !batch.empty();
    return written;
  }

  void resume() override { paused_ = false; }

  void finish() override {
    finishing_ = true;
    if (Clock::now() >= held_until_) end();
  }

  void abort() override { region_.reset(); }

 private:
  [[nodiscard]] std::size_t capacity() const noexcept { return region_->size() - slot_header_size; }

  void tick() {
    if (!region_) return;
    if (finishing_ && Clock::now() >= held_until_) return end();
    look();
    if (std::exchange(write_waits_, false)) line_->wrote(0);
    host_->loop().after(timing_.interval, [self = shared_from_this()] { self->tick(); });
  }

  void look() {
    char count = 0;
    if (!region_->read(0, {&count, 1}) || static_cast<unsigned char>(count) == count_ || !lock()) return;
    const bool arrived = take_news();
    region_->unlock();
    if (arrived) deliver();
  }

  bool lock() {
    const SlotRegion::Locking locking = region_ ? region_->try_lock() : SlotRegion::Locking::busy;
    if (locking == SlotRegion::Locking::abandoned) region_->write(1, no_message.substr(1));
    return locking != SlotRegion::Locking::busy;
  }

  /// With the lock held. Gives whether `packet_` now holds a message that we had not seen.
  bool take_news() {
    std::array<char, slot_header_size> header{};
    if (!region_->read(0, header)) return false;
    const unsigned count = static_cast<unsigned char>(header[0]);
    const unsigned before = std::exchange(count_, count);
    if (count == before || count == 0) return false;
    missed_ += (count + highest_count - before - 1) % highest_count;

    const std::size_t size = load_little_endian<std::uint32_t>(&header[1]);
    announced_ = size;
    packet_.resize(size > capacity() ? 0 : size);
    if (!region_->read(slot_header_size, {packet_.data(), packet_.size()})) packet_.clear();
    return true;
  }

  void deliver() {
    const bool usable = !packet_.empty() && !paused_;
    host_->dropped(std::exchange(missed_, 0) + (usable ? 0 : 1));
    if (announced_ > capacity()) {
      host_->report(Error(ErrorCode::frame, concat("the slot announces ", announced_, " bytes, but holds ", capacity(),
                                                   "; give size= the other side's Shared Memory Size")));
    }
    if (usable) paused_ = !line_->received(packet_.view());
  }

  // The length is 0 until the packet is whole, so a writer that is killed leaves no half message.
  bool store(std::string_view packet) {
    count_ = count_ % highest_count + 1;
    std::array<char, slot_header_size> header{static_cast<char>(count_)};
    store_little_endian(&header[1], static_cast<std::uint32_t>(packet.size()));
    return packet.size() <= capacity() && region_->write(1, no_message.substr(1)) &&
           region_->write(slot_header_size, packet) && region_->write(0, {header.data(), header.size()});
  }

  void end() {
    region_.reset();
    line_->ended({});
  }

  Host* host_;
  std::unique_ptr<SlotRegion> region_;
  SlotTiming timing_;
  std::shared_ptr<Line> line_;
  Buffer packet_;
  std::size_t announced_ = 0;
  std::size_t missed_ = 0;
  unsigned count_ = 0;
  Clock::time_point held_until_;
  bool paused_ = false;
  bool write_waits_ = false;
  bool finishing_ = false;
};

}  // namespace

Result<std::unique_ptr<Transport>> open_shm_slot(const Address& address, Host& host) {
  using std::chrono::milliseconds;
  host.replies_by(Replies::none);
  OptionReader options(address);
  const std::size_t size = options.size("size", 1024);
  const SlotTiming timing{std::max<Clock::duration>(options.time("interval", milliseconds(4)), milliseconds(1)),
                          options.time("hold", {})};
  if (const Result<void> valid = options.result(); !valid) return valid.error();
  if (size > std::size_t{1} << 30) return Error(ErrorCode::invalid_argument, "size= is at most 1 GiB");

  const std::string name = address.target().empty() ? "SharedMemory" : address.target();
  Result<std::unique_ptr<SlotRegion>> region = SlotRegion::open(name, size + slot_header_size);
  if (!region) return region.error();
  const std::size_t found = (*region)->size();
  if (found <= slot_header_size || (address.option("size") && found < size + slot_header_size)) {
    return Error(ErrorCode::connection, concat("the shared memory exists already with ", found,
                                               " bytes, too few for size=", size, " and its header"));
  }
  std::make_shared<SlotChannel>(host, std::move(*region), timing)->start(name);
  return std::make_unique<Transport>();
}

}  // namespace waybill::transport
