// The bands that a thread block of fill_bands, fill_rings or fill_boxes takes, one after another.
#pragma once

#include "block_values.cuh"
#include "tile_arguments.h"

namespace hashrand {

// Laps of one kind lie alike, so they share the set-up of the threads that hash.
struct Lap {
  u64 out;    // the address of its first element
  u32 block;  // that has that element
  u32 kind;   // modulo the values of a block, it is that element's place in there
  u32 rounds;
  u32 early;  // the steps by which it starts before its band
  u32 band, number;  // the last is its place in the list
};

struct LapList {
  struct alignas(16) Entry { u64 out; u32 block, packed; };

  u32 first_band, apart, count, entries;  // the last is an address in shared memory

  __device__ __forceinline__ Entry& entry(u32 number) const {
    return shared_at<Entry>(entries)[number];
  }

  // Lists part.lap(band): in order if they are neighbours, else each kind together. It is ready
  // after the thread block's next barrier.
  template <u32 PerBlock, class Part>
  static __device__ __forceinline__ LapList make(const Crew& crew, const Part& part) {
    const u32 first = crew.in_a_row ? blockIdx.x * crew.in_a_row : blockIdx.x % crew.apart;
    const u32 apart = crew.in_a_row ? 1 : crew.apart, left = (crew.bands - 1 - first) / apart + 1;
    // The shuffles in here show the compiler what is uniform.
    const u32 count = from_lane(crew.in_a_row ? lesser(left, crew.in_a_row) : left, 0);
    __shared__ Entry entries[most_band_tiles];
    const u32 address = from_lane(u32(__cvta_generic_to_shared(entries)), 0);
    const LapList list = {first, apart, count, address};
    const bool has_lap = threadIdx.x < count;
    Entry own = {};
    if (has_lap) {
      const Lap lap = part.lap(first + threadIdx.x * apart);
      own = {lap.out, lap.block, lap.early << 28 | lap.kind << 16 | lap.rounds << 8 | threadIdx.x};
      list.entry(threadIdx.x) = own;
    }
    if (count > 2 && !crew.in_a_row) list.sort<PerBlock>(own);
    return list;
  }

  template <u32 PerBlock> __device__ __forceinline__ void sort(Entry own) const {
    const bool has_lap = threadIdx.x < count;
    __syncthreads();
    // Counted from the first, the kinds of neighbouring thread blocks come in the same order.
    constexpr u32 lead = (PerBlock - 1) << 16;
    const u32 first = entry(0).packed & lead;
    const auto rank = [&](const Entry& any) {
      return (any.packed & ~(lead | 0xff00)) | ((any.packed - first) & lead);
    };
    u32 earlier = 0;
#pragma unroll 4
    for (u32 i = 0; has_lap && i < count; ++i) earlier += rank(entry(i)) < rank(own);
    __syncthreads();
    if (has_lap) entry(earlier) = own;
  }

  __device__ __forceinline__ Lap at(u32 number) const { return unpacked(entry(number), number); }

  // Every lane of the warp asks for the same one.
  __device__ __forceinline__ Lap uniform_at(u32 number) const {
    return unpacked(from_lane(entry(number), 0), number);
  }

  __device__ __forceinline__ Lap unpacked(Entry own, u32 number) const {
    const u32 word = own.packed, band = first_band + (word & 0xff) * apart;
    return {own.out, own.block, word >> 16 & 0xfff, word >> 8 & 0xff, word >> 28, band, number};
  }

  // Calls set_up(lap) for each kind, and hash(lap, round) for each tile. With a loop of rounds,
  // each lap would load the round keys again.
  template <class SetUp, class Hash>
  __device__ __forceinline__ void for_each_tile(SetUp set_up, Hash hash) const {
    Lap lap = uniform_at(0);
    HASHRAND_NO_UNROLL
    for (u32 number = 0, round = 0;;) {
      const u32 kind = lap.kind;
      set_up(lap);
      HASHRAND_NO_UNROLL
      for (;;) {
        hash(lap, round);
        if (++round < lap.rounds) continue;
        if (++number == count) return;
        round = 0, lap = uniform_at(number);
        if (lap.kind != kind) break;
      }
    }
  }

  template <class Run> __device__ __forceinline__ void for_each(Run run) const {
    HASHRAND_NO_UNROLL
    for (u32 i = 0; i < count; ++i) run(uniform_at(i));
  }
};

}  // namespace hashrand
