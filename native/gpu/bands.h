// The cut of a strided layout for fill_bands. See cuts.h.
#pragma once

#include "laps.h"

namespace native::gpu {

class BandCut {
 public:
  double cost = cannot;

  explicit BandCut(const StridedFill& fill);
  RelayLaunch described() const;

 private:
  void consider(Team team, Stores stores);
  u64 buffer_bytes(u64 hashes) const;

  const StridedFill& fill_;
  u64 columns_ = 0, rows_ = 0;
  hashrand::Offsets<u64> row_positions_;
  Course course_ = {};
  Laps laps_ = {};
};

}  // namespace native::gpu
