// A launch of fill_bands, fill_rings or fill_boxes, after one of fill_seams if it needs that.
#pragma once

#include <variant>

#include "cuts.h"

namespace native::gpu {

// It suits any fill of one layout that starts at the same place in a block and in a sector.
struct RelayLaunch {
  const char* name;
  u32 slots;
  bool swaps;
  double cost;
  u64 blocks, threads, shared_bytes;
  std::variant<hashrand::Bands, hashrand::Rings, hashrand::Boxes> cut;
  hashrand::Seams seams = {};  // none if tiles store their own parts
  Axes order = {};             // empty if the kernel takes the axes as they are

  Kernel kernel(const StridedFill& fill) const;
  bool lacks_seams(const StridedFill& fill) const;  // it needs their kernel, which is not loaded
  bool is_loaded(const StridedFill& fill) const;
  bool is_like(const RelayLaunch& other) const;

  void start(const StridedFill& fill, const std::optional<Stopwatch>& watch = {}) const;
};

}  // namespace native::gpu
