// Checks arrays of parameters.
#pragma once

#include "grid.cuh"
#include "layout.cuh"

namespace hashrand {

// Zeroed by the host.
struct Verdict {
  u32 found;
  char message[124];

  // The first thread that has a fault writes its text.
  __device__ __forceinline__ void report(const char* fault) {
    if (!fault || atomicExch(&found, 1u)) return;
    for (u32 i = 0; fault[i] && i + 1 < sizeof message; ++i) message[i] = fault[i];
  }
};

struct CheckedWalk {
  Walk walk;
  Verdict* verdict;
};

template <class S, class L>
__global__ void __launch_bounds__(256) find_fault(const __grid_constant__ CheckedWalk check) {
  // One load at a time would leave the memory waiting.
  constexpr int count = parameter_count<S>, batch = L::knows_parameters ? 4 : 1;
  const u64 last = check.walk.count - 1, apart = last / batch + 1;
  const char* fault = nullptr;
  for_each_index(apart, [&](u64 index) {
    Element<count> elements[batch];
    HASHRAND_UNROLL
    for (int k = 0; k < batch; ++k)
      elements[k] = L::template element<count>(check.walk, lesser(index + k * apart, last));
    HASHRAND_UNROLL
    for (int k = 0; k < batch; ++k) {
      if (const char* found = fault_of<S>(elements[k].parameters)) fault = found;
    }
  });
  check.verdict->report(fault);
}

}  // namespace hashrand
