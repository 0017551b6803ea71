#pragma once

#include "draw_arguments.h"

namespace hashrand {

// Of numbers in range, side by side. Few leave it and must walk on, unless it is short.
template <int IsInverse, int Axes>
__global__ void __launch_bounds__(256) apply_order(const __grid_constant__ Ordering job) {
  constexpr u32 each = orderings_per_thread;
  const Feistel& order = job.order;
  const u64 first = u64(blockIdx.x) * (each * 256) + threadIdx.x;
  Feistel::Halves halves[each];
  i64 outs[each];
  HASHRAND_UNROLL
  for (u32 k = 0; k < each; ++k) {
    const Place place = job.walk.place<1, Axes>(lesser(first + 256 * k, job.walk.count - 1));
    halves[k] = order.split(job.number_at(place.position, place.parameters[0]));
    outs[k] = place.out;
  }
  HASHRAND_NO_UNROLL
  for (u32 step = 0; step < order.steps; ++step) {
    HASHRAND_UNROLL
    for (auto& own : halves) own = order.step<IsInverse>(own, step);
  }
  HASHRAND_UNROLL
  for (u32 k = 0; k < each; ++k) {
    while (order.joined(halves[k]) >= order.length) {
      HASHRAND_NO_UNROLL
      for (u32 step = 0; step < order.steps; ++step) {
        halves[k] = order.step<IsInverse>(halves[k], step);
      }
    }
    if (first + 256 * k < job.walk.count) job.store(outs[k], order.joined(halves[k]));
  }
}

}  // namespace hashrand
