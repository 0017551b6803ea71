// Stores consecutive positions in consecutive memory, however the two are aligned.
#pragma once

#include "arguments.h"
#include "block_values.cuh"

namespace hashrand {

// A run of one stream's groups. Offsets count values from the start of the first.
template <class AnyStream, class S, class Out> struct GroupRun {
  using Groups = GroupsOf<S, Out>;
  static constexpr u32 size = Groups::size;
  using Values = Vector<Out, size>;

  const S& sampler;
  AnyStream stream;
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

// visit(row, part) by a whole warp.
template <class Visit>
__device__ __forceinline__ void for_each_part(const RowParts& parts, u64 rows, Visit visit) {
  const u64 step = u64(gridDim.x) * blockDim.x / 32;
  HASHRAND_NO_UNROLL
  for (u64 number = (u64(blockIdx.x) * blockDim.x + threadIdx.x) / 32; number < rows * parts.count;
       number += step) {
    const u64 row = parts.count == 1 ? number : parts.by_count.quotient(number);
    visit(row, number - row * parts.count);
  }
}

// A warp fills 32 * rounds groups of a row that starts at `position`, or else spoils them.
template <class S, class AnyStream, class Out, class AnyLookup>
__device__ __forceinline__ void fill_part(const S& sampler, AnyStream stream, u64 position,
                                          Out* row, u64 length, u64 part, u32 rounds,
                                          const AnyLookup& lookup, bool is_sound = true) {
  using Run = GroupRun<AnyStream, S, Out>;
  constexpr u32 size = Run::size, stride = 32 * size, per_sector = sector_bytes / sizeof(Out);
  const u32 lane = threadIdx.x % 32, share = rounds * stride;
  const u32 misalignment = u32(u64(row)) / sizeof(Out);
  const u32 carry = (misalignment - u32(position)) % size;
  const u32 lead = (misalignment - carry) % per_sector;  // so that a warp's stores start sectors
  const i64 start = i64(part * share) - lead;
  if (start >= i64(length)) return;
  const u64 first_group = position / size - lead / size + (start + lead) / size;
  const Run run = {sampler, stream, first_group, row + start, u32(greater(-start, i64(0))),
                   u32(lesser(length - start, u64(share)))};
  if (!is_sound) return run.spoil(lane, 32);

  u32 careful_rounds = run.crosses() ? ~0u >> (32 - rounds) : store_run<0>(run, carry, lookup);
  asm volatile("" : : : "memory");  // what follows overwrites the stores above
  __syncwarp();
  for (; careful_rounds; careful_rounds &= careful_rounds - 1) {
    run.store_carefully((__ffs(careful_rounds) - 1) * stride + lane * size);
  }
  __syncwarp();
}

}  // namespace hashrand
