// Fills a transposed layout of few rows, in whole sectors. A thread block moves a tile of all rows
// along the columns, and hashes it into one of two buffers, where it lies as it will in memory.
// What its last blocks have beyond it waits in registers, so a band hashes no block twice.
#pragma once

#include "relay.cuh"

namespace hashrand {

template <class Engine, class S, class Out, int Slots, class L> struct BandFill {
  using Bits = BitsOf<Out>;
  static constexpr u32 per_block = values_per_block<S>, per_sector = sector_bytes / sizeof(Out);

  const CutFill<Bands, S>& fill;
  const Bands& bands = fill.cut;
  const Mender<Engine, S, Out, L> mender = {fill.walk, fill.sampler};
  const u32 cells = dynamic_cells();
  const u32 rows = bands.rows.size, size = bands.crew.hashes * per_block;  // of a tile
  const u64 passed = u64(blockIdx.x % bands.of_plane) * bands.length;  // in its plane
  const u64 first = blockIdx.x / bands.of_plane * bands.plane + passed;
  const u64 start = fill.walk.out.data + mender.place(first).out;
  // The shuffle shows the compiler that it is uniform.
  const u32 laps =
      from_lane(bands.laps - (first + (bands.laps - 1) * bands.lap >= fill.walk.count), 0);

  // Elements count from the band's first. The bands of a plane share it out in whole sectors.
  __device__ __forceinline__ i64 sector_before(i64 element) const {
    return element - (u32(start) / sizeof(Out) + u32(element)) % per_sector;
  }
  const i32 tile_start = sector_before(-i32((per_block - 1) * rows));
  const i32 own_begin = sector_before(per_sector - 1);
  const i64 plane_end = bands.plane - passed;
  const i32 own_end = sector_before(lesser<i64>(bands.length + per_sector - 1, plane_end));

  // A tile's hashes go through its rows, and then on to their next blocks. Slots count them from
  // the end, so that only a thread's first has values beyond the tile.
  struct Slot { u32 block; i32 element, number; };  // a spare one has a negative number
  __device__ __forceinline__ Slot slot(u32 thread, u32 k) const {
    const i32 number = bands.crew.hashes - 1 - thread - k * bands.crew.hashers;
    const u32 own = max(number, 0), block = bands.rows.quotient(own), row = own - block * rows;
    const u64 position = mender.place(first + row).position;
    const u32 column = block * per_block - u32(position) % per_block;
    return {u32(position / per_block) + block, i32(column * rows + row), number};
  }

  __device__ __forceinline__ void hash_tiles(Hasher<Engine, S, Out, Slots>& hasher) const {
    u32 targets[Slots][per_block], late = 0;  // a bit for each value of slot 0
    HASHRAND_UNROLL
    for (u32 k = 0; k < Slots; ++k) {
      const Slot own = slot(threadIdx.x, k);
      hasher.blocks[k] = own.block;
      HASHRAND_UNROLL
      for (u32 v = 0; v < per_block; ++v) {
        const u32 within = own.element + v * rows - tile_start;
        const bool is_late = k == 0 && within >= size;
        late |= u32(is_late) << v;
        const u32 cell = own.number < 0 ? size + ~own.number : within - is_late * size;
        targets[k][v] = cells + cell * sizeof(Out);
        asm volatile("" : "+r"(targets[k][v]), "+r"(late));  // or each round would work them out
      }
    }

    Bits held[per_block] = {};
    u32 buffer = 0;
    HASHRAND_NO_UNROLL
    for (u32 lap = 0; lap < laps; ++lap) {
      u32 moved = lap * bands.lap_blocks, round = 0;
      HASHRAND_NO_UNROLL
      do {
        hasher.hash(lap * bands.rounds + round, moved, [&](u32 k, const Bits* values) {
          HASHRAND_UNROLL
          for (u32 v = 0; v < per_block; ++v) {
            const Bits due = k == 0 && late >> v & 1 ? held[v] : values[v];
            *shared_at<Bits>(targets[k][v] + buffer) = due;
            if (k == 0) held[v] = values[v];
          }
        });
        moved += bands.block_step, buffer ^= bands.buffer_bytes;
      } while (++round < bands.rounds);
    }
  }

  // A tile is one run, so one warp copies.
  __device__ __forceinline__ void copy_tiles(Relay relay, u32) const {
    u32 buffer = 0;
    HASHRAND_NO_UNROLL
    for (u32 lap = 0; lap < laps; ++lap) {
      HASHRAND_NO_UNROLL
      for (u32 round = 0; round < bands.rounds; ++round, buffer ^= bands.buffer_bytes) {
        const i32 tile = tile_start + round * size;
        const i32 begin = max(own_begin, tile), end = min(own_end, tile + i32(size));
        const u64 out = start + lap * bands.lap_bytes + begin * sizeof(Out);
        relay.take();
        if (begin < end && is_elected()) {
          const u32 cell = cells + buffer + (begin - tile) * sizeof(Out);
          start_copy(cell, out, (end - begin) * sizeof(Out));
        }
        relay.give_back();
      }
    }
  }

  __device__ __forceinline__ void mend(u32 thread, u32 tile, u32 k, u32 v) const {
    const Slot own = slot(thread, k);
    const u64 moved = tile / bands.rounds * bands.lap + tile % bands.rounds * size;
    if (own.number >= 0) mender.fill(first + moved + own.element + v * rows);
  }

  // No whole sector has a plane's first few elements, or its last.
  __device__ __forceinline__ void mend_ends() const {
    HASHRAND_NO_UNROLL
    for (u32 i = threadIdx.x; i < laps * per_sector; i += blockDim.x) {
      const i32 head = i % per_sector, tail = own_end + head;
      const bool has_head = !passed && head < own_begin;
      const bool has_tail = plane_end <= bands.length && tail < plane_end;
      mender.fill(first + i / per_sector * bands.lap + (has_head ? head : tail), own_end,
                  has_head + has_tail);
    }
  }
};

template <class Engine, class S, class Out, int Slots, int... Known>
__global__ void __launch_bounds__(Crew::most_threads, 1)
    fill_bands(const __grid_constant__ CutFill<Bands, S> fill) {
  const BandFill<Engine, S, Out, Slots, Layout<Known...>> own = {fill};
  relay_tiles<Engine, Out, Slots>(fill, own);
  own.mend_ends();
}

}  // namespace hashrand
