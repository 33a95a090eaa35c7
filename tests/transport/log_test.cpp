// ObjectDeliverer's log file and one-slot shared memory.
#ifndef _WIN32
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#endif

#include <waybill/recording/recording.hpp>

#include "support/files.hpp"
#include "support/links.hpp"

namespace waybill::test {
namespace {

using namespace std::chrono_literals;
using namespace std::string_literals;
using Strings = std::vector<std::string>;

class Recording : public testing::Test {
 protected:
  void write_log(std::initializer_list<std::pair<int, std::string_view>> records) const {
    RecordingWriter log = RecordingWriter::create(path_, {.overwrite = true}).value();
    for (const auto& [time, message] : records) log.add(RecordedTime(time * 1ms), message).value();
  }

  [[nodiscard]] Strings replayed() const {
    Watched replay("replay:" + path_ + "?speed=0");
    replay.link.run();
    EXPECT_EQ(replay.error_text(), "");
    return replay.messages;
  }

  Scratch scratch_;
  std::string path_ = (scratch_ / "run.log").string();
};

TEST_F(Recording, GivesBackEverythingInOrderThroughASmallQueue) {
  Strings sent = {"", std::string(3 << 20, '\xff'), "\0"s};
  while (sent.size() < 20'000) sent.push_back(std::to_string(sent.size()));
  Link recorder = open("record:" + path_).value();
  for (const std::string& message : sent) ASSERT_TRUE(succeeds(recorder.send_bytes(bytes_of(message))));
  ASSERT_TRUE(succeeds(recorder.close(patience)));

  Watched replay("replay:" + path_ + "?speed=0&max_queue=4KiB");
  replay.link.run();
  EXPECT_TRUE(replay.messages == sent);
  EXPECT_EQ(replay.link.status().state, LinkState::ended);
  EXPECT_EQ(replay.link.status().progress, 1.0);
}

TEST_F(Recording, HoldsWhatALiveLinkReceivedBeforeItsHandlerRan) {
  Watched server("tcp-listen://127.0.0.1:0?frame=lf&record=" + path_);
  Watched client(server.client_address("?frame=lf"));
  for (const char* text : {"one", "two"}) ASSERT_TRUE(succeeds(client.link.send_text(text)));
  ASSERT_TRUE(server.gets(2));
  EXPECT_EQ(replayed(), (Strings{"one", "two"}));
}

struct Throttle {
  int Level = 0;
};

TEST_F(Recording, InMcapKeepsBothDirectionsWithTheirClassesAndDates) {
  path_ = (scratch_ / "run.mcap").string();
  const auto before = std::chrono::system_clock::now() - 1s;
  Watched robot("loop:both?envelope=never&nul=1&type=Throttle&record=" + path_);
  Watched other("loop:both");
  ASSERT_TRUE(succeeds(robot.link.send(Throttle{1})));
  ASSERT_TRUE(succeeds(other.link.send_text(R"({"Type":"Pose","Body":{}})")));
  ASSERT_TRUE(robot.gets(1));
  ASSERT_TRUE(succeeds(robot.link.close(patience)));

  RecordingReader reader = RecordingReader::open(path_).value();
  Strings found;
  while (const std::optional<RecordedMessage> message = reader.next().value()) {
    found.push_back(message->channel->topic + ' ' + std::string(message->bytes));
    EXPECT_TRUE(message->time > before && message->time < before + patience);
  }
  EXPECT_EQ(found, (Strings{"sent/Throttle {\"Level\":1}\0"s, R"(Pose {"Type":"Pose","Body":{}})"}));
  EXPECT_EQ(replayed(), robot.messages);
}

TEST_F(Recording, ThatIsSlowerThanItsLinkLosesNothing) {
  Strings sent;
  RecordingWriter writer = RecordingWriter::create(path_).value();
  while (sent.size() < 5000) writer.add({}, sent.emplace_back(std::to_string(sent.size()))).value();
  writer.close().value();
  const std::string copy = (scratch_ / "copy.mcap").string();
  Watched replay("replay:" + path_ + "?max_queue=4KiB&record=" + copy);
  replay.link.run();
  ASSERT_TRUE(succeeds(replay.link.close(patience)));
  path_ = copy;
  EXPECT_TRUE(replayed() == sent);
}

TEST_F(Recording, NeverOverwritesUnlessTold) {
  put_contents(path_, "precious");
  EXPECT_TRUE(fails(open("record:" + path_), ErrorCode::io, {"exists", "overwrite=1"}));
  EXPECT_TRUE(fails(open("loop:recorded?record=" + path_), ErrorCode::io, {"exists", "overwrite=1"}));
  EXPECT_EQ(contents_of(path_), "precious");
  ASSERT_TRUE(succeeds(open("record:" + path_ + "?overwrite=1").value().send_text("new")));
  EXPECT_EQ(replayed(), Strings{"new"});
}

TEST_F(Recording, CutAtAnyByteReplaysUpToTheCutAndSaysSo) {
  write_log({{1, "first"}, {2, "other"}});
  const std::string whole = contents_of(path_);
  const std::size_t record = whole.size() / 2;
  for (std::size_t size = 0; size <= whole.size(); ++size) {
    put_contents(path_, whole.substr(0, size));
    Watched replay("replay:" + path_ + "?speed=0");
    replay.link.run();
    EXPECT_EQ(replay.messages.size(), size / record);
    ASSERT_EQ(replay.errors.size(), size % record == 0 ? 0U : 1U);
    EXPECT_TRUE(replay.errors.empty() || says(replay.errors[0], ErrorCode::io, {"cut short", "run.log"}));
  }
}

TEST_F(Recording, TellsDamageAndOtherFilesApart) {
  EXPECT_TRUE(fails(open("replay:" + path_), ErrorCode::io, {"cannot open"}));
  put_contents(path_, "{\"Type\":\"Lidar\",\"Body\":{}}\n");
  EXPECT_TRUE(fails(open("replay:" + path_), ErrorCode::io, {"not a recording"}));
  put_contents(path_, "\x1f\x8b\x08\0\0\0\0\0\0\x03\x63\x60"s);
  EXPECT_TRUE(fails(open("replay:" + path_), ErrorCode::io, {"compressed"}));
  for (const auto& [tail, words] : {std::pair{std::string(48, '\0'), "cut short"},
                                    {std::string(48, '\xff'), "damaged"},
                                    {"\0\0\0\0\0\0\xF8\x3F\0\0\0\x70"s, "max_message"}}) {
    write_log({{1, "first"}});
    put_contents(path_, contents_of(path_) + tail);
    Watched replay("replay:" + path_);
    replay.link.run();
    EXPECT_EQ(replay.messages, Strings{"first"});
    EXPECT_NE(replay.error_text().find(words), std::string::npos) << replay.error_text();
  }
}

TEST_F(Recording, KeepsItsTimingAtAnySpeed) {
  write_log({{0, "a"}, {100'000, "b"}});
  const auto started = std::chrono::steady_clock::now();
  Link replay = open("replay:" + path_ + "?speed=1000").value();
  std::vector<std::chrono::system_clock::time_point> times;
  replay.on_message([&](const Delivery& delivery) { times.push_back(delivery.time()); });
  replay.run();
  EXPECT_GE(std::chrono::steady_clock::now() - started, 100ms);
  ASSERT_EQ(times.size(), 2U);
  EXPECT_EQ(times[0].time_since_epoch(), 0s);
  EXPECT_EQ(times[1].time_since_epoch(), 100s);

  Watched slow("replay:" + path_);
  ASSERT_TRUE(slow.gets(1));
  EXPECT_TRUE(succeeds(slow.link.close(patience)));
  EXPECT_EQ(slow.messages, Strings{"a"});
}

TEST_F(Recording, LoopsAndLetsAProgramAnswer) {
  write_log({{1, "a"}, {2, "b"}});
  Watched replay("replay:" + path_ + "?loop=1");
  ASSERT_TRUE(replay.gets(5));
  EXPECT_EQ(Strings(replay.messages.begin(), replay.messages.begin() + 5), (Strings{"a", "b", "a", "b", "a"}));
  EXPECT_TRUE(succeeds(replay.link.send_text_to(replay.connects.at(0), "unheard")));
  EXPECT_TRUE(succeeds(replay.link.flush(patience)));
  EXPECT_EQ(replay.link.stats().dropped, 1U);

  write_log({});
  EXPECT_EQ(open("replay:" + path_ + "?loop=1").value().run(), 1U);
}

TEST_F(Recording, OnAFullDiskIsAnError) {
  if (!std::filesystem::exists("/dev/full")) GTEST_SKIP() << "there is no /dev/full";
  Watched recorder("record:/dev/full");
  ASSERT_TRUE(succeeds(recorder.link.send_text("lost")));
  EXPECT_TRUE(fails(recorder.link.close(patience), ErrorCode::connection, {"No space left"}));

  Watched tapped("loop:full?record=/dev/full");
  ASSERT_TRUE(succeeds(open("loop:full").value().send_text("still handled")));
  ASSERT_TRUE(tapped.gets(1));
  ASSERT_TRUE(tapped.gets_errors(1));
  EXPECT_TRUE(says(tapped.errors[0], ErrorCode::io, {"/dev/full", "No space left"}));
}

TEST_F(Recording, ThatFailedFailsCloseThoughNoHandlerHeardOfIt) {
  if (!std::filesystem::exists("/dev/full")) GTEST_SKIP() << "there is no /dev/full";
  Link tapped = open("loop:full?record=/dev/full").value();
  ASSERT_TRUE(succeeds(open("loop:full").value().send_text("unrecorded")));
  EXPECT_TRUE(fails(tapped.close(), ErrorCode::io, {"loop:full", "/dev/full", "No space left"}));
}

TEST_F(Recording, NeverOverwritesWhatItsLinkReplays) {
  write_log({{0, "kept"}});
  EXPECT_TRUE(fails(open("replay:" + path_ + "?overwrite=1&record=" + path_), ErrorCode::invalid_argument, {"both"}));
  EXPECT_EQ(replayed(), Strings{"kept"});
}

#ifndef _WIN32
TEST_F(Recording, ToAPipeWhoseReaderHasGoneIsAnErrorAndNoSignal) {
  ASSERT_EQ(::mkfifo(path_.c_str(), 0600), 0);
  const int reader = ::open(path_.c_str(), O_RDONLY | O_NONBLOCK);
  Watched recorder("record:" + path_);
  ::close(reader);
  ASSERT_TRUE(succeeds(recorder.link.send_text("unread")));
  EXPECT_TRUE(fails(recorder.link.close(patience), ErrorCode::connection, {"Broken pipe"}));
}

TEST_F(Recording, ToAFullPipeHoldsUpNoCall) {
  ASSERT_EQ(::mkfifo(path_.c_str(), 0600), 0);
  const int reader = ::open(path_.c_str(), O_RDONLY | O_NONBLOCK);
  Watched server("tcp-listen://127.0.0.1:0?max_queue=256KiB&record=" + path_);
  Watched client(server.client_address());
  const auto send_many = [&] {
    for (int i = 0; i < 100; ++i) ASSERT_TRUE(succeeds(client.link.send_text(std::string(20'000, 'x'))));
  };
  send_many();
  ASSERT_TRUE(server.gets(12));
  server.link.run_for(100ms);
  server.link.poll();
  EXPECT_LT(server.link.stats().messages_received, 100U);
  EXPECT_TRUE(fails(server.link.receive<Throttle>(1ms), ErrorCode::timeout));

  // Once the pipe is read, the link goes on, and the recording has everything.
  std::size_t bytes = 0;
  std::string room(1 << 16, '\0');
  ASSERT_TRUE(server.until([&] {
    bytes += static_cast<std::size_t>(std::max<ssize_t>(::read(reader, room.data(), room.size()), 0));
    return server.messages.size() == 100 && bytes == 100 * 20'016;
  }));

  send_many();
  ASSERT_TRUE(server.gets(110));
  EXPECT_TRUE(fails(server.link.close(50ms), ErrorCode::timeout, {"run.log", "does not keep up"}));
  ::close(reader);
}
#endif

class Slot : public testing::Test {
 protected:
  Scratch scratch_;
  std::string name_ = scratch_.path().filename().string();
  std::string address_ = "shm-slot:" + name_ + "?interval=1ms";
};

TEST_F(Slot, CarriesMessagesBothWaysWhileItsCountWraps) {
  Watched left(address_);
  Watched right(address_);
  for (std::size_t round = 1; round <= 130; ++round) {
    for (auto [from, to] : {std::pair{&left, &right}, {&right, &left}}) {
      const std::string message = round == 7 ? "" : std::to_string(round);
      ASSERT_TRUE(succeeds(from->link.send_text(message)));
      ASSERT_TRUE(to->gets(round));
      ASSERT_EQ(to->messages.back(), message);
    }
  }
  EXPECT_EQ(left.messages.size() + right.messages.size(), 260U);
  EXPECT_EQ(left.link.stats().dropped + right.link.stats().dropped, 0U);
}

TEST_F(Slot, KeepsTheLatestAndCountsTheOverwritten) {
  Watched writer(address_);
  Watched reader(address_);
  for (int i = 1; i <= 200; ++i) ASSERT_TRUE(succeeds(writer.link.send_text(std::to_string(i))));
  ASSERT_TRUE(reader.until([&] { return !reader.messages.empty() && reader.messages.back() == "200"; }));
  EXPECT_EQ(reader.messages.size() + reader.link.stats().dropped, 200U);

  Watched late(address_);
  ASSERT_TRUE(late.gets(1));
  EXPECT_EQ(late.messages, Strings{"200"});
  EXPECT_EQ(late.link.stats().dropped, 0U);
}

TEST_F(Slot, RefusesWhatDoesNotFit) {
  Watched link(address_);
  EXPECT_TRUE(succeeds(link.link.send_text(std::string(1020, 'x'))));
  EXPECT_TRUE(fails(link.link.send_text(std::string(1021, 'x')), ErrorCode::limit, {"size="}));
  EXPECT_TRUE(fails(open(address_ + "&size=1MiB"), ErrorCode::connection, {"exists already"}));
}

TEST_F(Slot, HoldsEachMessageForTheTimeGiven) {
  const auto started = std::chrono::steady_clock::now();
  Watched link(address_ + "&hold=20ms");
  for (const char* text : {"a", "b", "c"}) ASSERT_TRUE(succeeds(link.link.send_text(text)));
  ASSERT_TRUE(succeeds(link.link.close(patience)));
  EXPECT_GE(std::chrono::steady_clock::now() - started, 60ms);
}

#ifdef __linux__
TEST_F(Slot, HasThePluginsLayoutIsPrivateAndGoesWithItsLastLink) {
  const std::filesystem::path file = "/dev/shm/" + name_;
  std::optional<Watched> creator(address_);
  std::optional<Watched> other(address_);
  ASSERT_TRUE(succeeds(creator->link.send_text("hi")));
  ASSERT_TRUE(succeeds(creator->link.close(patience)));
  EXPECT_EQ(contents_of(file), "\1\6\0\0\0\0\0\0\2hi"s + std::string(1018, '\0'));
  using enum std::filesystem::perms;
  EXPECT_EQ(std::filesystem::status(file).permissions() & all, owner_read | owner_write);
  other.reset();
  EXPECT_FALSE(std::filesystem::exists(file));
}

TEST_F(Slot, DistrustsItsLength) {
  put_contents(scratch_ / "region", "\1\xff\xff\xff\xff"s + std::string(16, 'x'));
  Watched link("shm-slot:" + (scratch_ / "region").string());
  ASSERT_TRUE(link.gets_errors(1));
  EXPECT_TRUE(says(link.errors[0], ErrorCode::frame, {"4294967295", "holds 16"}));
}
#endif

}  // namespace
}  // namespace waybill::test
