// A pool of GPU memory that never hands out a block while work on it may be pending.
#pragma once

#include <deque>
#include <optional>
#include <unordered_map>

#include "ordering.h"

namespace native::gpu {

class Pool;

// Who may have queued work on a block: one CUDA stream, by its id, or these.
inline constexpr u64 anyone = ~u64(0), legacy_user = anyone - 1, no_user = anyone - 2;

// It returns to its pool when it ends. That makes no CUDA call, so any thread may do it.
class Block {
 public:
  u64 address = 0, user = anyone;
  bool is_new = true;  // the pool has not lent it before

  Block() = default;
  Block(Pool& pool, u64 size, u64 address, u64 user, bool is_new = false)
      : address(address), user(user), is_new(is_new), pool_(&pool), size_(size) {}
  Block(Block&& other) noexcept
      : address(other.address), user(other.user), is_new(other.is_new),
        pool_(std::exchange(other.pool_, nullptr)), size_(other.size_) {}
  ~Block();

 private:
  Pool* pool_ = nullptr;
  u64 size_ = 0;
};

class Pool {
 public:
  Pool(Ordering& ordering, u64 device_bytes) : ordering_(ordering), device_bytes_(device_bytes) {}

  // A block that is safe to write on that stream.
  Block allocate(u64 bytes, CudaStream cuda_stream, const Embedder& embedder);

  // Gives the idle blocks back to the driver, and returns their size.
  u64 release(const Embedder& embedder);

  // Calls a function of the driver again, with the pool emptied, if the GPU is full.
  template <class Call> void retrying(const Embedder& embedder, Call call) {
    const auto attempt = [&] {
      const BesideCaptures beside_captures;
      const Unlocked unlocked(embedder);
      return call();
    };
    const int status = attempt();
    check(status == out_of_memory ? (release(embedder), attempt()) : status);
  }

 private:
  friend class Block;
  struct Idle { u64 address, user; };

  // The idle block of that size that was dropped last.
  std::optional<Block> take_latest(u64 size);

  // One that nobody uses. It waits for the GPU only when many are idle and all may be in use.
  std::optional<Block> take_settled(u64 size, const Embedder& embedder);

  Block take_new(u64 size, const Embedder& embedder);

  Ordering& ordering_;
  u64 device_bytes_, idle_bytes_ = 0;
  std::mutex lock_;
  std::unordered_map<u64, std::deque<Idle>> bins_;  // by size, the latest last
};

}  // namespace native::gpu
