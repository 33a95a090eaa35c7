// What the library asks of Windows itself. The public headers come after windows.h, as they do in many programs.
#include "windows/process.hpp"

#include <atomic>
#include <iterator>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include <waybill/waybill.hpp>

#include "support/files.hpp"
#include "support/links.hpp"

namespace waybill::test {
namespace {

using namespace std::literals;
namespace fs = std::filesystem;

struct Pose {
  int x = 0;
};

class Saving : public testing::Test {
 protected:
  void TearDown() override { EXPECT_EQ(std::distance(fs::directory_iterator(folder_.path()), {}), 1); }

  Scratch folder_;
  fs::path file_ = folder_ / L"場面 🤖.json";
};

TEST_F(Saving, NeverShowsAReaderAMixture) {
  const std::string first(200'000, 'a');
  const std::string second(100'000, 'b');
  ASSERT_TRUE(succeeds(save(first, file_)));
  std::atomic<int> reads{0};
  const std::jthread reader([&](const std::stop_token& stop) {
    for (; !stop.stop_requested(); ++reads) {
      // While a file is being replaced, Windows may refuse to open it.
      const Result<std::string> text = load<std::string>(file_);
      EXPECT_TRUE(text ? *text == first || *text == second : text.error().code() == ErrorCode::io);
      std::this_thread::sleep_for(5ms);
    }
  });
  for (int i = 0; i < 20 || reads < 20; ++i) EXPECT_TRUE(succeeds(save(i % 2 == 0 ? second : first, file_)));
}

TEST_F(Saving, LeavesAFileThatAnotherProgramHoldsOpen) {
  put_contents(file_, "1");
  HANDLE held = CreateFileW(file_.c_str(), GENERIC_READ, FILE_SHARE_READ, nullptr, OPEN_EXISTING, 0, nullptr);
  EXPECT_TRUE(fails(save(2, file_), ErrorCode::io, {"場面 🤖.json", "cannot write"}));
  CloseHandle(held);
  EXPECT_EQ(contents_of(file_), "1");
  EXPECT_TRUE(succeeds(save(2, file_)));
  EXPECT_EQ(load<int>(file_).value(), 2);
}

TEST_F(Saving, LeavesAReadOnlyFile) {
  put_contents(file_, "1");
  SetFileAttributesW(file_.c_str(), FILE_ATTRIBUTE_READONLY);
  EXPECT_TRUE(fails(save(2, file_), ErrorCode::io, {"permission denied"}));
  SetFileAttributesW(file_.c_str(), FILE_ATTRIBUTE_NORMAL);
  EXPECT_EQ(contents_of(file_), "1");
}

TEST(Devices, AreWrittenInPlace) { EXPECT_TRUE(succeeds(save(Pose(), "NUL"))); }

TEST(Transports, ThatWindowsLacksSayWhatToUse) {
  EXPECT_TRUE(fails(open("unix-listen:socket"), ErrorCode::unsupported, {"use tcp"}));
  EXPECT_TRUE(fails(open("shm-listen:ring"), ErrorCode::unsupported, {"shm-slot"}));
}

class PluginsMemory : public testing::Test {
 protected:
  std::string ask(const std::string& command) {
    peer_.write(command + "\n");
    const std::string line = peer_.output_line();
    EXPECT_TRUE(line.ends_with("\r\n")) << "the peer has ended";
    return line.substr(0, line.find('\r'));
  }

  std::string address_ = "shm-slot:共有" + std::to_string(GetCurrentProcessId()) + "?interval=1ms";
  Process peer_{WAYBILL_SLOT_PEER, L"共有" + std::to_wstring(GetCurrentProcessId())};
};

TEST_F(PluginsMemory, CarriesObjectsBothWays) {
  ask(R"(put {"x":7})");
  Link link = open(address_ + "&envelope=never").value();
  EXPECT_EQ(link.receive<Pose>(patience).value().x, 7);
  ASSERT_TRUE(succeeds(link.send(Pose{8})));
  ASSERT_TRUE(succeeds(link.flush(patience)));
  EXPECT_EQ(ask("get"), "2 11 000000077b2278223a387d");
}

TEST_F(PluginsMemory, IsLeftAloneWhileThePeerHoldsTheMutex) {
  Watched ours(address_);
  ask("lock");
  ask("put theirs");
  ASSERT_TRUE(succeeds(ours.link.send_text("A")));
  ours.link.run_for(100ms);
  EXPECT_TRUE(ours.messages.empty());
  EXPECT_EQ(ask("get"), "1 11 0000000774686569727300");

  ask("unlock");
  ASSERT_TRUE(ours.gets(1));
  EXPECT_EQ(ours.messages[0], "theirs\0"s);
  ASSERT_TRUE(succeeds(ours.link.flush(patience)));
  EXPECT_EQ(ask("get"), "2 5 0000000141");
}

TEST_F(PluginsMemory, OutlivesAPeerThatDiesWithTheMutex) {
  Watched ours(address_);
  ask("lock");
  ask("put unfinished");
  peer_.kill();
  ASSERT_TRUE(ours.until([&] { return ours.link.stats().dropped == 1; }));

  Watched other(address_);
  ASSERT_TRUE(succeeds(other.link.send_text("next")));
  ASSERT_TRUE(ours.gets(1));
  EXPECT_EQ(ours.messages, std::vector{"next"s});
}

}  // namespace
}  // namespace waybill::test
