// The cut of a strided layout for fill_bands. See cuts.h.
#pragma once

#include "laps.h"

namespace native::gpu {

class BandCut {
 public:
  double cost = cannot;

  explicit BandCut(const StridedFill& fill);
  void launch(const StridedFill& fill) const;

 private:
  struct Tile {
    Team team;
    u64 blocks;  // of each row
  };

  void consider(Team team);
  Course course(const Tile& tile) const;
  u64 buffer_bytes(const Tile& tile) const;

  const StridedFill& fill_;
  u64 columns_ = 0, rows_ = 0;
  Tile tile_ = {};
};

}  // namespace native::gpu
