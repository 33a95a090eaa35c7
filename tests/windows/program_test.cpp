// waybill.exe from outside: its arguments, standard streams, files and sockets.
#include "windows/process.hpp"

#include <cstdint>
#include <string>

#include "support/files.hpp"
#include "support/raw_socket.hpp"

namespace waybill::test {
namespace {

using namespace std::literals;

class Program : public testing::Test {
 protected:
  Process start(const std::wstring& arguments) { return {WAYBILL_PROGRAM, arguments, folder_.path()}; }

  std::string output_of(const std::wstring& arguments, std::string_view input = {}) {
    const Process::Ending ending = start(arguments).finish(input);
    EXPECT_EQ(ending.status, 0U) << ending.errors;
    return ending.output;
  }

  Scratch folder_;
};

bool holds(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

std::uint16_t port_in(const std::string& text) { return static_cast<std::uint16_t>(std::stoi(text)); }

TEST_F(Program, RunsItsDemo) { EXPECT_PRED2(holds, output_of(L"demo"), "reloaded"); }

TEST_F(Program, TakesAnyCharacterInArgumentsAndFileNames) {
  put_contents(folder_ / L"場面 🤖.json", "{ \"é\": 1, }");
  EXPECT_EQ(output_of(L"convert \"場面 🤖.json\" -o Ωμέγα.json"), "");
  EXPECT_EQ(contents_of(folder_ / L"Ωμέγα.json"), "{\"é\":1}\n");

  output_of(L"send record:記録.log Ωμέγα.json --type Größe");
  EXPECT_TRUE(std::filesystem::exists(folder_ / L"記録.log"));
  const std::wstring log = (folder_ / L"記録.log").wstring();
  EXPECT_EQ(output_of(L"recv \"replay:" + log + L"?speed=0\""), "{\"Type\":\"Größe\",\"Body\":{\"é\":1}}\n");

  const Process::Ending missing = start(L"convert 無い.json").finish();
  EXPECT_EQ(missing.status, 1U);
  EXPECT_PRED2(holds, missing.errors, "無い.json");
}

TEST_F(Program, LeavesTheBytesOfItsStandardStreamsAlone) {
  // In UTF-16, U+011A holds the byte that ends a text stream, and U+0A0D the two of a line end.
  EXPECT_EQ(output_of(L"convert --pretty", "\xFF\xFE{\0\"\0\x1A\x01\x0D\x0A\"\0:\0\x31\0}\0"sv),
            "{\n  \"\u011A\u0A0D\": 1\n}\n");
}

TEST_F(Program, ReceivesOverTcpAndUdp) {
  for (const bool tcp : {true, false}) {
    Process program = start((tcp ? L"recv tcp"s : L"recv udp"s) + L"-listen://:0 --count 2");
    const std::uint16_t port = port_in(program.status_after("127.0.0.1:"));
    const RawSocket peer = tcp ? RawSocket::tcp_to(port) : RawSocket::udp_to(port);
    peer.write(size4("{\r\n\t\"Name\": \"é\"\r\n}\0"sv));
    EXPECT_EQ(program.output_line(), "{\"Name\":\"é\"}\n");
    peer.write(size4("[2]"));
    const Process::Ending ending = program.finish();
    EXPECT_EQ(ending.status, 0U) << ending.errors;
    EXPECT_EQ(ending.output, "[2]\n");
  }
}

TEST_F(Program, SendsEachValueAsItComesDownThePipe) {
  const RawSocket listener = RawSocket::tcp_listener();
  Process program = start(L"send tcp://:" + std::to_wstring(listener.port()));
  program.write("{\"A\": 1}\r\n");
  const RawSocket peer = listener.accept();
  EXPECT_EQ(peer.read(11), size4("{\"A\":1}"));
  EXPECT_EQ(program.finish("[2]").status, 0U);
  EXPECT_EQ(peer.read(), size4("[2]"));
}

TEST_F(Program, RepeatsItsInput) {
  output_of(L"send record:run.log --hex --repeat 2", "0d0a1a00\n");
  EXPECT_EQ(output_of(L"recv replay:run.log?speed=0 --hex"), "0d0a1a00\n0d0a1a00\n");
}

TEST_F(Program, EndsQuietlyWhenItsOutputIsClosed) {
  Process program = start(L"convert");
  program.close_output();
  const Process::Ending ending = program.finish("[1]");
  EXPECT_EQ(ending.status, 0U);
  EXPECT_EQ(ending.errors, "");
}

TEST_F(Program, RefusesAPortThatIsTaken) {
  const RawSocket listener = RawSocket::tcp_listener();
  const Process::Ending ending = start(L"recv tcp-listen://:" + std::to_wstring(listener.port())).finish();
  EXPECT_EQ(ending.status, 1U);
  EXPECT_PRED2(holds, ending.errors, "stop the program that has it");
}

TEST_F(Program, ServesTheInspector) {
  if (WAYBILL_HAS_PAGE == 0) GTEST_SKIP() << "this build has no inspector";
  const Process program = start(L"inspect tcp-listen://:0");
  const RawSocket peer = RawSocket::tcp_to(port_in(program.status_after("127.0.0.1:")));
  const std::string url = program.status_after("http://127.0.0.1:");
  const std::uint16_t port = port_in(url);
  const std::string query = url.substr(url.find('?'));
  const auto get = [&](const std::string& path) {
    const RawSocket browser = RawSocket::tcp_to(port);
    browser.write("GET " + path + " HTTP/1.1\r\nHost: 127.0.0.1:" + std::to_string(port) +
                  "\r\nConnection: close\r\n\r\n");
    return browser.read();
  };
  EXPECT_PRED2(holds, get("/" + query), "</html>");
  peer.write(size4(R"({"Type":"Lidar","Body":{}})"));
  while (!holds(get("/capture.jsonl" + query), "Lidar")) Sleep(10);
}

}  // namespace
}  // namespace waybill::test
