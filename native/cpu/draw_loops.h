// The draws of cuda/hashrand/draws, which draws.isa.cpp compiles once per instruction set.
#pragma once

#include "core/sampler.h"

namespace native {

// A sampler's 32-bit values, from the job's origin.
struct Noise {
  static constexpr u32 most = 1024;

  // At positions first, first + step, ...
  virtual void fill(u64 first, u64 step, u32 count, void* out) = 0;
};

// Each takes its job's elements, lines or rows [begin, end).
struct DrawLoops {
  // Returns the least of line * Categorical::refusals + the refusal, or all ones.
  u64 (*pick)(const void* job, Noise&, u64 begin, u64 end);
  void (*map)(const void* job, Noise&, u64 begin, u64 end);
  void (*apply_order)(const void* job, bool is_inverse, u64 begin, u64 end);
  void (*fill_sobol)(const void* points, bool is_wide, bool is_normal, bool is_scrambled, u64 begin,
                     u64 end);
};

namespace portable {
extern const DrawLoops draws;
}
#if defined(__x86_64__)
namespace avx2 {
extern const DrawLoops draws;
}
#endif

}  // namespace native
