#include "transport/segments/session.hpp"

#include <algorithm>

#include <boost/asio/generic/stream_protocol.hpp>

#include "transport/segments/sizes.hpp"
#include "transport/stream_session.hpp"

namespace waybill::transport {
namespace {

using PlainSocket = boost::asio::generic::stream_protocol::socket;
using namespace std::chrono_literals;

/// Set while a frame that is too large has yet to be reported. The peers of a link share it.
using Unreported = std::shared_ptr<std::atomic<bool>>;

class SegmentSession final : public StreamSession<PlainSocket> {
 public:
  SegmentSession(Host& host, PlainSocket socket, Unreported unreported)
      : StreamSession(host, std::move(socket)), retry_(stream().get_executor()), unreported_(std::move(unreported)) {}

 private:
  // The system joins and splits writes as it likes, unless each is a record that fits one segment and the window.
  std::size_t write_some(Batch batch, Fault& fault) override {
    const SegmentSizes sizes = segment_sizes(static_cast<NativeSocket>(stream().native_handle()));
    std::size_t written = 0;
    while (!batch.empty()) {
      const char* start = batch.front().data();
      const std::size_t room = std::min(sizes.segment, sizes.window - std::min(sizes.window, written));
      std::size_t length = 0;
      for (; !batch.empty() && length + batch.front().size() <= room; batch.pop()) length += batch.front().size();
      if (length == 0 && !batch.empty()) {
        length = batch.front().size();
        // Not to have room in the window is no fault, and `wait_for_room` knows it by that.
        if (length <= sizes.segment) break;
        report_large(length, sizes.segment);
        batch.pop();
      }
      const std::size_t sent = stream().send(boost::asio::buffer(start, length), end_of_record(), fault);
      written += sent;
      if (sent < length) break;
    }
    if (written != 0) pause_ = 1ms;
    return written;
  }

  // No event tells that the peer's window has grown.
  void wait_for_room(const Fault& fault) override {
    if (fault) return StreamSession::wait_for_room(fault);
    retry_.expires_after(pause_.exchange(std::min(2 * pause_.load(), 16ms)));
    retry_.async_wait([self = std::static_pointer_cast<SegmentSession>(self())](Fault /*never cancelled*/) {
      self->StreamSession::wait_for_room({});
    });
  }

  void report_large(std::size_t frame, std::size_t segment) {
    if (!unreported_->exchange(false)) return;
    host().loop().post([host = &host(), frame, segment] {
      host->report(
          {ErrorCode::frame,
           concat("a frame of ", frame, " bytes does not fit one TCP segment of ", segment,
                  ", and under this packet rule Unreal's plugin loses a frame that arrives in pieces, and those "
                  "after it; use its Terminate rule with the bytes 254 and 255, and frame=end:FEFF here")});
    });
  }

  boost::asio::steady_timer retry_;
  std::atomic<std::chrono::milliseconds> pause_{1ms};
  Unreported unreported_;
};

}  // namespace

TakeSocket as_unreal_peer(const Address& address, Host& host) {
  const std::string_view frame = address.option("frame").value_or("size4");
  const auto unreported =
      std::make_shared<std::atomic<bool>>(frame.starts_with("size") || frame.starts_with("fixed") || frame == "auto");
  return [&host, unreported](TcpSocket socket, std::string peer) {
    std::make_shared<SegmentSession>(host, std::move(socket), unreported)->start(std::move(peer));
  };
}

}  // namespace waybill::transport
