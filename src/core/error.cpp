#include <waybill/core/error.hpp>

#include <atomic>
#include <cstdio>
#include <cstdlib>

#include "text/text.hpp"

namespace waybill {
namespace {

std::string compose(const Place& place, const std::string& reason) {
  std::string text = place.source;
  if (place.line != 0) text += concat(text.empty() ? "" : ":", place.line);
  if (place.line != 0 && place.column != 0) text += concat(":", place.column);
  if (!text.empty()) text += ": ";
  if (!place.path.empty()) text += concat(shortened(place.path, 240), ": ");
  return printable(text + reason);
}

}  // namespace

struct Error::Details {
  ErrorCode code;
  std::string message;
  std::string reason;
  Place place;
  std::atomic<std::size_t> owners{1};
};

Error::Error(ErrorCode code, std::string reason, Place place)
    : details_(new Details{code, compose(place, reason), std::move(reason), std::move(place)}) {}

Error::Error(std::string reason) : Error(ErrorCode::refused, std::move(reason)) {}

Error::Error(const Error& other) noexcept : details_(other.details_) { ++details_->owners; }

Error& Error::operator=(const Error& other) noexcept {
  if (this == &other) return *this;
  ++other.details_->owners;
  release();
  details_ = other.details_;
  return *this;
}

Error::~Error() { release(); }

void Error::release() noexcept {
  if (--details_->owners == 0) delete details_;
}

ErrorCode Error::code() const noexcept { return details_->code; }
const std::string& Error::reason() const noexcept { return details_->reason; }
const Place& Error::place() const noexcept { return details_->place; }
const std::string& Error::message() const noexcept { return details_->message; }

Error Error::in(std::string source) const {
  Place moved = place();
  moved.source = std::move(source);
  return {code(), reason(), std::move(moved)};
}

void detail::print_and_abort(const Error& error) noexcept {
  (void)std::fprintf(stderr, "waybill: %s\n", error.message().c_str());
  std::abort();
}

}  // namespace waybill
