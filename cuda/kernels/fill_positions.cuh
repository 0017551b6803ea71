// Fills contiguous memory from a per-position sampler.
#pragma once

#include "../hashrand/sampler.h"
#include "../hashrand/walk.h"

namespace hashrand {

template <class S, class Out> struct PositionFill {
  Address address;
  Out* out;
  u64 count;
  u64 rounds;  // values a thread
  S sampler;
};

// A warp owns 32 * rounds consecutive values. After each attempt, the lanes that succeeded take the
// next ones in order: no lane waits for another's retries, and the stores stay close together.
template <class Engine, class S, class Out>
__global__ void __launch_bounds__(256)
    fill_positions(const __grid_constant__ PositionFill<S, Out> fill) {
  const StreamView<Engine> stream = {&fill.address.key};
  const u32 lane = threadIdx.x % 32, lanes_before = (1u << lane) - 1;
  const u64 start = (u64(blockIdx.x) * blockDim.x + (threadIdx.x - lane)) * fill.rounds;
  if (start >= fill.count) return;
  const u32 share = u32(lesser(32 * fill.rounds, fill.count - start));
  const u64 position = fill.address.position + start;
  Out* const out = fill.out + start;

  u32 index = lane;
  auto source = private_words(stream, position + index);
  for (u32 finished = 0; finished < share;) {
    typename S::Value value;
    bool accepted = index < share;
    if (accepted) {
      if constexpr (is_per_attempt<S>) {
        accepted = fill.sampler.attempt(source, value);
      } else {
        value = fill.sampler(source);
      }
    }
    const u32 winners = __ballot_sync(~0u, accepted);
    if (accepted) {
      out[index] = narrow<Out>(value);
      index = 32 + finished + __popc(winners & lanes_before);
      source = private_words(stream, position + index);
    }
    finished += __popc(winners);
  }
}

}  // namespace hashrand
