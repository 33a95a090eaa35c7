// Other programs for tests to talk to. POSIX only.
#pragma once

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

#include <array>
#include <csignal>
#include <cstdlib>
#include <optional>
#include <string>
#include <vector>

#include "support/files.hpp"
#include "support/links.hpp"

namespace waybill::test {

/// Where the program is, on PATH or in /usr/sbin, or empty.
inline std::string find_program(const std::string& name) {
  if (name.find('/') != std::string::npos) return name;
  const char* path = std::getenv("PATH");
  std::istringstream folders(std::string(path == nullptr ? "" : path) + ":/usr/sbin");
  for (std::string folder; std::getline(folders, folder, ':');) {
    const std::filesystem::path file = std::filesystem::path(folder) / name;
    if (::access(file.c_str(), X_OK) == 0) return file.string();
  }
  return "";
}

#define SKIP_WITHOUT_PROGRAM(name) \
  if (waybill::test::find_program(name).empty()) GTEST_SKIP() << (name) << " is not installed"

/// A child process, which is killed with its own children when this goes.
class Program {
 public:
  explicit Program(std::vector<std::string> words) {
    words[0] = find_program(words[0]);
    std::vector<char*> arguments;
    for (std::string& word : words) arguments.push_back(word.data());
    arguments.push_back(nullptr);
    std::array<int, 2> ends{};
    ::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data());
    const int log = ::open((scratch_ / "output").c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    id_ = ::fork();
    if (id_ == 0) {
      ::setpgid(0, 0);
#ifdef __linux__
      ::prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
      ::dup2(ends[0], 0);
      ::dup2(log, 1);
      ::dup2(log, 2);
      ::execv(arguments[0], arguments.data());
      ::_exit(127);
    }
    ::close(log);
    ::close(ends[0]);
    input_ = ends[1];
  }
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;
  ~Program() {
    kill();
    ::close(input_);
  }

  void kill() {
    if (id_ <= 0 || status_) return;
    ::kill(-id_, SIGKILL);
    ::kill(id_, SIGKILL);
    ::waitpid(id_, &status_.emplace(), 0);
  }

  void type(std::string_view text) const { ::send(input_, text.data(), text.size(), MSG_NOSIGNAL); }
  void end_input() const { ::shutdown(input_, SHUT_WR); }
  /// Standard output and error together.
  [[nodiscard]] std::string output() const { return contents_of(scratch_ / "output"); }

  bool has_ended() {
    if (int status = 0; !status_ && ::waitpid(id_, &status, WNOHANG) == id_) status_ = status;
    return status_.has_value();
  }

  /// Runs the links until it has ended, which it must do with status 0.
  testing::AssertionResult succeeds(std::initializer_list<Link*> links = {}) {
    const bool well = run_until(links, [this] { return has_ended(); }) && status_ == 0;
    return well ? testing::AssertionSuccess() : testing::AssertionFailure() << output();
  }

  testing::AssertionResult prints(std::string_view text, std::initializer_list<Link*> links = {}) {
    const auto has_printed = [&] { return output().find(text) != std::string::npos; };
    (void)run_until(links, [&] { return has_printed() || has_ended(); });
    return has_printed() ? testing::AssertionSuccess() : testing::AssertionFailure() << output();
  }

  /// Waits for a line that holds `marker`, and gives the number that the line ends with.
  std::string port_after(std::string_view marker) {
    std::string line;
    EXPECT_TRUE(eventually([&] {
      const std::string text = output();
      const std::size_t start = text.find(marker);
      const std::size_t end = text.find('\n', start);
      if (end != std::string::npos) line = text.substr(start, end - start);
      return end != std::string::npos || has_ended();
    }));
    EXPECT_NE(line, "") << output();
    return line.substr(line.find_last_not_of("0123456789") + 1);
  }

 private:
  Scratch scratch_;
  pid_t id_ = 0;
  int input_ = -1;
  std::optional<int> status_;
};

/// A headless Chromium that can reach this machine alone, which it also knows as `foreign.test`.
inline std::vector<std::string> browser_command(const std::filesystem::path& profile, const std::string& url) {
  std::vector<std::string> words = {"chromium", "--headless", "--disable-gpu", "--disable-quic", "--no-first-run"};
  words.insert(words.end(),
               {"--disable-sync", "--disable-background-networking", "--disable-component-update", "--no-proxy-server",
                "--host-resolver-rules=MAP foreign.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                "--user-data-dir=" + profile.string(), url});
  if (::geteuid() == 0) words.emplace_back("--no-sandbox");
  return words;
}

/// Makes NAME.pem and NAME.key with the `openssl` command.
class Certificates {
 public:
  Certificates() {
    make("ca", "");
    make("server", "ca", "DNS:localhost,IP:127.0.0.1");
  }

  /// With no issuer it signs itself.
  void make(const std::string& name, const std::string& issuer,
            const std::string& hosts = "DNS:nowhere.invalid") const {
    std::vector<std::string> words = {
        "openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256"};
    words.insert(words.end(),
                 {"-nodes", "-days", "2", "-subj", "/CN=" + name, "-keyout", key(name), "-out", pem(name)});
    if (!issuer.empty()) {
      words.insert(words.end(), {"-CA", pem(issuer), "-CAkey", key(issuer), "-addext", "subjectAltName=" + hosts});
    }
    EXPECT_TRUE(Program(words).succeeds());
  }

  [[nodiscard]] std::string pem(const std::string& name) const { return (scratch_ / (name + ".pem")).string(); }
  [[nodiscard]] std::string key(const std::string& name) const { return (scratch_ / (name + ".key")).string(); }
  /// Options for an address.
  [[nodiscard]] std::string identity(const std::string& name) const {
    return "cert=" + pem(name) + "&key=" + key(name);
  }
  [[nodiscard]] std::string trust() const { return "ca=" + pem("ca"); }

 private:
  Scratch scratch_;
};

/// A NATS server with JetStream, on a free port of loopback.
class NatsServer {
 public:
  explicit NatsServer(std::string_view configuration = "jetstream: true") {
    put_contents(scratch_ / "server.conf", configuration);
    start();
  }

  /// Again on the same port and with the same storage, after `kill`.
  void start() {
    program_.emplace(std::vector<std::string>{"nats-server", "-a", "127.0.0.1", "-p", port_, "-sd", scratch_.path(),
                                              "-c", scratch_ / "server.conf"});
    port_ = program_->port_after("Listening for client connections");
  }
  void kill() { program_.reset(); }

  [[nodiscard]] const std::string& port() const { return port_; }
  [[nodiscard]] std::string host() const { return "127.0.0.1:" + port_; }
  [[nodiscard]] std::string address(std::string_view rest) const {
    return "nats://" + host() + "/" + std::string(rest);
  }

 private:
  Scratch scratch_;
  std::optional<Program> program_;
  std::string port_ = "-1";
};

}  // namespace waybill::test
