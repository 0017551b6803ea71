// Checks arrays of parameters.
#pragma once

#include "arguments.h"
#include "grid.cuh"
#include "layout.cuh"

namespace hashrand {

// `index` is that of a thread's first bad element, if it has one.
__device__ __forceinline__ void report(const Verdict& verdict, u64 index) {
  if (index != Verdict::none && atomicMin(verdict.first, index) == Verdict::none) {
    *verdict.refused() = verdict.ticket;
    *verdict.found = 1;
  }
}

template <class S, int... Known>
__global__ void __launch_bounds__(256) find_fault(const __grid_constant__ Checked<Walk> check) {
  using L = Layout<Known...>;
  constexpr int count = parameter_count<S>;
  constexpr u32 batch = L::knows_parameters ? check_batch : 1, share = 256 * batch;
  const Walk& walk = check.walk;
  u64 first = Verdict::none;
  // Backward, which leaves in the cache what the fill reads first. It ends by wrapping around.
  for (u64 start = ((walk.count - 1) / share - blockIdx.x) * share; start < walk.count;
       start -= u64(gridDim.x) * share) {
    const u64 own = start + threadIdx.x;
    if (batch > 1 && walk.count - start >= share) {
      Element<count> elements[batch];
      HASHRAND_UNROLL
      for (u32 k = 0; k < batch; ++k) elements[k] = L::template element<count>(walk, own + 256 * k);
      bool any_fault = false;
      HASHRAND_UNROLL
      for (u32 k = 0; k < batch; ++k) any_fault |= bool(fault_of<S>(elements[k].parameters));
      if (!any_fault) continue;
    }
#pragma unroll 1
    for (u64 index = own; index < lesser(start + share, walk.count); index += 256) {
      if (!fault_of<S>(L::template element<count>(walk, index).parameters)) continue;
      first = lesser(first, walk.place<0>(index).position);  // which is its index in C order
    }
  }
  report(check.verdict, first);
}

}  // namespace hashrand
