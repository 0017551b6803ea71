// Fills a layout whose fastest axes are short, both in positions and in memory. A thread block
// moves a box along the way that its runs of memory go on, and hashes it into one of two buffers.
// What a run has of its last sector waits in front of it in the other buffer.
#pragma once

#include "bulk_copy.cuh"
#include "layout.cuh"
#include "mend.cuh"
#include "tile_arguments.h"

namespace hashrand {

// In a round, a thread hashes `Slots` blocks. A warp copies `Passes` kinds of runs, up to `Repeats`
// of each.
template <class Engine, class S, class Out, int Slots, int Passes, int Repeats, class L>
struct BoxFill {
  using Bits = BitsOf<Out>;
  static constexpr u32 per_block = values_per_block<S>, unit = sizeof(Out);
  static_assert(Slots * per_block <= 32);

  const CutFill<Boxes, S>& fill;
  u32 cells;         // which start a sector, and have one in front
  u64* run_offsets;  // in bytes from a box's start
  const Boxes& boxes = fill.cut;
  const Mender<Engine, S, Out, L> mender = {fill.walk, fill.sampler};

  const u32 band = blockIdx.x % boxes.bands, plane = blockIdx.x / boxes.bands;
  const u32 layer = plane % boxes.apart;
  const u64 passed = u64(band) * boxes.rounds * boxes.run_length;
  const u64 first =
      passed + layer * boxes.layer + boxes.at(boxes.planes, plane / boxes.apart).index;
  // The shuffles show the compiler that these are uniform.
  const u32 laps = from_lane(u32((boxes.layers - 1 - layer) / boxes.apart + 1), 0);
  const u32 band_bytes =
      from_lane(u32(lesser(boxes.way - passed, u64(boxes.rounds * boxes.run_length))) * unit, 0);
  const u64 start = from_lane(fill.walk.out.data + mender.place(first).out, 0);

  // Neighbouring lanes take blocks whose values are neighbours in memory, as far as there are any.
  __device__ __forceinline__ u32 spread(u32 number) const {
    if (number >= boxes.spread_hashes) return number;
    const u32 apart = boxes.spread_positions, each = apart / per_block;
    const u32 rows = boxes.spread_rows.size;
    const u32 turn = boxes.spread_rows.quotient(number), row = number - turn * rows;
    if (turn < each) return row / per_block * apart + row % per_block * each + turn;
    const u32 extra = (number - each * rows) * per_block, later = boxes.spread_rows.quotient(extra);
    return (extra - later * rows) / per_block * apart + each * per_block + later;
  }

  // A spare slot's columns are past the end of a line.
  struct Slot { Boxes::Offsets line; u32 block, column; };
  __device__ __forceinline__ Slot slot(u32 thread, u32 k) const {
    const u32 number = spread(thread + k * blockDim.x), own = boxes.blocks.quotient(number);
    const u32 blocks = boxes.blocks.size;
    const u32 block = number < boxes.hashes ? number - own * blocks : blocks + 1;
    const Boxes::Offsets line = boxes.at(boxes.lines, own);
    const u64 position = mender.place(first + line.index).position;
    return {line, u32(position / per_block) + block, block * per_block - u32(position) % per_block};
  }

  // Runs of one kind lie alike in their sectors.
  struct Kind { u64 out; u32 cell, runs; };
  __device__ __forceinline__ Kind kind(u32 number) const {
    const u32 rest = number / boxes.kinds_abreast, own = number - rest * boxes.kinds_abreast;
    const u32 run = rest * boxes.runs_abreast + own;
    if (run >= boxes.run_count) return {};
    const u32 runs = (boxes.runs_abreast - 1 - own) / boxes.kinds_abreast + 1;
    return {run_offsets[run], boxes.at(boxes.runs, run).cell, runs};
  }

  // A box's runs are `length` bytes long, and its first lies at `out` and at `cell`.
  struct Tile { u64 out; u32 cell, length; bool is_first, is_last; };

