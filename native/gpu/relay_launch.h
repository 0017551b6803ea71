// A launch of fill_bands, fill_rings or fill_boxes, after one of fill_seams if it needs that.
#pragma once

#include <variant>

#include "cuts.h"

namespace native::gpu {

// The least and the most of those that give a fill's elements their values.
struct Counters {
  u64 least, most;

  static Counters of(const StridedFill& fill);

  bool are_near() const { return !((most - least) >> 32); }  // their lower words tell them apart
  bool straddle() const { return least >> 32 != most >> 32; }
};

// It suits any fill of one layout that has the same most_lead and the same place in a sector.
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
