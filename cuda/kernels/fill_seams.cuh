// Stores the sectors of a dense result in which the runs of two tiles meet. If each tile stored its
// own part, memory would read the sector first, which can take longer than to hash it anew.
#pragma once

#include "layout.cuh"
#include "mend.cuh"
#include "tile_arguments.h"

namespace hashrand {

template <class Engine, class S, class Out, int... Known>
__global__ void fill_seams(const __grid_constant__ CutFill<Seams, S> fill) {
  constexpr u32 per_sector = sector_bytes / sizeof(Out);
  using Index = typename Layout<Known...>::Index;
  const Mender<Engine, S, Out, Layout<Known...>> mender = {fill.walk, fill.sampler};
  const u64 out = fill.walk.out.data;
  const Index step = gridDim.x * (blockDim.x / per_sector);
  const Index first = (Index(blockIdx.x) * blockDim.x + threadIdx.x) / per_sector;
  for (Index seam = first; seam < Index(fill.cut.count); seam += step) {
    const Index start = fill.cut.start(seam);
    const u32 before = (u32(out / sizeof(Out)) + u32(start)) % per_sector;
    const Index index = start - before + threadIdx.x % per_sector;
    if (!before || index >= Index(fill.walk.count)) continue;
    mender.store(out + u64(index) * sizeof(Out), mender.place(index).position);
  }
}

}  // namespace hashrand
