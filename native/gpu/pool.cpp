#include "pool.h"

#include "core/tuning.h"

namespace native::gpu {
namespace {

constexpr u64 page = 2 << 20;  // the driver's own granularity for large blocks
constexpr u64 idle_share = 8;  // of the GPU's memory, above which idle blocks go before it grows
constexpr u64 most_unsettled = 64;

u64 block_size(u64 bytes) {
  if (!tuning.rounds_blocks_up) return std::max<u64>(bytes, 1);
  if (bytes > page) return (bytes + page - 1) / page * page;
  return bytes <= 512 ? 512 : u64(1) << (64 - __builtin_clzll(bytes - 1));
}

// Unlike a handle, an id is never used again, and differs between threads' own default streams.
u64 user_of(CudaStream cuda_stream) {
  u64 id = legacy_user;
  if (cuda_stream != legacy_stream) check(cu.StreamGetId(cuda_stream, &id));
  return id;
}

}  // namespace

Block::~Block() {
  if (!pool_) return;
  const std::lock_guard guard(pool_->lock_);
  pool_->bins_[size_].push_back({address, user});
  pool_->idle_bytes_ += size_;
}

Block Pool::allocate(u64 bytes, CudaStream cuda_stream, const Embedder& embedder) {
  if (bytes > device_bytes_) fail(Error::memory, bytes, " bytes are more than the GPU has");
  if (!tuning.allows_allocation()) fail_with(out_of_memory);
  const u64 size = block_size(bytes), user = user_of(cuda_stream);
  const auto claim = [&](Block&& block) { return block.user = user, std::move(block); };
  if (std::optional<Block> latest = take_latest(size)) {
    if (latest->user == legacy_user) ordering_.wait(cuda_stream, legacy_stream);
    if (latest->user == user || latest->user == legacy_user || latest->user == no_user ||
        ordering_.try_wait_for_all(cuda_stream, embedder)) {
      return claim(std::move(*latest));
    }
  }
  std::optional<Block> settled = take_settled(size, embedder);
  return claim(settled ? std::move(*settled) : take_new(size, embedder));
}

std::optional<Block> Pool::take_latest(u64 size) {
  const std::lock_guard guard(lock_);
  std::deque<Idle>& bin = bins_[size];
  if (bin.empty()) return {};
  const Idle idle = bin.back();
  bin.pop_back();
  idle_bytes_ -= size;
  return Block(*this, size, idle.address, idle.user);
}

std::optional<Block> Pool::take_settled(u64 size, const Embedder& embedder) {
  std::vector<Block> taken;  // they go back when it ends, which is after the lock
  {
    const std::lock_guard guard(lock_);
    std::deque<Idle>& bin = bins_[size];
    if (bin.empty()) return {};
    const bool is_full =
        bin.size() >= most_unsettled || bin.size() * size >= tuning.unsettled_bytes;
    const u64 count = bin.front().user == no_user ? 1 : is_full ? bin.size() : 0;
    if (!count) return {};
    for (taken.reserve(count); taken.size() < count; bin.pop_front(), idle_bytes_ -= size) {
      taken.emplace_back(*this, size, bin.front().address, bin.front().user);
    }
  }
  if (taken[0].user != no_user) ordering_.drain(embedder);
  for (Block& block : taken) block.user = no_user;
  return std::move(taken[0]);
}

Block Pool::take_new(u64 size, const Embedder& embedder) {
  std::unique_lock guard(lock_);
  const bool is_hoarding = idle_bytes_ > device_bytes_ / idle_share;
  guard.unlock();
  if (is_hoarding) release(embedder);
  u64 address;
  retrying(embedder, [&] { return cu.MemAlloc(&address, size); });
  return Block(*this, size, address, no_user, true);
}

u64 Pool::release(const Embedder& embedder) {
  decltype(bins_) bins;
  u64 bytes;
  {
    const std::lock_guard guard(lock_);
    bins.swap(bins_);
    bytes = std::exchange(idle_bytes_, 0);
  }
  {
    const BesideCaptures beside_captures;
    const Unlocked unlocked(embedder);
    for (const auto& [size, bin] : bins) {
      for (const Idle& idle : bin) check(cu.MemFree(idle.address));  // it waits for the GPU
    }
  }
  if (!bytes) ordering_.drain(embedder);
  ordering_.drop_finished();
  return bytes;
}

}  // namespace native::gpu
