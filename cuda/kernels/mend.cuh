// Stores true values where a kernel's loop has left none, or only those of common inputs.
#pragma once

#include "block_values.cuh"

namespace hashrand {

// Any element's true value may be stored at any time. The warp or thread block whose loop stores
// another one mends it afterwards.
template <class Engine, class S, class Out, class L> struct Mender {
  const Walk& walk;
  const S& sampler;

  __device__ __forceinline__ Place place(u64 index) const {
    return L::template element<0>(walk, index).place;
  }

  __device__ __forceinline__ void store(u64 address, u64 position) const {
    const auto value = value_at(sampler, CompactStream<Engine>{&walk.address.key}, position);
    *reinterpret_cast<Out*>(address) = narrow<Out>(value);
  }

  // Elements first + i * step for each i below `count`, as far as the walk has them.
  __device__ __forceinline__ void fill(u64 first, u64 step, u32 count) const {
    HASHRAND_NO_UNROLL
    for (u64 index = first; count; --count, index += step) {
      if (index >= walk.count) continue;
      const Place own = place(index);
      store(walk.out.data + own.out, own.position);
    }
  }

  // The values of block n's rare inputs alone, for a result that has left the cache, where any
  // store would make memory read its sector. If no element has a value, index_of(value) may be
  // another element or past the walk. It calls wait() before it stores.
  template <class IndexOf, class Wait>
  __device__ __forceinline__ void fill_rare(u64 n, IndexOf index_of, Wait wait) const {
    constexpr u32 per_block = values_per_block<S>, per_input = S::values_per_input;
    const CompactStream<Engine> stream = {&walk.address.key};
    const Block block = stream.block(n, S::domain);
    const auto input = [&](u32 value) {
      return input_of<typename S::Input>(block, value / per_input);
    };
    u32 rare = 0;  // a bit for each value, so that lanes with different ones go on together
    HASHRAND_UNROLL
    for (u32 v = 0; v < per_block; ++v) rare |= u32(sampler.is_rare(input(v))) << v;
    for (; rare; rare &= rare - 1) {
      const u32 v = __ffs(rare) - 1;
      const u64 index = index_of(v);
      if (index >= walk.count) continue;
      const Place own = place(index);
      if (own.position != n * per_block + v) continue;
      Words<CompactStream<Engine>> more(stream, own.position / per_input, S::rare_domain);
      const auto value = member(sampler.rare(input(v), more), v % per_input);
      wait();
      *reinterpret_cast<Out*>(walk.out.data + own.out) = narrow<Out>(sampler.finish(value));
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

// The first so many threads of a block, which are whole warps.
struct FirstThreads {
  u32 count;

  // A barrier.
  __device__ __forceinline__ bool any(bool holds = false) const {
    u32 is_held;
    asm volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; bar.red.or.pred p, 1, %2, p;"
                 "  selp.u32 %0, 1, 0, p; }"
                 : "=r"(is_held)
                 : "r"(u32(holds)), "r"(count)
                 : "memory");
    return is_held;
  }
};

// The tiles in which a thread met a rare input.
struct RareTiles {
  u32 first, end = first;  // addresses in local memory

  __device__ __forceinline__ explicit RareTiles(u16* tiles)
      : first(__cvta_generic_to_local(tiles)) {}

  __device__ __forceinline__ void note(bool is_rare, u32 tile) {
    // From C++, it takes two more instructions.
    asm volatile("{ .reg .pred p; setp.ne.u32 p, %2, 0; @p st.local.u16 [%0], %1;"
                 "  @p add.u32 %0, %0, 2; }"
                 : "+r"(end)
                 : "r"(tile), "r"(u32(is_rare))
                 : "memory");
  }

  // Shares out the calls of mend_slot(thread, tile, slot).
  template <u32 Slots, class Mend>
  __device__ __forceinline__ void mend(FirstThreads threads, Mend mend_slot) {
    struct Entry { u16 thread, tile; };
    constexpr u32 room = 128;
    __shared__ Entry entries[room];
    __shared__ u32 listed;
    while (threads.any(end != first)) {
      if (!threadIdx.x) listed = 0;
      threads.any();
      for (u32 entry; end != first && (entry = atomicAdd(&listed, 1)) < room;) {
        entries[entry] = {u16(threadIdx.x), *static_cast<u16*>(__cvta_local_to_generic(end -= 2))};
      }
      threads.any();
      HASHRAND_NO_UNROLL
      for (u32 i = threadIdx.x; i < lesser(listed, room) * Slots; i += threads.count) {
        mend_slot(entries[i / Slots].thread, entries[i / Slots].tile, i % Slots);
      }
      __syncwarp();
    }
  }
};

// After it, a warp's stores overwrite all that its lanes have stored.
__device__ __forceinline__ void begin_mending() {
  asm volatile("" : : : "memory");
  __syncwarp();
}

}  // namespace hashrand
