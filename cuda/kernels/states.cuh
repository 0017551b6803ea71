// Makes the states of an array of generators, and moves them on.
#pragma once

#include "../hashrand/advance.h"
#include "grid.cuh"

namespace hashrand {

// With `Indices` parameters, they are the children of the walk's origins. With none, the first two
// are seeds and what to add to the sequence. With -1, they are copies. The result is contiguous.
template <class Engine, int Indices>
__global__ void __launch_bounds__(256) make_states(const __grid_constant__ Walk walk) {
  constexpr int count = Indices > 0 ? Indices : 2, words = State::words;
  __shared__ u32 staged[256 * words];
  const u64 first = u64(blockIdx.x) * 256;
  Place place = walk.place<count>(lesser(first + threadIdx.x, walk.count - 1));
  u64 numbers[count];
  HASHRAND_UNROLL
  for (int p = 0; p < count; ++p) numbers[p] = walk.parameters[p].load(place.parameters[p]).bits;

  State state = {numbers[0], 0, walk.address.key.sequence + u32(numbers[count - 1])};
  if constexpr (Indices < 0) state = walk.states[place.position].load();
  if constexpr (Indices > 0) {
    Block block = stream_at<Engine>(walk, place.position).block(numbers[0], domains::child);
    HASHRAND_UNROLL
    for (int p = 1; p < Indices; ++p) {
      using Own = OwnStream<typename OriginOf<Engine>::Hash>;
      block =
          Own{join(block.word[0], block.word[1]), block.word[2]}.block(numbers[p], domains::child);
    }
    state = {join(block.word[0], block.word[1]), 0, block.word[2]};
  }
  StoredState{u64(staged + threadIdx.x * words), sizeof(u32)}.store(state);
  __syncthreads();
  u32* const out = reinterpret_cast<u32*>(walk.out.data) + first * words;
  const u32 own_words = u32(lesser(walk.count - first, u64(256))) * words;
  HASHRAND_UNROLL
  for (u32 k = 0, i = threadIdx.x; k < words; ++k, i += 256) {
    if (i < own_words) out[i] = staged[i];
  }
}

// A warp shares the spoiling of a generator's values.
template <int = 0>
__global__ void __launch_bounds__(256) advance_states(const __grid_constant__ Advance job) {
  const u64 generator = u64(blockIdx.x) * blockDim.x + threadIdx.x;
  const u32 lane = threadIdx.x % 32;
  const bool has_failed =
      generator < job.walk.states.count && !job.move(generator, job.walk.states[generator]);
  for (u32 failed = __ballot_sync(~0u, has_failed); failed; failed &= failed - 1) {
    HASHRAND_NO_UNROLL
    for (u64 value = lane; value < job.values_each; value += 32) {
      job.spoil(generator - lane + __ffs(failed) - 1, value);
    }
  }
}

}  // namespace hashrand
