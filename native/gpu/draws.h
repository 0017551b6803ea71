#pragma once

#include "kernels.h"

namespace native::gpu::kernels {

// As `samples`, for the draws in cuda/hashrand/draws.
std::vector<std::vector<Kernel>> draw_samples();

}  // namespace native::gpu::kernels
