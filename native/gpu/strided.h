// Chooses among the kernels that share a hash among the elements of a strided layout.
#pragma once

#include "gpu_queue.h"
#include "kernels/tile_arguments.h"

namespace native::gpu {

// It does nothing and returns false unless one of them beats a hash for each element.
bool fill_strided(GpuQueue& queue, const Plan& plan, const Origin& origin,
                  const Pointers& pointers);

// The values of the setting `strided_kernel`.
enum KernelChoice {
  any_kernel, tiles_only, runs_or_picked, strips_or_windows, bands_only, rings_only, boxes_only,
};

inline constexpr u32 static_shared_bytes = 40 << 10;  // the most for a table and other arrays

// For each of so many thread blocks on an H100's processor.
inline u32 room_for_cells(const Context& context, int resident) {
  return std::min(context.shared_bytes, (228 / resident - 1) << 10) - static_shared_bytes;
}

// The thread blocks that a GPU runs at once.
struct Wave {
  u64 processors, blocks;

  static Wave of(const Context& context, u64 resident);

  u64 resident() const { return blocks / processors; }

  // How many would take as long as these. A last few leave processors idle, or too little to do.
  u64 as_long_as(u64 count) const {
    const u64 even = round_up(count, processors);
    return even + (even % blocks ? processors / 2 : 0);
  }
};

// A kernel with dynamic shared memory, ready for its launch.
class SharingKernel {
 public:
  SharingKernel(GpuQueue& queue, const Kernel& kernel, u32 threads, u32 shared_bytes);
  Wave wave() const;
  void launch(u64 blocks, const void* argument) const;  // it may wait, so call it Unlocked

 private:
  GpuQueue& queue_;
  const Handle function_;
  const u32 threads_, shared_bytes_;
};

// Cuts rows into a warp's parts, and returns how many thread blocks should take them.
u64 cut_into_parts(const Plan& plan, u64 rows, u64 length, hashrand::RowParts& parts);

}  // namespace native::gpu
