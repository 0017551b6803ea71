// Ways to cut a strided layout so that its elements share hashes. Each has a cost: a time, in units
// of that of steady tiles with no waste. The figures are from an H100 and an H200.
#pragma once

#include <limits>

#include "axes.h"
#include "core/tuning.h"
#include "gpu_queue.h"
#include "kernels/tile_arguments.h"

namespace native::gpu {

inline constexpr double cannot = std::numeric_limits<double>::infinity();

// Only a few layouts in a hundred have no cheaper cut, so those can have more of the host's time.
inline constexpr double slow_cost = 0.96;

// A run that writes sectors in parts takes as long as so many more bytes would.
inline constexpr u64 split_run_bytes = 128;

// The least power of two that makes `number` a multiple of `unit`, which is one too.
constexpr u64 factor_to_align(u64 number, u64 unit) {
  return unit >> __builtin_ctzll(number | unit);
}

// A fill from a prepared sampler that is per block.
struct StridedFill {
  GpuQueue& queue;
  const Plan& plan;
  const Origin& origin;
  const Pointers& pointers;
  const hashrand::Walk& walk = plan.walk();
  const u64 itemsize = about(plan.dtype).itemsize, per_block = plan.sampler->values_per_block;
  const u64 per_vector = kernels::group_size(*plan.sampler, plan.dtype);
  const u64 per_sector = hashrand::sector_bytes / itemsize;
  // Beside the hashing, where an H100's is 1 for float32 normals.
  const double memory_speed = speed_of_memory();
  // In hashes, for the result's bytes. It is 0 where the cuts' own times are those of memory.
  const double memory_time =
      is_bound_by_memory() ? 0 : 0.9 * double(walk.count * itemsize) / 16 / memory_speed;
  double to_beat = cannot;  // the least cost so far
  u64 hashers = tuning.hashers;  // if set, bands, rings and boxes take no other team
  double split_weight = 1;       // of the time of a sector that two tiles share
  u64 recurs_after = 0;          // positions. The cut must suit the fills that start there too

  double speed_of_memory() const;

  // The blocks that a thread hashes abreast. Each copy of a slow engine's hash is slow to compile.
  u32 slots() const {
    return engines[origin.engine].is_slow ? 1 : per_block * itemsize > 16 ? 2 : 4;
  }

  // Whether the result has no gaps, and ascends in memory.
  bool is_dense() const;

  // The axis of consecutive positions, if it and those faster in memory are dense. Else -1.
  int axis_of_columns() const;

  // The most by which a run along these axes, a bit for each, starts after a block does. Such runs
  // may also start at multiples of `strides` along them.
  u64 most_lead(u32 axes, u64 strides = 0) const;

  // Else bands, rings and boxes have too few rounds to repay their set-up.
  bool is_large() const { return walk.count >= 8 * tuning.least_tiled; }
  bool is_longest() const { return walk.count >= 64 * tuning.least_tiled; }

  // Then its arithmetic hides no waits.
  bool is_bound_by_memory() const { return plan.sampler->is_light && itemsize >= 4; }

  // The quickest form of a kernel for its parameters.
  Kernel fitted(const Kernel& kernel) const { return kernel.standard(is_standard()); }
  bool is_standard() const { return plan.sampler->is_standard(&plan.prepared); }

  double cost_of(double hashes) const { return hashes * double(per_block) / double(walk.count); }

  template <class Cut> Unset<hashrand::CutFill<Cut, Prepared>> argument(const Cut& cut) const {
    Unset<hashrand::CutFill<Cut, Prepared>> fill;
    plan.complete(fill->walk, origin, pointers);
    fill->cut = cut;
    plan.copy_sampler(fill->sampler);
    return fill;
  }
};

struct StripCut {
  const StridedFill& fill;
  hashrand::Strips strips;
  u64 warps;
  int spare;
  bool has_leads;
  double cost = cannot;

  explicit StripCut(const StridedFill& fill);
  void launch() const;
};

struct WindowCut {
  const StridedFill& fill;
  hashrand::Windows windows;
  double cost = cannot;

  explicit WindowCut(const StridedFill& fill);
  void launch() const;
};

struct PickedCut {
  const StridedFill& fill;
  const u32 lead = u32(fill.origin.position % fill.per_block);
  double cost = cannot;

  explicit PickedCut(const StridedFill& fill);
  void launch() const;
};

struct RunCut {
  const StridedFill& fill;
  double cost = cannot;

  explicit RunCut(const StridedFill& fill);
  void launch() const;
};

}  // namespace native::gpu
