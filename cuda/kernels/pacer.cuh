// Keeps the thread blocks of one wave in step. Memory serves some processors better than others, so
// they would drift apart: the slowest would end late, and a sector that two of them share would
// leave the cache between its parts.
#pragma once

#include "../hashrand/sampler.h"

namespace hashrand {

// The thread blocks that run now and, in the lower bits, their tiles so far. Each takes its part
// off when it ends. Launches that overlap blur each other's count, which only costs a little time.
__device__ u32 running_tiles;

// One thread of a block has it. It holds the block back, but never waits for another.
class Pacer {
 public:
  // With no cycles, it does nothing.
  __device__ __forceinline__ explicit Pacer(u32 tile_cycles) : tile_cycles_(tile_cycles) {
    if (tile_cycles) atomicAdd(&running_tiles, one_block);
  }

  // The limit keeps the assembler from merging the lanes' counts, and so waiting for them here.
  __device__ __forceinline__ void count_tile() {
    if (tile_cycles_) start_ = clock(), seen_ = atomicInc(&running_tiles, ~1u), ++tiles_;
  }

  // A block that is ahead of the mean takes up to twice the usual time over that tile.
  __device__ __forceinline__ void hold() const {
    if (!tile_cycles_) return;
    const float ahead = (tiles_ - 1) - __fdividef(seen_ % one_block, seen_ / one_block);
    if (!(ahead > 0 && ahead < far_ahead)) return;
    const u32 cycles = tile_cycles_ * fminf(1 + 2 * ahead, 2);
    HASHRAND_NO_UNROLL
    while (u32(clock()) - start_ < cycles) __nanosleep(64);
  }

  __device__ __forceinline__ void leave() const {
    if (tile_cycles_) atomicSub(&running_tiles, one_block + tiles_);
  }

 private:
  static constexpr u32 one_block = 1 << 20;
  static constexpr float far_ahead = 16;  // then the others have started late, and cannot catch up

  const u32 tile_cycles_;
  u32 tiles_ = 0, seen_ = 0, start_ = 0;
};

}  // namespace hashrand
