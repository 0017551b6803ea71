// Fills contiguous memory from a per-block sampler, with a row for each of an array of generators.
// A thread works out its row's round keys once.
#pragma once

#include "arguments.h"
#include "block_values.cuh"
#include "grid.cuh"

namespace hashrand {

// A run of one generator's groups. Offsets count values from the start of the first.
template <class Engine, class S, class Out> struct GroupRun {
  using Groups = GroupsOf<S, Out>;
  static constexpr u32 size = Groups::size;
  using Values = Vector<Out, size>;

  const S& sampler;
  OwnStream<Engine> stream;
  u64 first_group;
  Out* out;
  u32 begin, end;  // the values that are wanted

  // Whether the counter's upper word changes on the way, which `draw` does not follow.
  __device__ __forceinline__ bool crosses() const {
    return u32(first_wanted_block()) > ~(end / size / Groups::per_block + 1);
  }
  __device__ __forceinline__ u64 first_wanted_block() const {
    return (first_group + begin / size) / Groups::per_block;
  }

  // Returns whether one of the values is rare.
  template <class AnyLookup>
  __device__ __forceinline__ bool draw(u32 group, const AnyLookup& lookup, Values& values) const {
    group += first_group % Groups::per_block;
    const u32 low = u32(first_group / Groups::per_block) + group / Groups::per_block;
    const Block block = stream.block(join(low, u32(first_wanted_block() >> 32)), S::domain);
    const u32 input = group % Groups::per_block * Groups::inputs;
    return common_values(sampler, block, input, lookup, values.item);
  }

  __device__ __forceinline__ void store(i32 offset, const Values& values, bool is_aligned) const {
    if (is_aligned && offset >= i32(begin) && offset + size <= end) {
      return store_global(u64(out + offset), values);
    }
    HASHRAND_UNROLL
    for (i32 v = 0; v < i32(size); ++v) store_one(offset + v, values.item[v]);
  }
  __device__ __forceinline__ void store_one(i32 offset, Out value) const {
    if (u32(offset) - begin < end - begin) out[offset] = value;
  }

  __device__ __forceinline__ void spoil(u32 lane, u32 lanes) const {
    HASHRAND_NO_UNROLL
    for (u32 i = begin + lane; i < end; i += lanes) out[i] = invalid<Out>();
  }

  __device__ __forceinline__ void store_carefully(u32 offset) const {
    for_each_value<size>(sampler, stream, first_group + offset / size,
                         [&](int v, auto value) { store_one(offset + v, narrow<Out>(value)); });
  }
};

// A few lanes have a short row. They move its generator on too.
template <class Engine, class S, class Out>
__global__ void __launch_bounds__(256, 3)
    fill_short_each(const __grid_constant__ EachFill<S, Out> fill) {
  using Run = GroupRun<Engine, S, Out>;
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

// Stores a warp's groups as aligned vectors. Returns a bit for each round in which this lane met a
// rare input.
template <int Carry, class Run, class AnyLookup>
__device__ __forceinline__ u32 store_run(const Run& run, u32 carry, const AnyLookup& lookup) {
  constexpr u32 size = Run::size, stride = 32 * size;
  if constexpr (Carry + 1 < size) {
    if (carry != Carry) return store_run<Carry + 1>(run, carry, lookup);
  }
  const u32 lane = threadIdx.x % 32, rounds = (run.end + stride - 1) / stride;
  typename Run::Values own, carried = {};
  u32 round = 0, rare_rounds = 0, bit = 1;
  const auto next_vector = [&] {
    if (run.draw(32 * round + lane, lookup, own)) rare_rounds |= bit;
    bit *= 2;
    return shifted<Carry>(own, carried);
  };
  // Only the first round and the last need their bounds tested.
  HASHRAND_NO_UNROLL
  while (round < rounds) {
    if (round || !(Carry || run.begin)) {
      auto* target = reinterpret_cast<typename Run::Values*>(run.out - Carry) + 32 * round + lane;
#pragma unroll 1
      for (; round + 2 <= (run.end + Carry) / stride; target += 64) {
        HASHRAND_UNROLL
        for (u32 k = 0; k < 2; ++k, ++round) store_global(u64(target + 32 * k), next_vector());
      }
      if (round == rounds) break;
    }
    const auto vector = next_vector();
    run.store(round++ * stride + lane * size - Carry, vector, true);
  }
  HASHRAND_UNROLL
  for (int v = 0; v < Carry; ++v) {
    if (lane == 0) run.store_one(rounds * stride - Carry + v, carried.item[v]);
  }
  return rare_rounds;
}

// A warp has 32 * rounds groups of a long row, in at most 32 rounds.
template <class Engine, class S, class Out>
__global__ void __launch_bounds__(256, 3)
    fill_long_each(const __grid_constant__ EachFill<S, Out> fill) {
  using Run = GroupRun<Engine, S, Out>;
  constexpr u32 size = Run::size, stride = 32 * size, per_sector = sector_bytes / sizeof(Out);
  const auto lookup = SharedLookup<typename S::Table>::load();
  const u32 lane = threadIdx.x % 32, share = fill.rounds * stride;
  const u64 warp = (u64(blockIdx.x) * blockDim.x + threadIdx.x) / 32;
  const u64 generator = fill.parts == 1 ? warp : fill.by_parts.quotient(warp);
  if (generator >= fill.states.count) return;
  const State state = fill.states[generator].load();

  Out* const row = fill.out + generator * fill.states.each;
  const u32 misalignment = u32(u64(row)) / sizeof(Out);
  const u32 carry = (misalignment - u32(state.position)) % size;
  const u32 lead = (misalignment - carry) % per_sector;  // so that a warp's stores start sectors
  const i64 start = i64((warp - generator * fill.parts) * share) - lead;
  if (start >= i64(fill.states.each)) return;
  const u64 first_group = state.position / size - lead / size + (start + lead) / size;
  const Run run = {fill.sampler, {state.key, state.sequence}, first_group, row + start,
                   u32(greater(-start, i64(0))),
                   u32(lesser(fill.states.each - start, u64(share)))};
  if (!state.can_take(fill.states.each)) return run.spoil(lane, 32);

  const u32 all_rounds = ~0u >> (32 - fill.rounds);
  u32 careful_rounds = run.crosses() ? all_rounds : store_run<0>(run, carry, lookup);
  __syncwarp();
  for (; careful_rounds; careful_rounds &= careful_rounds - 1) {
    run.store_carefully((__ffs(careful_rounds) - 1) * stride + lane * size);
  }
}

}  // namespace hashrand
