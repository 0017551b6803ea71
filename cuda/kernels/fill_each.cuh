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

  // Returns whether one of them may be wrong: it is rare, or the counter's upper word has changed.
  template <class AnyLookup>
  __device__ __forceinline__ bool draw(u32 offset, const AnyLookup& lookup, Values& values) const {
    const u64 first = first_group / Groups::per_block;
    const u32 group = first_group % Groups::per_block + offset / size;
    const u32 low = u32(first) + group / Groups::per_block;
    const u64 first_wanted = (first_group + begin / size) / Groups::per_block;
    const Block block = stream.block(join(low, u32(first_wanted >> 32)), S::domain);
    const u32 input = group % Groups::per_block * Groups::inputs;
    return common_values(sampler, block, input, lookup, values.item) | (low < u32(first_wanted));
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
      if (run.draw(offset, lookup, values)) {
        run.store_carefully(offset);
      } else {
        run.store(offset, values, is_aligned);
      }
    }
  });
}

// Stores a warp's groups as aligned vectors, as WarpFill does. Returns a bit for each round in
// which this lane's may be wrong.
template <int Carry, class Run, class AnyLookup>
__device__ __forceinline__ u64 store_run(const Run& run, u32 carry, const AnyLookup& lookup) {
  constexpr u32 size = Run::size;
  if constexpr (Carry + 1 < size) {
    if (carry != Carry) return store_run<Carry + 1>(run, carry, lookup);
  }
  const u32 lane = threadIdx.x % 32, whole = greater(run.end - run.begin + 1, size) - size;
  typename Run::Values own, vector, carried = {};
  u32 offset = lane * size;
  u64 careful_rounds = 0, address = u64(run.out + offset - Carry);
  HASHRAND_NO_UNROLL
  for (u32 done = 0; done < run.end; done += 32 * size) {
    if (__builtin_expect(run.draw(offset, lookup, own), 0)) {
      careful_rounds |= u64(1) << done / (32 * size);
    }
    HASHRAND_UNROLL
    for (int v = 0; v < size; ++v) {
      vector.item[v] = own.item[(v + size - Carry) % size];
      if (v >= Carry) continue;
      const auto passed = from_lane(vector.item[v], lane + 31);
      vector.item[v] = choose(lane == 0, carried.item[v], passed);
      carried.item[v] = passed;
    }
    if (offset - Carry - run.begin < whole) {
      store_global(address, vector);
    } else {
      run.store(offset - Carry, vector, false);
    }
    offset += 32 * size, address += 32 * sizeof vector;
  }
  HASHRAND_UNROLL
  for (int v = 0; v < Carry; ++v) {
    if (lane == 0) run.store_one(offset - Carry + v, carried.item[v]);
  }
  return careful_rounds;
}

// A warp has 32 * rounds groups of a long row, in at most 64 rounds.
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

  u64 rare_rounds = store_run<0>(run, carry, lookup);
  __syncwarp();
  for (; rare_rounds; rare_rounds &= rare_rounds - 1) {
    run.store_carefully((__ffsll(rare_rounds) - 1) * stride + lane * size);
  }
}

}  // namespace hashrand
