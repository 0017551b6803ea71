// The cheapest cut for fill_bands, fill_rings or fill_boxes. See cuts.h.
#pragma once

#include <optional>
#include <variant>

#include "crews.h"

namespace native::gpu {

// It suits any fill of one layout that starts at the same place in a block and in a sector.
struct RelayLaunch {
  const char* kernel;
  u32 slots;
  bool swaps;
  u64 blocks, threads, shared_bytes;
  std::variant<hashrand::Bands, hashrand::Rings, hashrand::Boxes> cut;
  hashrand::Seams seams = {};  // none if tiles store their own parts
  Axes order = {};  // empty if the kernel takes the axes as they are
};

// The search can take as long as a fill, so a thread remembers the results of its last few.
class RelayCut {
 public:
  double cost = cannot;

  explicit RelayCut(const StridedFill& fill);
  void launch() const;

 private:
  template <class... Cuts> void search();

  const StridedFill& fill_;
  std::optional<RelayLaunch> launch_;
};

}  // namespace native::gpu
