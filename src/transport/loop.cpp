// Links of one process that share a name. Each is a peer of every other, and a write goes straight to its inbox.
#include <array>
#include <atomic>
#include <condition_variable>
#include <map>
#include <mutex>

#include "text/text.hpp"
#include "transport/transport.hpp"

namespace waybill::transport {
namespace {

/// A link, as other links may reach it: only while it exists.
class Member {
 public:
  Member(Host& host, std::string name) : host_(&host), name_(std::move(name)) {}

  /// No lock is held during the call, since it may visit the visitor's own link in turn.
  template <class Function>
  void visit(Function function) {
    const auto end_visit = [this](Host* /*host*/) {
      const std::lock_guard lock(mutex_);
      if (--visitors_ == 0 && host_ == nullptr) deserted_.notify_all();
    };
    const std::unique_ptr<Host, decltype(end_visit)> host(begin_visit(), end_visit);
    if (host) function(*host);
  }
  void leave() {
    std::unique_lock lock(mutex_);
    host_ = nullptr;
    deserted_.wait(lock, [this] { return visitors_ == 0; });
  }
  [[nodiscard]] const std::string& name() const noexcept { return name_; }

 private:
  Host* begin_visit() {
    const std::lock_guard lock(mutex_);
    if (host_ != nullptr) ++visitors_;
    return host_;
  }

  std::mutex mutex_;
  std::condition_variable deserted_;
  std::size_t visitors_ = 0;
  Host* host_;
  std::string name_;
};

struct Side {
  std::shared_ptr<Member> member;
  std::shared_ptr<Line> line;
  std::atomic<bool> full{true};  ///< Also until both sides are open.
};

class LoopChannel final : public Channel {
 public:
  LoopChannel(std::shared_ptr<std::array<Side, 2>> sides, std::size_t index)
      : sides_(std::move(sides)), near_(&sides_->at(index)), far_(&sides_->at(1 - index)) {}

  std::size_t write(Batch batch) override {
    if (far_->full) return 0;
    const std::size_t count = batch.count();
    far_->member->visit([&](Host& /*host*/) {
      // Marked full beforehand, because the resume may come before `received` returns.
      for (; !batch.empty() && !far_->full.exchange(true); batch.pop()) {
        if (far_->line->received(batch.front())) far_->full = false;
      }
    });
    return count - batch.count();
  }

  void resume() override {
    near_->full = false;
    far_->member->visit([this](Host& /*host*/) { far_->line->wrote(0); });
  }

  void finish() override {
    near_->line->ended({});
    abort();
  }

  void abort() override {
    far_->member->visit([this](Host& /*host*/) {
      if (far_->line) far_->line->ended({});
    });
  }

 private:
  std::shared_ptr<std::array<Side, 2>> sides_;
  Side* near_;
  Side* far_;
};

void join(const std::shared_ptr<Member>& first, Host& first_host, const std::shared_ptr<Member>& second,
          Host& second_host) {
  const auto sides = std::make_shared<std::array<Side, 2>>();
  auto& [a, b] = *sides;
  a.member = first;
  b.member = second;
  const auto from_a = std::make_shared<LoopChannel>(sides, 0);
  const auto from_b = std::make_shared<LoopChannel>(sides, 1);
  // The second link is still opening, so it cannot be closing or writing.
  b.line = second_host.attach(from_b, first->name(), Writes::immediate);
  if (!b.line) return;
  a.line = first_host.attach(from_a, second->name(), Writes::immediate);
  if (!a.line) return b.line->ended({});
  b.line->open();
  b.full = false;
  a.line->open();
  a.full = false;
  // It may have tried to answer what the first link sent at once.
  b.line->wrote(0);
}

struct Directory {
  std::mutex mutex;
  std::multimap<std::string, std::shared_ptr<Member>> members;
  std::uint64_t joined = 0;
};

class LoopTransport final : public Transport {
 public:
  LoopTransport(const std::string& name, Host& host) {
    // Shared, because a link with static storage may outlive this variable.
    static const auto directory = std::make_shared<Directory>();
    directory_ = directory;
    const std::lock_guard lock(directory->mutex);
    const auto self = std::make_shared<Member>(host, concat(name, "#", ++directory->joined));
    const auto [begin, end] = directory->members.equal_range(name);
    for (auto other = begin; other != end; ++other) {
      other->second->visit([&](Host& other_host) { join(other->second, other_host, self, host); });
    }
    entry_ = directory->members.emplace(name, self);
  }

  ~LoopTransport() override {
    entry_->second->leave();
    const std::lock_guard lock(directory_->mutex);
    directory_->members.erase(entry_);
  }

 private:
  std::shared_ptr<Directory> directory_;
  decltype(Directory::members)::iterator entry_;
};

}  // namespace

Result<std::unique_ptr<Transport>> open_loop(const Address& address, Host& host) {
  if (address.target().empty()) return Error(ErrorCode::invalid_argument, "the address needs a name, as in loop:test");
  return std::make_unique<LoopTransport>(address.target(), host);
}

}  // namespace waybill::transport
