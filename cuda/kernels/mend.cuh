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

  // In positions from the walk's first element.
  __device__ __forceinline__ u64 offset(u64 index) const {
    return place(index).position - walk.address.position;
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

  // For an element that has left the cache, where any store would make memory read its sector.
  __device__ __forceinline__ void fill_if_rare(u64 index) const {
    using Input = typename S::Input;
    if (index >= walk.count) return;
    const Place own = place(index);
    const CompactStream<Engine> stream = {&walk.address.key};
    const u64 number = own.position / S::values_per_input;
    const Block block = stream.block(number / inputs_per_block<Input>, S::domain);
    const Input input = input_of<Input>(block, number % inputs_per_block<Input>);
    if (!sampler.is_rare(input)) return;
    Words<CompactStream<Engine>> more(stream, number, S::rare_domain);
    const auto value = member(sampler.rare(input, more), own.position % S::values_per_input);
    *reinterpret_cast<Out*>(walk.out.data + own.out) = narrow<Out>(sampler.finish(value));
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
  u16* tiles;
  u32 count = 0;

  __device__ __forceinline__ void note(bool is_rare, u32 tile) {
    if (is_rare) tiles[count++] = u16(tile);
  }

  // After all of the thread block's stores, it shares out the calls of mend_value(thread, tile, i)
  // for each i below `Values`.
  template <u32 Values, class Mend> __device__ __forceinline__ void mend(Mend mend_value) {
    struct Entry { u16 thread, tile; };
    constexpr u32 room = 128;
    __shared__ Entry entries[room];
    __shared__ u32 listed;
    while (__syncthreads_or(count)) {
      if (!threadIdx.x) listed = 0;
      __syncthreads();
      for (u32 entry; count && (entry = atomicAdd(&listed, 1)) < room;) {
        entries[entry] = {u16(threadIdx.x), tiles[--count]};
      }
      __syncthreads();
      HASHRAND_NO_UNROLL
      for (u32 i = threadIdx.x; i < lesser(listed, room) * Values; i += blockDim.x) {
        mend_value(entries[i / Values].thread, entries[i / Values].tile, i % Values);
      }
    }
  }
};

// After it, a warp's stores overwrite all that its lanes have stored.
__device__ __forceinline__ void begin_mending() {
  asm volatile("" : : : "memory");
  __syncwarp();
}

}  // namespace hashrand
