// Cuts a walk into the tiles of cuda/kernels/fill_tiles.cuh.
#pragma once

#include "strided.h"

namespace native::gpu {

// Fills by the tiles that take the fewest hashes and keep the stores together. It does nothing and
// returns false unless that beats a hash for each element, and costs less than `to_beat`.
bool fill_by_tiles(GpuQueue& queue, const Plan& plan, const Origin& origin,
                   const Pointers& pointers, double to_beat);

}  // namespace native::gpu
