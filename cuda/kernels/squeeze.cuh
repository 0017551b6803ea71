// Fills from a sampler whose squeeze settles most attempts at a small part of their full cost.
#pragma once

#include "../hashrand/sampler.h"
#include "grid.cuh"

namespace hashrand {

// Some lane of a warp misses the squeeze nearly every time, and the others would wait for it. So
// each lane tries the squeeze on all its items, up to 64, and the warp shares out the misses.
// `fetch(item)` gives an item's inputs, `start(inputs)` its source, and `attempt(inputs, source)`
// stores a value if it finds one.
template <class Source, class Fetch, class Start, class Attempt>
__device__ __forceinline__ void squeeze_first(WarpShare share, Source source, Fetch fetch,
                                              Start start, Attempt attempt) {
  u64 missed = 0, bit = 1;
#pragma unroll 1
  for (u32 item = share.lane; item < share.size; item += 32, bit *= 2) {
    const auto inputs = fetch(item);
    Hasty<Source> hasty = {start(inputs)};
    if (!attempt(inputs, hasty)) missed |= bit;
  }

  constexpr u32 room = 384, most_warps = 8;
  __shared__ u16 lists[most_warps][room];
  u16* const list = lists[threadIdx.x / 32];
  for (u32 lanes = __ballot_sync(~0u, missed != 0); lanes;) {
    share.size = share.finished = 0;
    for (; lanes && share.size <= room - 32; lanes = __ballot_sync(~0u, missed != 0)) {
      const u32 item = share.lane + 32 * (__ffsll(missed) - 1);
      if (missed) list[share.size + rank_among(lanes)] = u16(item);
      missed &= missed - 1;
      share.size += __popc(lanes);
    }
    __syncwarp();
    share.attempt_all(source, [&](u32 i) { return start(fetch(list[i])); },
                      [&](u32 i, Source& words) { return attempt(fetch(list[i]), words); });
    __syncwarp();
  }
}

}  // namespace hashrand
