// Fills contiguous memory from a per-block sampler, with a row for each of an array of generators.
// A thread works out its row's round keys once.
#pragma once

#include "arguments.h"
#include "group_run.cuh"

namespace hashrand {

// A few lanes have a short row. They move its generator on too.
template <class Engine, class S, class Out>
__global__ void __launch_bounds__(256, 3)
    fill_short_each(const __grid_constant__ EachFill<S, Out> fill) {
  using Run = GroupRun<OwnStream<Engine>, S, Out>;
  const auto lookup = SharedLookup<typename S::Table>::load();
  const u32 team = 1u << fill.team_bits, lane = threadIdx.x & (team - 1);
  const u32 length = u32(fill.states.each);
  const u64 warps = ((fill.states.count << fill.team_bits) + 31) / 32;
  for_each_index(32 * warps, [&](u64 thread) {
    const u64 generator = thread >> fill.team_bits;
    const bool exists = generator < fill.states.count;
    const StoredState stored = fill.states[exists ? generator : 0];
    const State state = exists ? stored.load() : State{};
    __syncwarp();
    if (!exists) return;
    if (lane == 0 && !fill.states.is_fixed) stored.advance(state, length);
    const u32 lead = state.position % Run::size;
    const Run run = {fill.sampler, {state.key, state.sequence}, state.position / Run::size,
                     fill.out + generator * length - lead, lead, lead + length};
    if (!state.can_take(length)) return run.spoil(lane, team);
    const bool is_aligned = u64(run.out) % sizeof(typename Run::Values) == 0;
    HASHRAND_NO_UNROLL
    for (u32 offset = lane * Run::size; offset < run.end; offset += team * Run::size) {
      typename Run::Values values;
      if (run.draw(offset / Run::size, lookup, values) | run.crosses()) {
        run.store_carefully(offset);
      } else {
        run.store(offset, values, is_aligned);
      }
    }
  });
}

template <class Engine, class S, class Out>
__global__ void __launch_bounds__(256, 3)
    fill_long_each(const __grid_constant__ EachFill<S, Out> fill) {
  const auto lookup = SharedLookup<typename S::Table>::load();
  const u64 length = fill.states.each;
  for_each_part(fill.parts, fill.states.count, [&](u64 generator, u64 part) {
    const State state = fill.states[generator].load();
    fill_part(fill.sampler, OwnStream<Engine>{state.key, state.sequence}, state.position,
              fill.out + generator * length, length, part, fill.parts.rounds, lookup,
              state.can_take(length));
  });
}

}  // namespace hashrand
