// Ways to share a range of items among a grid's threads.
#pragma once

#include "../hashrand/config.h"

namespace hashrand {

template <class Visit> __device__ __forceinline__ void for_each_index(u64 count, Visit visit) {
  const u64 step = u64(gridDim.x) * blockDim.x;
  for (u64 index = u64(blockIdx.x) * blockDim.x + threadIdx.x; index < count; index += step) {
    visit(index);
  }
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
    const u32 winners = __ballot_sync(~0u, succeeded);
    const u32 item = 32 + finished + __popc(winners & ((1u << lane) - 1));
    finished += __popc(winners);
    return item;
  }
};

}  // namespace hashrand
