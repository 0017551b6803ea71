// Chooses among the kernels that share a hash among the elements of a strided layout.
#pragma once

#include "gpu_queue.h"

namespace native::gpu {

// It does nothing and returns false unless one of them beats a hash for each element.
bool fill_strided(GpuQueue& queue, const Plan& plan, const Origin& origin,
                  const Pointers& pointers);

// Beside a table and a kernel's other arrays. Two thread blocks then fit on an H100's processor.
inline u32 room_for_cells(const Context& context) {
  return std::min(context.shared_bytes, 113 << 10) - (36 << 10);
}

// A kernel with dynamic shared memory, ready for its launch.
class SharingKernel {
 public:
  u64 wave;  // the thread blocks that the GPU runs at once

  SharingKernel(GpuQueue& queue, const Kernel& kernel, u32 threads, u32 shared_bytes);
  void launch(u64 blocks, const void* argument) const;

 private:
  GpuQueue& queue_;
  const Handle function_;
  const u32 threads_, shared_bytes_;
};

// Launches whole waves of thread blocks that share out the tiles, up to `most_each` a block.
// Unless each has one tile, their number is a multiple of the values in any block.
void launch_on_tiles(GpuQueue& queue, const Kernel& kernel, u64 tiles, u64 most_each, u32 threads,
                     u32 shared_bytes, const void* argument);

// Cuts rows into a warp's parts, and returns how many thread blocks should take them.
u64 cut_into_parts(const Plan& plan, u64 rows, u64 length, hashrand::RowParts& parts);

}  // namespace native::gpu
