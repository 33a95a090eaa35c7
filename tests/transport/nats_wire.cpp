#include "nats_wire.hpp"

#include <iterator>
#include <map>
#include <optional>
#include <sstream>

#include <waybill/codec/convert.hpp>

#include "text/text.hpp"

namespace waybill::test {
namespace {

using namespace std::chrono_literals;

struct Operation {
  std::vector<std::string> words;
  std::string headers;
  std::string body;
};

class Connection {
 public:
  Connection(RawSocket socket, std::function<bool()> keep_waiting)
      : socket_(std::move(socket)), keep_waiting_(std::move(keep_waiting)) {}

  void write(std::string_view bytes) const { socket_.write(bytes); }

  std::optional<Operation> read() {
    while (input_.find("\r\n") == std::string::npos) {
      if (!read_more()) return std::nullopt;
    }
    std::istringstream line(take(input_.find("\r\n")));
    Operation operation{{std::istream_iterator<std::string>(line), {}}, "", ""};
    const std::vector<std::string>& words = operation.words;
    if (!words[0].ends_with("PUB") && !words[0].ends_with("MSG")) return operation;
    const std::size_t size = std::stoul(words.back());
    const std::size_t headers = words[0][0] == 'H' ? std::stoul(words[words.size() - 2]) : 0;
    while (input_.size() < size + 2) {
      if (!read_more()) return std::nullopt;
    }
    const std::string payload = take(size);
    operation.headers = payload.substr(0, headers);
    operation.body = payload.substr(headers);
    return operation;
  }

 private:
  bool read_more() {
    while (!socket_.is_readable(10ms)) {
      if (!keep_waiting_()) return false;
    }
    const std::string more = socket_.read_some();
    input_ += more;
    return !more.empty();
  }

  std::string take(std::size_t size) {
    std::string taken = input_.substr(0, size);
    input_.erase(0, size + 2);
    return taken;
  }

  RawSocket socket_;
  std::function<bool()> keep_waiting_;
  std::string input_;
};

std::string message_of(const ScriptedNats::Answer& answer, const std::string& subject, const std::string& id) {
  if (answer.status.empty())
    return concat("MSG ", subject, ' ', id, ' ', answer.body.size(), "\r\n", answer.body, "\r\n");
  const std::string headers = concat("NATS/1.0 ", answer.status, "\r\n\r\n");
  return concat("HMSG ", subject, ' ', id, ' ', headers.size(), ' ', headers.size() + answer.body.size(), "\r\n",
                headers, answer.body, "\r\n");
}

}  // namespace

Value ask_jetstream(const NatsServer& server, const std::string& subject, std::string_view body) {
  const auto deadline = std::chrono::steady_clock::now() + 2s;
  Connection connection(RawSocket::tcp_to(static_cast<std::uint16_t>(std::stoi(server.port()))),
                        [&] { return std::chrono::steady_clock::now() < deadline; });
  connection.write(
      concat("CONNECT {}\r\nSUB answer 1\r\nPUB $JS.API.", subject, " answer ", body.size(), "\r\n", body, "\r\n"));
  while (const std::optional<Operation> operation = connection.read()) {
    if (operation->words[0] == "MSG") return from_json<Value>(operation->body).value();
  }
  return {};
}

ScriptedNats::ScriptedNats(Script script) : script_(std::move(script)), thread_([this] { serve(); }) {}

ScriptedNats::~ScriptedNats() {
  over_ = true;
  thread_.join();
}

std::string ScriptedNats::address(std::string_view rest) const {
  return concat("nats://127.0.0.1:", listener_.port(), '/', rest);
}

std::vector<ScriptedNats::Publication> ScriptedNats::published_to(std::string_view subject) const {
  const std::scoped_lock lock(mutex_);
  std::vector<Publication> found = published_;
  std::erase_if(found, [&](const Publication& publication) { return publication.subject != subject; });
  return found;
}

void ScriptedNats::serve() try {
  while (!listener_.is_readable(10ms)) {
    if (over_) return;
  }
  Connection client(listener_.accept(), [this] { return !over_; });
  client.write(R"(INFO {"server_id":"scripted","version":"2.10.27","proto":1,"headers":true,"max_payload":1048576})"
               "\r\n");
  std::map<std::string, std::string> subscriptions;
  while (const std::optional<Operation> operation = client.read()) {
    const std::vector<std::string>& words = operation->words;
    if (words[0] == "PING") client.write("PONG\r\n");
    if (words[0] == "SUB") subscriptions[words[1]] = words.back();
    if (!words[0].ends_with("PUB")) continue;
    const Publication publication{words[1], operation->headers, operation->body};
    if (const std::scoped_lock lock(mutex_); true) published_.push_back(publication);
    const Answer answer = script_(publication);
    if (answer.body.empty()) continue;
    const std::string& to = words[2];
    const std::string wildcard = to.substr(0, to.rfind('.')) + ".*";
    client.write(message_of(answer, to, subscriptions[subscriptions.contains(to) ? to : wildcard]));
  }
} catch (const std::runtime_error&) {
  // The client left before it was answered.
}

}  // namespace waybill::test