  __device__ __forceinline__ void copy(const Tile& tile, const Kind& kind) const {
    const u32 cell = tile.cell + kind.cell;
    const i32 begin = tile.is_first ? -cell % vector_bytes : -(cell % sector_bytes);
    const u32 rest = (cell + tile.length) & (tile.is_last ? vector_bytes : sector_bytes) - 1;
    const i32 bytes = tile.length - rest - begin;
    if (!kind.runs || (tile.is_last && bytes <= 0) || !is_elected()) return;
    u64 to = tile.out + kind.out + begin;
    HASHRAND_UNROLL
    for (u32 k = 0; k < Repeats; ++k, to += boxes.repeat_bytes) {
      const u32 from = cell + begin + k * boxes.repeat_cell;
      if (k + 1 < Repeats || k < kind.runs) start_copy(from, to, bytes);
    }
    commit_copies();
  }

  // These two see to one run, with the lanes beside this thread.
  static constexpr u32 lanes_bytes = Boxes::run_lanes * unit;

  __device__ __forceinline__ void carry(u32 end, u32 next_start) const {
    HASHRAND_UNROLL
    for (u32 back = unit; back <= sector_bytes; back += lanes_bytes) {
      *shared_at<Bits>(next_start - back) = *shared_at<Bits>(end - back);
    }
  }

  // No copy has a band's first few values, or its last.
  __device__ __forceinline__ void store_ends(const Tile& tile, u32 run_cell) const {
    const u32 cell = tile.cell + run_cell, own = threadIdx.x % Boxes::run_lanes * unit;
    const u64 out = tile.out + run_offsets[threadIdx.x / Boxes::run_lanes];
    const u32 head = tile.is_first ? lesser(-cell % vector_bytes, tile.length) : 0;
    const u32 rest = tile.is_last ? (cell + tile.length) % vector_bytes : 0;
    const u32 tail = tile.is_first ? lesser(rest, tile.length) : rest;
    HASHRAND_UNROLL
    for (u32 done = 0; done < vector_bytes; done += lanes_bytes) {
      const i32 early = done + own, late = tile.length - unit - early;
      if (early < head) store_global(out + early, *shared_at<Bits>(cell + early));
      if (early < tail) store_global(out + late, *shared_at<Bits>(cell + late));
    }
  }

