// Ways to share work and values among a grid's threads.
#pragma once

#include "../hashrand/config.h"

namespace hashrand {

template <class Visit> __device__ __forceinline__ void for_each_index(u64 count, Visit visit) {
  const u64 step = u64(gridDim.x) * blockDim.x;
  for (u64 index = u64(blockIdx.x) * blockDim.x + threadIdx.x; index < count; index += step) {
    visit(index);
  }
}

__device__ __forceinline__ void prefetch(u64 address) {
  asm volatile("prefetch.global.L2 [%0];" : : "l"(address));
}

// The same value, but the compiler can neither work it out again nor use it any earlier.
__device__ __forceinline__ u32 unknown(u32 value) {
  asm volatile("" : "+r"(value));
  return value;
}

// Every lane calls it, and gets the value of the lane that it names.
template <class T> __device__ __forceinline__ T from_lane(T value, u32 lane) {
  using Word = Choose<sizeof(T) == 1, u8, Choose<sizeof(T) == 2, u16, u32>>;
  struct Parts { Word word[sizeof(T) / sizeof(Word)]; };
  Parts parts = bit_cast<Parts>(value);
  HASHRAND_UNROLL
  for (Word& word : parts.word) word = Word(__shfl_sync(~0u, u32(word), lane));
  return bit_cast<T>(parts);
}

// The same value, which the assembler must keep. It would else work it out again in each round.
__device__ __forceinline__ u32 kept(u32 value) { return from_lane(value, threadIdx.x); }

// How many of these lanes come before this one.
__device__ __forceinline__ u32 rank_among(u32 lanes) {
  return __popc(lanes & ((1u << threadIdx.x % 32) - 1));
}

// A warp owns 32 * rounds consecutive items, and each lane starts on the one of its own number.
// After each attempt, the lanes that succeeded take the next ones in order: no lane waits for
// another's retries, and the stores stay close together.
struct WarpShare {
  u32 lane = threadIdx.x % 32;
  u64 start;
  u32 size, finished = 0;

  __device__ __forceinline__ WarpShare(u64 count, u64 rounds)
      : start((u64(blockIdx.x) * blockDim.x + (threadIdx.x - lane)) * rounds),
        size(start < count ? u32(lesser(32 * rounds, count - start)) : 0) {}

  __device__ __forceinline__ bool has_more() const { return finished < size; }

  // Every lane calls it after every attempt. One that succeeded gets its next item.
  __device__ __forceinline__ u32 next(bool succeeded) {
    const u32 winners = __ballot_sync(~0u, succeeded), item = 32 + finished + rank_among(winners);
    finished += __popc(winners);
    return item;
  }

  // `begin(item)` gives an item's source, and `attempt(item, source)` says whether it succeeded.
  template <class Source, class Begin, class Attempt>
  __device__ __forceinline__ void attempt_all(Source source, Begin begin, Attempt attempt) {
    bool is_new = true;
    for (u32 item = lane; has_more();) {
      if (is_new && item < size) source = begin(item);
      is_new = item < size && attempt(item, source);
      const u32 following = next(is_new);
      if (is_new) item = following;
    }
  }
};

}  // namespace hashrand
