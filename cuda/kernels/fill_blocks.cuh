// Fills contiguous memory from a per-block sampler with one aligned vector store for each hash.
#pragma once

#include "arguments.h"
#include "block_values.cuh"
#include "grid.cuh"

namespace hashrand {

// Shifted fills leave cache lines partly written for a while, and run faster with streaming stores.
// The intrinsic also keeps the compiler from splitting the store to share code with a scalar one.
template <bool Streaming, class V> __device__ __forceinline__ void store(V* target,
                                                                         const V& vector) {
  if constexpr (Streaming && sizeof(V) == 16) {
    __stcs(reinterpret_cast<uint4*>(target), bit_cast<uint4>(vector));
  } else {
    *target = vector;
  }
}

// One warp's share of a fill: 32 * rounds consecutive groups.
template <class Engine, class S, class Out> struct WarpFill {
  using Groups = GroupsOf<S, Out>;
  static constexpr int size = Groups::size, groups_per_block = Groups::per_block;
  static constexpr int inputs = Groups::inputs;
  using Values = Vector<Out, size>;

  const Fill<S, Out>& fill;
  u32 lane;
  u64 group;  // this lane's first
  i64 index;  // of that group's first value in the array

  __device__ __forceinline__ WarpFill from(u32 round) const {
    return {fill, lane, group + round * 32, index + round * 32 * size};
  }

  // Stores the groups' common values. Returns a bit for each round in which this lane met a rare
  // input.
  template <int Carry, class AnyLookup>
  __device__ __forceinline__ u32 store_vectors(u32 rounds, u32 block_high,
                                               const AnyLookup& lookup) const {
    const u32 part = group % groups_per_block;
    u32 block_low = u32(group / groups_per_block), rare_rounds = 0;
    Values* target = reinterpret_cast<Values*>(fill.out + index - Carry);
    Values own, carried = {};
    constexpr int abreast = S::Table::size && !Carry && !is_same<Engine, Md5> ? 4 : 2;
#pragma unroll abreast
    for (u32 round = 0; round < rounds; ++round, target += 32, block_low += 32 / groups_per_block) {
      Block block = Engine::hash(fill.address.key, block_low, block_high, S::domain);
      const bool is_rare = common_values(fill.sampler, block, part * inputs, lookup, own.item);
      if (is_rare) rare_rounds |= 1u << round;

      const Values vector = shifted<Carry>(own, carried);
      if (Carry == 0 || round > 0 || lane > 0) {
        store<Carry != 0>(target, vector);
      } else {
        HASHRAND_UNROLL
        for (int v = Carry; v < size; ++v) target->item[v] = vector.item[v];
      }
    }
    if (lane == 0) {
      HASHRAND_UNROLL
      for (int v = 0; v < Carry; ++v) target->item[v] = carried.item[v];
    }
    return rare_rounds;
  }

  // Stores one group value by value, minding the array's ends and rare inputs.
  __device__ __forceinline__ void store_carefully() const {
    if (index >= i64(fill.count) || index + size <= 0) return;
    const StreamView<Engine> stream = {&fill.address.key};
    for_each_value<size>(fill.sampler, stream, group, [&](int v, auto value) {
      if (u64(index + v) < fill.count) fill.out[index + v] = narrow<Out>(value);
    });
  }
};

// Any `Carry` gives the right result; (pointer / sizeof(Out) - position) % group size gives it
// fast.
template <class Engine, class S, class Out, int Carry>
__global__ void __launch_bounds__(256, 4)
    fill_blocks(const __grid_constant__ Fill<S, Out> fill) {
  using Warp = WarpFill<Engine, S, Out>;
  constexpr u32 size = Warp::size, row = 32 * size;
  const auto lookup = SharedLookup<typename S::Table>::load();

  const u32 rounds = u32(fill.rounds), lane = threadIdx.x % 32;
  const u32 misalignment = u32(u64(fill.out)) / sizeof(Out) % row;
  const u32 carry = (misalignment - u32(fill.address.position)) % size;
  // Start this many elements early, so that each warp's stores cover whole cache lines.
  const u32 lead = (misalignment - carry) % row;
  const u64 groups_before = u64(blockIdx.x) * (blockDim.x * rounds);
  const u64 first_group = fill.address.position / size - lead / size + groups_before;
  const u32 own_group = (threadIdx.x - lane) * rounds + lane;
  const Warp warp = {fill, lane, first_group + own_group,
                     i64((groups_before + own_group) * size) - lead};

  // The rounds that lie within the array. The others are slow, and the whole fill waits for them.
  const i64 warp_start = warp.index - lane * size, room = i64(fill.count) - warp_start;
  if (room <= 0) return;
  const u32 begin = warp_start < 0, end = u32(lesser(u64(room) / row, u64(rounds)));
  // With one upper counter word for all its threads, a thread block hashes part of it only once.
  const u64 first_block = first_group / Warp::groups_per_block;
  const bool one_high_word = u32(first_block) <= ~0u - blockDim.x * rounds;

  u32 careful_rounds = ~0u >> (32 - rounds);
  if (__all_sync(~0u, begin < end && one_high_word && carry == Carry)) {
    const u32 rare_rounds = warp.from(begin).template store_vectors<Carry>(
        from_lane(end - begin, 0), u32(first_block >> 32), lookup);
    careful_rounds = begin | rare_rounds << begin | (end < rounds ? 1u << end : 0);
    __syncwarp();
  }
  for (; careful_rounds; careful_rounds &= careful_rounds - 1) {
    warp.from(__ffs(careful_rounds) - 1).store_carefully();
  }
}

}  // namespace hashrand
