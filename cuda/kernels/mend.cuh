// Stores true values where a kernel's loop has left none, or only those of common inputs.
#pragma once

#include "block_values.cuh"

namespace hashrand {

// Any element's true value may be stored at any time. The warp whose loop stores another one mends
// it afterwards.
template <class Engine, class S, class Out, class L> struct Mender {
  const Walk& walk;
  const S& sampler;

  __device__ __forceinline__ Place place(u64 index) const {
    return L::template element<0>(walk, index).place;
  }

  // Elements first + i * step for each i below `count`, as far as the walk has them.
  __device__ __forceinline__ void fill(u64 first, u64 step = 0, u32 count = 1) const {
    HASHRAND_NO_UNROLL
    for (u64 index = first; count; --count, index += step) {
      if (index >= walk.count) continue;
      const Place own = place(index);
      const auto value = value_at(sampler, CompactStream<Engine>{&walk.address.key}, own.position);
      *reinterpret_cast<Out*>(walk.out.data + own.out) = narrow<Out>(value);
    }
  }
};

// A bit for each round in which one of a thread's `Slots` hashes gave a rare input.
template <int Slots> struct RareRounds {
  u32 bits[Slots] = {};

  __device__ __forceinline__ void note(u32 slot, u32 round, bool is_rare) {
    // From C++, it takes two instructions.
    asm("{ .reg .pred p; setp.ne.u32 p, %2, 0; @p or.b32 %0, %0, %1; }"
        : "+r"(bits[slot])
        : "r"(1u << round), "r"(u32(is_rare)));
  }

  // Takes one off, if there is any.
  __device__ __forceinline__ bool take(u32& slot, u32& round) {
    bool is_found = false;
    HASHRAND_UNROLL
    for (u32 k = 0; k < Slots; ++k) {
      if (is_found || !bits[k]) continue;
      is_found = true, slot = k, round = __ffs(bits[k]) - 1;
      bits[k] &= bits[k] - 1;
    }
    return is_found;
  }
};

// The tiles in which a thread met a rare input.
struct RareTiles {
  u8* tiles;
  u32 count = 0;

  __device__ __forceinline__ void note(bool is_rare, u32 tile) {
    if (is_rare) tiles[count++] = u8(tile);
  }

  // A whole warp calls mend_tile(thread, tile) for each, after all of the thread block's stores.
  template <class MendTile> __device__ __forceinline__ void mend(MendTile mend_tile) {
    __syncthreads();
    for (u32 lanes; (lanes = __ballot_sync(~0u, count));) {
      const u32 lane = threadIdx.x % 32, owner = __ffs(lanes) - 1;
      mend_tile(threadIdx.x - lane + owner, from_lane(lane == owner ? tiles[--count] : 0, owner));
    }
  }
};

// After it, a warp's stores overwrite all that its lanes have stored.
__device__ __forceinline__ void begin_mending() {
  asm volatile("" : : : "memory");
  __syncwarp();
}

}  // namespace hashrand
