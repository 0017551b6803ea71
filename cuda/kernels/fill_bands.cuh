// Fills a transposed layout of few rows, in whole sectors. A thread block moves a tile of all rows
// along the columns, and hashes it into one of two buffers, where it lies as it will in memory.
// What its last blocks have beyond it waits in registers, so a band hashes no block twice.
#pragma once

#include "relay.cuh"

namespace hashrand {

template <class Engine, class S, class Out, int Slots> struct BandFill {
  using Bits = BitsOf<Out>;
  static constexpr u32 per_block = values_per_block<S>, per_sector = sector_bytes / sizeof(Out);

  const CutFill<Bands, S>& fill;
  const Bands& bands = fill.cut;
  const Mender<Engine, S, Out, AnyAxes> mender = {fill.walk, fill.sampler};
  const u32 cells = dynamic_cells();
  const u32 rows = bands.rows.size, size = bands.crew.hashes * per_block;  // of a tile

  __device__ __forceinline__ u64 first_of(u32 band) const {
    return bands.pieces.plane(band) * bands.pieces.way + bands.pieces.passed(band);
  }

  __device__ __forceinline__ Lap lap(u32 band) const {
    const Place first = mender.place(first_of(band));
    const u64 out = fill.walk.out.data + first.out;
    const u32 kind = u32(out) % sector_bytes * per_block + u32(first.position) % per_block;
    const u32 rounds = (bands.pieces.length_of(band) + bands.slack - 1) / size + 1;
    return {out, u32(first.position / per_block), kind, rounds};
  }

  // Elements count from the band's first.
  __device__ __forceinline__ i32 sector_before(const Lap& lap, i32 element) const {
    return element - (u32(lap.out) / sizeof(Out) + u32(element)) % per_sector;
  }
  __device__ __forceinline__ i32 first_tile(const Lap& lap) const {
    return sector_before(lap, -i32((per_block - 1) * rows));
  }

  // A tile's hashes go through its rows, and then on to their next blocks. Slots count them from
  // the end, so that only a thread's first has values beyond the tile.
  struct Slot {
    i32 number;  // negative for a spare one
    u32 row, block;

    __device__ __forceinline__ i32 element(u32 lead, u32 rows) const {
      return (block * per_block - lead % per_block) * rows + row;
    }
  };
  __device__ __forceinline__ Slot slot(u32 thread, u32 k) const {
    const i32 number = bands.crew.hashes - 1 - thread - k * bands.crew.hashers;
    const u32 own = max(number, 0), block = bands.rows.quotient(own);
    return {number, own - block * rows, block};
  }

  template <class AnyHasher>
  __device__ __forceinline__ void hash_tiles(AnyHasher& hasher, const LapList& laps) const {
    u32 targets[Slots][per_block], late;  // a bit for each value of slot 0
    const auto set_up = [&](const Lap& lap) {
      const u32 thread = unknown(hasher.thread), lead = lap.kind % per_block;
      Slot slots[Slots];
      u64 positions[Slots];
      u32 own_rows[Slots];
      HASHRAND_UNROLL
      for (u32 k = 0; k < Slots; ++k) {
        slots[k] = slot(thread, k), own_rows[k] = slots[k].row, positions[k] = lead;
      }
      bands.row_positions.add(positions, own_rows);
      late = 0;
      HASHRAND_UNROLL
      for (u32 k = 0; k < Slots; ++k) {
        const Slot own = slots[k];
        const u32 first = own.element(positions[k], rows) - first_tile(lap);
        hasher.blocks[k] = u32(positions[k] / per_block) + own.block;
        HASHRAND_UNROLL
        for (u32 v = 0; v < per_block; ++v) {
          const u32 within = first + hasher.order.value_at(v) * rows;
          const bool is_late = k == 0 && within >= size;
          const u32 cell = own.number < 0 ? size + ~own.number : within - is_late * size;
          late = unknown(late | u32(is_late) << v);
          targets[k][v] = unknown(u32(cells + cell * sizeof(Out)));
        }
      }
    };

    Bits held[per_block] = {};
    u32 buffer = 0;
    laps.for_each_tile(set_up, [&](const Lap& lap, u32 round) {
      hasher.hash(lap, round, bands.block_step, [&](u32 k, auto& values) {
        HASHRAND_UNROLL
        for (u32 v = 0; v < per_block; ++v) {
          const Bits due = k == 0 && late >> v & 1 ? held[v] : values[v];
          *shared_at<Bits>(targets[k][v] + buffer) = due;
          if (k == 0) held[v] = values[v];
        }
      });
      buffer ^= bands.buffer_bytes;
    });
  }

  // A tile is one run, so one lane copies. The bands of a plane share it out in whole sectors.
  __device__ __forceinline__ void copy_tiles(Copier<Bits> copier, const LapList& laps) const {
    u32 buffer = 0;
    laps.for_each([&](const Lap& lap) {
      const Pieces& pieces = bands.pieces;
      const u64 passed = pieces.passed(lap.band);
      const i32 own_begin = passed ? sector_before(lap, per_sector - 1) : 0;
      const i32 own_end =
          lesser<u64>(sector_before(lap, pieces.length + per_sector - 1), pieces.way - passed);
      HASHRAND_NO_UNROLL
      for (u32 round = 0; round < lap.rounds; ++round, buffer ^= bands.buffer_bytes) {
        const i32 tile = first_tile(lap) + round * size;
        const i32 begin = max(own_begin, tile), end = min(own_end, tile + i32(size));
        const u32 count = begin < end && !copier.lane ? end - begin : 0, unit = sizeof(Out);
        copier.take({lap.out + begin * unit, cells + buffer + (begin - tile) * unit, count * unit});
      }
    });
  }

  template <class Mend>
  __device__ __forceinline__ void find(u32 thread, Lap lap, u32 round, u32 k, Mend mend) const {
    const Slot own = slot(thread, k);
    const u64 row = lap.kind % per_block + bands.row_positions.of(own.row);
    const u64 first = first_of(lap.band) + round * size + own.element(row, rows);
    mend(lap.block + round * bands.block_step + u32(row / per_block) + own.block,
         [&](u32 v) { return first + v * rows; });
  }
};

template <class Engine, class S, class Out, int Slots, int Swaps, int Straddles>
__global__ void __launch_bounds__(Crew::most_threads, 1)
    fill_bands(const __grid_constant__ CutFill<Bands, S> fill) {
  const BandFill<Engine, S, Out, Slots> own = {fill};
  relay_tiles<Engine, Out, Slots, Swaps, Straddles>(fill, own);
}

}  // namespace hashrand