  __device__ __forceinline__ void store_common(RareTiles& rare) const {
    const u32 run = threadIdx.x / Boxes::run_lanes;
    const Boxes::Offsets own_run = boxes.at(boxes.runs, run);
    const bool has_run = run < boxes.run_count;
    if (has_run && threadIdx.x % Boxes::run_lanes == 0) {
      run_offsets[run] = mender.place(own_run.index).out;
    }
    const u32 spare = boxes.spare + threadIdx.x * unit;
    u32 blocks[Slots], targets[Slots][per_block];
    HASHRAND_UNROLL
    for (u32 k = 0; k < Slots; ++k) {
      const Slot own = slot(threadIdx.x, k);
      u32 columns[per_block];
      HASHRAND_UNROLL
      for (u32 v = 0; v < per_block; ++v) columns[v] = own.column + v, targets[k][v] = 0;
      boxes.add_cells(boxes.columns, columns, targets[k]);
      HASHRAND_UNROLL
      for (u32 v = 0; v < per_block; ++v) {
        const bool is_wanted = own.column + v < boxes.line_length;
        targets[k][v] = is_wanted ? own.line.cell + targets[k][v] : spare;
        asm volatile("" : "+r"(targets[k][v]));  // or each round would work it out again
      }
      blocks[k] = own.block;
    }
    const auto lookup = SharedLookup<typename S::Table>::load();
    const StreamView<Engine> stream = {&fill.walk.address.key};
    __syncthreads();
    Kind kinds[Passes];
    HASHRAND_UNROLL
    for (u32 pass = 0; pass < Passes; ++pass) {  // the last warps are the least busy
      kinds[pass] = from_lane(kind(((pass + 1) * blockDim.x - 1 - threadIdx.x) / 32), 0);
    }
    const bool has_last_slot =
        __any_sync(~0u, threadIdx.x + (Slots - 1) * blockDim.x < boxes.hashes);

    u32 carried = own_run.cell - threadIdx.x % Boxes::run_lanes * unit;
    asm volatile("" : "+r"(carried));
    const u32 rounds = from_lane((band_bytes / unit - 1) / boxes.run_length + 1, 0);
    const u32 middle_rounds = from_lane(max(rounds, 2u) - 2, 0);
    u32 buffer = 0;
    const auto first_cell = [&](u64 out) {
      return cells + buffer + u32(out) % sector_bytes;
    };
    HASHRAND_NO_UNROLL
    for (u32 lap = 0; lap < laps; ++lap) {
      u64 out = start + lap * boxes.lap_bytes;
      u32 moved = lap * boxes.lap_blocks, round = 0, cell = first_cell(out);
      HASHRAND_NO_UNROLL
      do {
        bool is_rare = false;
        HASHRAND_UNROLL
        for (u32 k = 0; k < Slots && (k + 1 < Slots || has_last_slot); ++k) {
          Out values[per_block];
          const Block block = stream.block(join(blocks[k] + moved, boxes.block_high), S::domain);
          is_rare |= common_values(fill.sampler, block, 0, lookup, values);
          HASHRAND_UNROLL
          for (u32 v = 0; v < per_block; ++v) {
            *shared_at<Bits>(cell + targets[k][v]) = bit_cast<Bits>(values[v]);
          }
        }
        rare.note(is_rare, lap * boxes.rounds + round);
        const u32 length = boxes.run_length * unit;
        Tile tile = {out, cell, length, false, false};
        out += length, moved += boxes.block_step;
        buffer ^= boxes.buffer_bytes, cell = first_cell(out);
        sync_with_copies();
        if (__builtin_expect(round - 1 < middle_rounds, 1)) {
          HASHRAND_UNROLL
          for (const Kind& own : kinds) copy(tile, own);
        } else {
          tile.is_first = !round, tile.is_last = round + 1 == rounds;
          if (tile.is_last) tile.length = band_bytes - round * length;
          HASHRAND_UNROLL
          for (const Kind& own : kinds) copy(tile, own);
          if (has_run) store_ends(tile, own_run.cell);
        }
        if (has_run && round + 1 < rounds) carry(tile.cell + length + carried, cell + carried);
        __syncwarp();
      } while (++round < rounds);
    }
    finish_copies();
  }

  // With a lane for each of the thread's values in that tile.
  __device__ __forceinline__ void mend_tile(u32 thread, u32 tile) const {
    const u32 lane = threadIdx.x % 32;
    const Slot own = slot(thread, lane / per_block % Slots);
    const u32 column = own.column + lane % per_block;
    if (column >= boxes.line_length) return;
    const u64 moved = u64(tile / boxes.rounds * boxes.apart) * boxes.layer +
                      tile % boxes.rounds * boxes.run_length;
    mender.fill(first + moved + own.line.index + boxes.at(boxes.columns, column).index);
  }
};

template <class Engine, class S, class Out, int Slots, int Passes, int Repeats, int... Known>
__global__ void __launch_bounds__(most_band_threads, 2)
    fill_boxes(const __grid_constant__ CutFill<Boxes, S> fill) {
  __shared__ u64 run_offsets[most_band_threads / Boxes::run_lanes];
  const BoxFill<Engine, S, Out, Slots, Passes, Repeats, Layout<Known...>> own = {
      fill, dynamic_cells() + sector_bytes, run_offsets};
  u8 tiles[most_band_tiles];
  RareTiles rare = {tiles};
  own.store_common(rare);
  rare.mend([&](u32 thread, u32 tile) { own.mend_tile(thread, tile); });
}

}  // namespace hashrand
