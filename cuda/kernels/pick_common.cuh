// What the kernels of `choice` share: their stream, and sums over a thread block.
#pragma once

#include "../hashrand/engines.h"
#include "../hashrand/sampler.h"
#include "pick_arguments.h"
#include "team.cuh"

namespace hashrand {

// They hash in many places, and a copy of MD5 in each would be slow to compile.
template <class Engine>
using PickStream = Choose<is_same<Engine, Md5>, OutOfLineStream<Md5>, StreamView<Engine>>;

struct Sums {
  u64 before, total;  // of the lower threads, and of all
};

// The sums saturate as a Tally's do. The call has barriers.
__device__ __forceinline__ Sums sum_across_block(u64 value) {
  const Scan<u64> sums = Team().scan(value, u64(0), [](u64 a, u64 b) { return Tally::add(a, b); });
  return {Tally::add(sums.earlier_warps, sums.earlier_lanes), sums.total};
}

// Calls store(i, term(0) + ... + term(i)) for each i of this thread block's part.
template <class PartSum, class Term, class Store>
__device__ __forceinline__ void accumulate_part(const Parts& parts, PartSum part_sum, Term term,
                                                Store store) {
  constexpr u32 each = Parts::unit / pick_threads;
  __shared__ u64 staged[Parts::unit + pick_threads];  // padded, so that threads miss in the banks
  u64 before = 0;
  for (u32 part = threadIdx.x; part < blockIdx.x; part += pick_threads) {
    before = Tally::add(before, part_sum(part));
  }
  before = sum_across_block(before).total;

  u64* const own = staged + threadIdx.x * (each + 1);
  const u64 end = parts.end(blockIdx.x);
  for (u64 first = parts.begin(blockIdx.x); first < end; first += Parts::unit) {
    HASHRAND_UNROLL
    for (u32 j = 0; j < each; ++j) {
      const u32 k = j * pick_threads + threadIdx.x;
      const u64 value = term(lesser(first + k, end - 1));
      staged[k + k / each] = first + k < end ? value : 0;
    }
    __syncthreads();
    u64 sums[each], sum = 0;
    HASHRAND_UNROLL
    for (u32 j = 0; j < each; ++j) sums[j] = sum = Tally::add(sum, own[j]);
    const Sums across = sum_across_block(sum);
    HASHRAND_UNROLL
    for (u32 j = 0; j < each; ++j) own[j] = Tally::add(Tally::add(before, across.before), sums[j]);
    before = Tally::add(before, across.total);
    __syncthreads();
    HASHRAND_UNROLL
    for (u32 j = 0; j < each; ++j) {
      const u32 k = j * pick_threads + threadIdx.x;
      if (first + k < end) store(first + k, staged[k + k / each]);
    }
  }
}

}  // namespace hashrand
