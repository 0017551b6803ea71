// Host memory for what a loop makes and drops at every step, such as the states of children. The
// C library would give it back each time, and fresh pages take longer to get than to fill.
#pragma once

#include <sys/mman.h>

#include "host_queue.h"

#if !defined(MADV_FREE)
#define MADV_FREE 8  // Linux 4.5's, which the wheel's old headers lack
#endif

namespace native::cpu {

// The last one to be dropped is kept, and the system may take its pages. The GIL guards that.
class ReusedMemory {
 public:
  static constexpr u64 least_bytes = 128 << 10;

  explicit ReusedMemory(u64 bytes) : bytes_(bytes) {
    const bool fits = idle_ && bytes <= idle_bytes_ && bytes > idle_bytes_ / 2;
    if (fits) memory_ = std::move(idle_), bytes_ = idle_bytes_;
    idle_.reset();
    if (!fits) memory_ = allocate(bytes_ += bytes / 16);  // so that a batch may grow a little
  }
  ReusedMemory(const ReusedMemory&) = delete;
  ~ReusedMemory() {
    constexpr u64 huge_page = 2 << 20;
    if (bytes_ >= huge_page) madvise(memory_.get(), bytes_ / huge_page * huge_page, MADV_FREE);
    idle_ = std::move(memory_), idle_bytes_ = bytes_;
  }

  void* data() const { return memory_.get(); }

 private:
  static inline HostMemory idle_;
  static inline u64 idle_bytes_;
  HostMemory memory_;
  u64 bytes_;
};

}  // namespace native::cpu
