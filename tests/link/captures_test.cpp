// Bytes that ObjectDeliverer's C# and Dart ports sent or logged, read as their index lists them.
#include <optional>
#include <sstream>

#include <waybill/waybill.hpp>

#include "frame/deframer.hpp"
#include "support/files.hpp"
#include "support/links.hpp"
#include "support/raw_socket.hpp"

namespace waybill::test::captures {

using Strings = std::vector<std::string>;

struct Position {
  double X = 0;
  double Y = 0;
};

struct Sample {
  int Id = 0;
  std::string Name;
  bool Ok = false;
  double Value = 0;
  std::vector<int> Items;
  std::optional<Position> Pos;
};

Strings split(const std::string& text, char separator) {
  Strings parts;
  std::istringstream stream(text);
  for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
  return parts;
}

std::string from_hex(const std::string& hex) {
  std::string bytes;
  for (std::size_t at = 0; at < hex.size(); at += 2)
    bytes += static_cast<char>(std::stoi(hex.substr(at, 2), nullptr, 16));
  return bytes;
}

struct Capture {
  explicit Capture(const Strings& row)
      : file(row[0]), frame(row[3]), payload(row[4]), wire(contents_of(data_path("captures") / file)) {
    if (payload == "json") {
      for (const Sample& sample : from_json<std::vector<Sample>>(row[5]).value())
        sent.push_back(to_json(sample).value());
    } else {
      for (const std::string& text : from_json<Strings>(row[5]).value()) {
        sent.push_back(payload == "bytes" ? from_hex(text) : text);
      }
    }
    std::size_t start = 0;
    for (const std::string& length : split(row.size() > 6 ? row[6] : "", ',')) {
      packets.push_back(wire.substr(start, std::stoul(length)));
      start += packets.back().size();
    }
  }

  [[nodiscard]] bool holds_its_terminator() const { return frame == "end:00" && payload == "bytes"; }
  [[nodiscard]] bool is_cut_short() const { return frame == "fixed:128" && wire.back() != '\0'; }

  /// What handlers see, with objects written again and `error` for a message that the port damaged.
  [[nodiscard]] Strings expected() const {
    Strings messages = sent;
    if (is_cut_short()) messages.back() = "error";
    if (holds_its_terminator()) {
      messages[0].erase(0, 1);
      messages.insert(messages.begin(), "");
    }
    if (frame == "fixed:128" && payload == "bytes") {
      for (std::string& message : messages) message.resize(128);
    }
    return messages;
  }

  std::string file;
  std::string frame;
  std::string payload;
  std::string wire;
  Strings sent;
  Strings packets;
};

std::vector<Capture> captures_of(std::string_view transport) {
  std::vector<Capture> captures;
  for (const std::string& line : split(contents_of(data_path("captures/index.tsv")), '\n')) {
    if (const Strings row = split(line, '\t'); row.at(2) == transport) captures.emplace_back(row);
  }
  EXPECT_FALSE(captures.empty());
  return captures;
}

class Receiver : public Watched {
 public:
  Receiver(const std::string& address, const Capture& capture)
      : Watched(address, capture.payload == "bytes" ? bytes : no_messages), capture_(&capture) {
    if (capture.payload == "string") link.on_text([this](std::string_view text) { messages.emplace_back(text); });
    if (capture.payload == "json") {
      link.on<Sample>([this](const Sample& sample) { messages.push_back(to_json(sample).value()); });
    }
    link.on_error([this](const Error& error) {
      const bool is_explained = error.message().find("cut it short") != std::string::npos;
      messages.push_back(is_explained ? "error" : error.message());
    });
  }

  void expect(const Strings& expected) {
    EXPECT_TRUE(gets(expected.size())) << capture_->file;
    EXPECT_EQ(messages, expected) << capture_->file;
  }

