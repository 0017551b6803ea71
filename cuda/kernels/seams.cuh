// Stores the sectors of a dense result in which the runs of two tiles meet. If each tile stored its
// own part, memory would read the sector first, which takes longer than to hash it anew.
#pragma once

#include "mend.cuh"
#include "tile_arguments.h"

namespace hashrand {

// The threads that hash call it. start_of(i), for i below `count`, is the address at which a run
// starts, or 0. The first thread block also sees to the result's end.
template <class Engine, class S, class Out, class L, class StartOf>
__device__ __forceinline__ void sew(const Mender<Engine, S, Out, L>& mender, const Crew& crew,
                                    u32 count, StartOf start_of) {
  constexpr u32 per_sector = sector_bytes / sizeof(Out), abreast = 32 / per_sector;
  const Walk& walk = mender.walk;
  const auto fill = [&](u64 address) {
    if (address - walk.out.data >= walk.count * sizeof(Out)) return;
    typename L::Index index = (address - walk.out.data) / sizeof(Out);
    u64 position = walk.address.position;
    HASHRAND_NO_UNROLL
    for (u32 a = u32(walk.axes); a--;) {
      const u32 axis = crew.axes_in_memory[a];
      const auto rest = a ? walk.divisors[axis].quotient(index) : 0;
      position += (index - rest * decltype(index)(walk.shape[axis])) * walk.position_strides[axis];
      index = rest;
    }
    mender.store(address, position);
  };

  // Each lane looks for one, and then they work out those that they have found together.
  const u32 lane = threadIdx.x % 32, all = count + !blockIdx.x;
  const u32 share = (all - 1) / (crew.hashers / 32) + 1, begin = threadIdx.x / 32 * share;
  HASHRAND_NO_UNROLL
  for (u32 done = begin, end = lesser(begin + share, all); done < end; done += 32) {
    const u32 own = done + lane;
    const u64 start = own >= end    ? 0
                      : own < count ? start_of(own)
                                    : walk.out.data + walk.count * sizeof(Out);
    HASHRAND_NO_UNROLL
    for (u32 found = __ballot_sync(~0u, start % sector_bytes); found;) {
      u32 left = 0;  // with the lane whose seam this one works on as its lowest
      HASHRAND_UNROLL
      for (u32 i = 0; i < abreast; ++i, found &= found - 1) {
        if (i == lane / per_sector) left = found;
      }
      const u64 sector = from_lane(start, __ffs(left) - 1) / sector_bytes * sector_bytes;
      if (left) fill(sector + lane % per_sector * sizeof(Out));
    }
  }
  __syncwarp();
}

}  // namespace hashrand
