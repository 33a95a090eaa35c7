#include <waybill/core/buffer.hpp>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <new>

namespace waybill {

Buffer::~Buffer() { std::free(data_); }

void Buffer::append(std::string_view text) {
  if (text.empty()) return;
  reserve(size_ + text.size());
  std::memcpy(data_ + size_, text.data(), text.size());
  size_ += text.size();
}

// realloc moves the pages of a large block instead of copying them, so growing does not double the peak.
void Buffer::grow(std::size_t bytes) {
  constexpr std::size_t smallest = 256;
  const std::size_t wanted = std::max({bytes, capacity_ * 2, smallest});
  void* grown = std::realloc(data_, wanted);
#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
  if (grown == nullptr) throw std::bad_alloc();
#else
  if (grown == nullptr) std::abort();
#endif
  data_ = static_cast<char*>(grown);
  capacity_ = wanted;
}

}  // namespace waybill
