// Cuts a walk into the tiles of cuda/kernels/fill_tiles.cuh.
#pragma once

#include "cuts.h"

namespace native::gpu {

// Fills by the tiles that take the fewest hashes and keep the stores together. It does nothing and
// returns false unless that beats a hash for each element, and costs less than `job.to_beat`.
bool fill_by_tiles(const StridedFill& job);

}  // namespace native::gpu
