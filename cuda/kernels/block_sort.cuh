// Ranks up to 4,608 uniform keys in shared memory.
//
// A counting sort puts about one key in each slot. Within a slot, 19 more bits decide nearly every
// comparison, and the whole keys are hashed again for the rest.
#pragma once

#include "../hashrand/engines.h"
#include "arguments.h"

namespace hashrand {

// For launch bounds: `wanted` thread blocks a multiprocessor, or as many as it can hold.
__device__ constexpr int resident_blocks(int wanted) {
  const int most = __CUDA_ARCH__ == 800 || __CUDA_ARCH__ == 900 ? 4 : __CUDA_ARCH__ == 750 ? 2 : 3;
  return wanted < most ? wanted : most;
}

// Out of line: a copy of MD5 for each of a thread's elements would take many seconds to compile.
inline __device__ __noinline__ Block md5_sort_block(u64 key, u64 position, u32 sequence) {
  return Md5::block(key, position, sequence, domains::sort_key);
}

template <class Engine> __device__ __forceinline__ Block sort_block(const Lines& lines,
                                                                    u64 position) {
  const Key& key = lines.address.key;
  if constexpr (is_same<Engine, Md5>) {
    return md5_sort_block(key.value(), position, key.sequence);
  } else {
    // Idle threads hash positions past the end, which no generator has.
    if (OriginOf<Engine>::is_keyed) position = lesser(position, lines.count * lines.length - 1);
    const auto stream = stream_at<Engine>(lines, position);
    return stream.block(position, domains::sort_key);
  }
}

// The sum of `value` over the lower threads of a block. `warp_sums` is shared; the call has a
// barrier.
__device__ __forceinline__ u32 sum_below(u32 value, u32* warp_sums) {
  const u32 lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  u32 sum = value;
  HASHRAND_UNROLL
  for (u32 step = 1; step < 32; step *= 2) {
    const u32 lower = __shfl_up_sync(~0u, sum, step);
    if (lane >= step) sum += lower;
  }
  if (lane == 31) warp_sums[warp] = sum;
  __syncthreads();
  u32 before = lane < warp ? warp_sums[lane] : 0;
#if __CUDA_ARCH__ >= 800
  before = __reduce_add_sync(~0u, before);
#else
  for (u32 step = 1; step < 32; step *= 2) before += __shfl_xor_sync(~0u, before, step);
#endif
  return before + sum - value;
}

struct BlockSort {
  static constexpr u32 capacity = sort_capacity, each = capacity / sort_threads;
  static constexpr u32 element_mask = (1 << 13) - 1;

  struct Shared {
    u32 starts[capacity];
    u32 entries[capacity];  // 19 bits of key above the element's number
    u32 warp_sums[sort_threads / 32];
  };

  // Thread t holds elements t, t + 512, ...
  static __device__ __forceinline__ u32 element(u32 j) { return j * sort_threads + threadIdx.x; }

  // `place(j)` gives the slot of this thread's element j in its upper word and further key bits in
  // its lower; it must not decrease with the key. `key_of(element)` gives a whole key.
  // On return, `shared` is free for other use.
  template <class Place, class KeyOf>
  static __device__ __forceinline__ void rank(Shared& shared, u32 count, Place place, KeyOf key_of,
                                              u32 (&ranks)[each]) {
    HASHRAND_UNROLL
    for (u32 j = 0; j < each; ++j) shared.starts[element(j)] = 0;
    __syncthreads();

    u32 entries[each];
    HASHRAND_UNROLL
    for (u32 j = 0; j < each; ++j) {
      if (j + 1 == each && element(j) >= count) break;  // the others run unguarded, to overlap
      const u64 placed = place(j);
      const u32 slot = u32(placed >> 32);
      entries[j] = (u32(placed) & ~element_mask) | element(j);
      if (element(j) < count) ranks[j] = slot << 16 | atomicAdd(&shared.starts[slot], 1u);
    }
    __syncthreads();

    u32* const own = shared.starts + threadIdx.x * each;
    u32 sizes[each], total = 0;
    HASHRAND_UNROLL
    for (u32 j = 0; j < each; ++j) total += sizes[j] = own[j];
    u32 start = sum_below(total, shared.warp_sums);
    HASHRAND_UNROLL
    for (u32 j = 0; j < each; ++j) {
      own[j] = sizes[j] << 16 | start;
      start += sizes[j];
    }
    __syncthreads();

    HASHRAND_UNROLL
    for (u32 j = 0; j < each; ++j) {
      if (element(j) >= count) break;
      const u32 run = shared.starts[ranks[j] >> 16];
      shared.entries[(run + ranks[j]) & 0xffff] = entries[j];
      ranks[j] = run;
    }
    __syncthreads();

    u32 tied = 0;  // a bit for each j
    HASHRAND_UNROLL
    for (u32 j = 0; j < each; ++j) {
      if (element(j) >= count) break;
      const u32 first = ranks[j] & 0xffff, size = ranks[j] >> 16;
      const u32 least = entries[j] & ~element_mask, most = entries[j] | element_mask;
      u32 below = 0, not_above = 0;
      const auto compare = [&](u32 k) {
        const u32 other = shared.entries[first + k];
        below += other < least;
        not_above += other <= most;
      };
      constexpr u32 usual = 4;  // few slots hold more, and loads outside a loop overlap
      HASHRAND_UNROLL
      for (u32 k = 0; k < usual; ++k) {
        if (k < size) compare(k);
      }
#pragma unroll 1
      for (u32 k = usual; k < size; ++k) compare(k);
      if (not_above > below + 1) {
        tied |= 1 << j;
      } else {
        ranks[j] = first + below;
      }
    }

    for (; tied; tied &= tied - 1) {
      // Selecting, unlike indexing, keeps the arrays in registers.
      const u32 chosen = __ffs(tied) - 1;
      u32 run = 0;
      HASHRAND_UNROLL
      for (u32 j = 0; j < each; ++j) run = j == chosen ? ranks[j] : run;
      const u32 rank = rank_by_whole_keys(shared, run, element(chosen), key_of);
      HASHRAND_UNROLL
      for (u32 j = 0; j < each; ++j) ranks[j] = j == chosen ? rank : ranks[j];
    }
    __syncthreads();
  }

 private:
  template <class KeyOf>
  static __device__ __forceinline__ u32 rank_by_whole_keys(const Shared& shared, u32 run,
                                                           u32 element, KeyOf key_of) {
    const SortKey own = key_of(element);
    const u32 first = run & 0xffff, size = run >> 16;
    u32 rank = first;
#pragma unroll 1
    for (u32 k = first; k < first + size; ++k)
      rank += key_of(shared.entries[k] & element_mask) < own;
    return rank;
  }
};

}  // namespace hashrand