 private:
  const Capture* capture_;
};

/// Each piece is read before the next is written.
void receive_over_tcp(const Capture& capture, const std::string& frame, std::size_t piece) {
  Receiver receiver("tcp-listen://:0?frame=" + frame, capture);
  const RawSocket socket = RawSocket::tcp_to(receiver.link.port());
  for (std::size_t at = 0; at < capture.wire.size(); at += piece) {
    socket.write(capture.wire.substr(at, piece));
    const auto deadline = std::chrono::steady_clock::now() + patience;
    while (receiver.link.stats().bytes_received <= at) {
      ASSERT_LT(std::chrono::steady_clock::now(), deadline) << capture.file;
      receiver.link.run_for(std::chrono::microseconds(20));
    }
  }
  receiver.expect(capture.expected());
}

Strings deframed(const std::string& frame, std::initializer_list<std::string_view> reads) {
  Deframer deframer(parse_framing(frame).value());
  Strings messages;
  for (const std::string_view read : reads) {
    deframer.feed(read);
    while (const auto message = deframer.next().value()) messages.emplace_back(*message);
  }
  return messages;
}

TEST(Captures, ComeOverTcpWholeAndByteByByte) {
  SKIP_WITHOUT_DATA();
  for (const Capture& capture : captures_of("tcp-client")) {
    if (capture.frame == "none" && capture.payload != "json") continue;
    for (const std::size_t piece : {capture.wire.size(), std::size_t{1}}) {
      receive_over_tcp(capture, capture.frame == "none" ? "json" : capture.frame, piece);
    }
    if (capture.payload == "json" && !capture.is_cut_short()) receive_over_tcp(capture, "auto", capture.wire.size());
  }
}

TEST(Captures, SurviveASplitAtAnyByte) {
  SKIP_WITHOUT_DATA();
  for (const Capture& capture : captures_of("tcp-client")) {
    if (capture.frame == "none") continue;
    const std::string_view wire = capture.wire;
    const Strings whole = deframed(capture.frame, {wire});
    ASSERT_EQ(whole.size(), capture.expected().size()) << capture.file;
    for (std::size_t cut = 0; cut <= wire.size(); ++cut) {
      ASSERT_EQ(deframed(capture.frame, {wire.substr(0, cut), wire.substr(cut)}), whole) << capture.file << " " << cut;
    }
  }
}

TEST(Captures, AreWhatWeSend) {
  SKIP_WITHOUT_DATA();
  const RawSocket listener = RawSocket::tcp_listener();
  for (const Capture& capture : captures_of("tcp-client")) {
    if (capture.payload == "json" || capture.holds_its_terminator()) continue;
    Link link = open("tcp://:" + std::to_string(listener.port()) + "?frame=" + capture.frame).value();
    for (const std::string& message : capture.sent) {
      ASSERT_TRUE(succeeds(capture.payload == "bytes" ? link.send_bytes(bytes_of(message)) : link.send_text(message)));
    }
    const RawSocket peer = listener.accept();
    EXPECT_EQ(peer.read(capture.wire.size()), capture.wire) << capture.file;
    EXPECT_TRUE(succeeds(link.flush(patience)));
    EXPECT_TRUE(succeeds(link.close(std::chrono::seconds(0))));
    EXPECT_EQ(peer.read(), "") << capture.file;
  }
}

TEST(Captures, ComeOverUdp) {
  SKIP_WITHOUT_DATA();
  for (const Capture& capture : captures_of("udp")) {
    Receiver receiver("udp-listen://:0?frame=" + capture.frame, capture);
    const RawSocket socket = RawSocket::udp_to(receiver.link.port());
    for (const std::string& packet : capture.packets) socket.write(packet);
    receiver.expect(capture.expected());
  }
}

TEST(Captures, ComeOverWebSocket) {
  SKIP_WITHOUT_DATA();
  for (const Capture& capture : captures_of("ws-client")) {
    Receiver receiver("ws-listen://:0?frame=" + capture.frame, capture);
    Link client = open(receiver.client_address()).value();
    for (const std::string& packet : capture.packets) ASSERT_TRUE(succeeds(client.send_bytes(bytes_of(packet))));
    receiver.expect(capture.expected());
  }
}

TEST(Captures, AreReplayedFromThePortsLogs) {
  SKIP_WITHOUT_DATA();
  for (const Capture& capture : captures_of("log")) {
    const std::string path = (data_path("captures") / capture.file).string();
    Receiver receiver("replay:" + path + "?speed=0&frame=" + capture.frame, capture);
    receiver.link.run();
    receiver.expect(capture.expected());
  }
}

#ifndef _WIN32
TEST(Captures, AreReadFromThePortsSharedMemory) {
  SKIP_WITHOUT_DATA();
  const Scratch scratch;
  for (const Capture& capture : captures_of("shm")) {
    put_contents(scratch / capture.file, capture.wire);
    Receiver("shm-slot:" + (scratch / capture.file).string(), capture).expect({capture.sent.back()});
  }
}
#endif

}  // namespace waybill::test::captures
