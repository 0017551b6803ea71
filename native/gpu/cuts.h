// Ways to cut a strided layout so that its elements share hashes. Each has a cost: a time, in units
// of that of steady tiles with no waste. The figures are from an H100 and an H200.
#pragma once

#include <limits>

#include "gpu_queue.h"
#include "kernels/tile_arguments.h"

namespace native::gpu {

inline constexpr double cannot = std::numeric_limits<double>::infinity();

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

  // The blocks that a thread hashes abreast. Each copy of a slow engine's hash is slow to compile.
  u32 slots() const {
    return engines[origin.engine].is_slow ? 1 : per_block * itemsize > 16 ? 2 : 4;
  }

  // The axis of consecutive positions, if it and those faster in memory are dense. Else -1.
  int axis_of_columns() const;

  // The most by which a run along that axis starts after a block does.
  u64 most_lead(int axis) const;

  // Layers along the slowest axis lie alike in their blocks and sectors if they are so far apart.
  u64 layer_period() const {
    return std::max(factor_to_align(walk.out.strides[0], hashrand::sector_bytes),
                    factor_to_align(walk.position_strides[0], per_block));
  }

  template <class Cut> Unset<hashrand::CutFill<Cut, Prepared>> argument(const Cut& cut) const {
    Unset<hashrand::CutFill<Cut, Prepared>> fill;
    plan.complete(fill->walk, origin, pointers);
    fill->cut = cut;
    plan.copy_sampler(fill->sampler);
    return fill;
  }
};

struct PlaneCut {
  hashrand::Planes planes;
  int spare;
  u32 bytes;
  double cost = cannot;

  explicit PlaneCut(const StridedFill& fill);
  void launch(const StridedFill& fill) const;
};

struct StripCut {
  hashrand::Strips strips;
  u64 warps;
  int spare;
  bool has_leads;
  double cost = cannot;

  explicit StripCut(const StridedFill& fill);
  void launch(const StridedFill& fill) const;
};

struct WindowCut {
  hashrand::Windows windows;
  double cost = cannot;

  explicit WindowCut(const StridedFill& fill);
  void launch(const StridedFill& fill) const;
};

struct RunCut {
  double cost = cannot;

  explicit RunCut(const StridedFill& fill);
  void launch(const StridedFill& fill) const;
};

}  // namespace native::gpu
