// Fills a layout whose columns, which have consecutive positions, lie anywhere in memory. A thread
// block moves a tile of some rows along a band of them, and hashes it into a ring of runs in shared
// memory. A run is copied out once all its columns are there, so a band hashes no block twice.
#pragma once

#include "bulk_copy.cuh"
#include "layout.cuh"
#include "mend.cuh"
#include "tile_arguments.h"

namespace hashrand {

// In a round, a thread hashes `Slots` blocks, and a warp starts up to `Copies` copies. With a loop
// for either, the compiler would load the round keys again in each.
template <class Engine, class S, class Out, int Slots, int Copies, class L> struct RingFill {
  using Bits = BitsOf<Out>;
  static constexpr u32 per_block = values_per_block<S>, unit = sizeof(Out);
  static constexpr u32 per_vector = vector_bytes / unit;
  static_assert(Slots * per_block <= 32);

  // Where a block's values go, in cells from their row's, for each lead that its row may have.
  struct Targets { Vector<u16, per_block> of_lead[per_block]; };

  const CutFill<Rings, S>& fill;
  const Rings& rings = fill.cut;
  const Mender<Engine, S, Out, L> mender = {fill.walk, fill.sampler};
  const u32 cells = dynamic_cells();
  Targets* const targets = shared_at<Targets>(cells + rings.targets_at);
  Rings::Copy* const copies = shared_at<Rings::Copy>(cells + rings.copies_at);
  Rings::Ends* const ends = shared_at<Rings::Ends>(cells + rings.ends_at);

  const u32 strip = blockIdx.x / rings.down, down = blockIdx.x % rings.down;
  const u64 top = u64(strip / rings.across) * rings.rows + u64(down) * rings.tile_rows;
  const u64 left = u64(strip % rings.across) * rings.width, first = top * rings.columns + left;
  const u32 runs = rings.group.quotient(u32(lesser(rings.columns - left, u64(rings.width))));
  const bool is_last = down + 1 == rings.down;
  const bool yields_head = rings.overlaps && down, takes_tail = rings.overlaps && !is_last;

  struct Slot { u32 row, block; };
  __device__ __forceinline__ Slot slot(u32 thread, u32 k) const {
    const u32 number = lesser(thread + k * blockDim.x, rings.hashes - 1);
    const u32 slow = rings.abreast.quotient(number), fast = number - slow * rings.abreast.size;
    return rings.do_lanes_go_along ? Slot{slow, fast} : Slot{fast, slow};
  }

  // A run lies in its sectors as it will in memory, or the copy would write them in parts.
  __device__ __forceinline__ void describe_columns() const {
    const u32 group = rings.group.size;
    HASHRAND_NO_UNROLL
    for (u32 i = threadIdx.x; i < (rings.rounds * rings.blocks + 1) * per_block; i += blockDim.x) {
      // The first blocks' values may come before the band, and so in runs before its first.
      const u32 column = i + per_block * (group - 1), turn = rings.group.quotient(column);
      const u32 within = column - turn * group, run = turn - per_block;
      const u64 start = fill.walk.out.data + mender.place(first + i32(run * group)).out;
      const u32 cell = rings.ring.remainder(turn) * rings.pitch + u32(start) % sector_bytes;
      const u16 target = u16((cell + u32(mender.place(within).out)) / unit);
      HASHRAND_UNROLL
      for (u32 lead = 0; lead < per_block; ++lead) {
        targets[(i + lead) / per_block].of_lead[lead].item[(i + lead) % per_block] = target;
      }
      if (!within && run < runs) describe_copy(run, start, cells + cell);
    }
  }

  __device__ __forceinline__ void describe_copy(u32 run, u64 start, u32 cell) const {
    const u32 length = (is_last ? rings.last_rows : rings.tile_rows) * rings.group.size * unit;
    const u32 begin = yields_head ? -cell % sector_bytes : 0;
    const u32 end = length + (takes_tail ? -(cell + length) % sector_bytes : 0);
    const u32 head = -(cell + begin) % vector_bytes, tail = (cell + end) % vector_bytes;
    copies[run] = {start + begin + head, cell + begin + head, end - tail - begin - head};
    ends[run] = {{u8(head / unit), u8(tail / unit)}};
  }

  // Of the runs from `begin` to `end`, by the last warps, which have the fewest copies to start.
  __device__ __forceinline__ void store_ends(u32 begin, u32 end) const {
    const u32 thread = blockDim.x - 1 - threadIdx.x, run = begin + thread / (2 * per_vector);
    if (run >= end) return;
    const Rings::Copy copy = copies[run];
    const i32 step = thread % (2 * per_vector) - per_vector;
    const i32 offset = step * unit + (step < 0 ? 0 : copy.bytes);
    if (u32(step < 0 ? ~step : step) >= ends[run].counts[step >= 0]) return;
    store_global(copy.out + offset, *shared_at<Bits>(copy.cell + offset));
  }

  __device__ __forceinline__ void store_common(RareTiles& rare) const {
    describe_columns();
    u32 blocks[Slots], row_cells[Slots], own_targets[Slots];
    HASHRAND_UNROLL
    for (u32 k = 0; k < Slots; ++k) {
      const auto [row, block] = slot(threadIdx.x, k);
      const u64 position = mender.place(first + row * rings.columns).position;
      blocks[k] = u32(position / per_block) + block;
      own_targets[k] = __cvta_generic_to_shared(&targets[1 + block].of_lead[position % per_block]);
      const u32 in_layer = rings.layer_rows.remainder(row);
      row_cells[k] = cells + (row - in_layer) * rings.group.size * unit;
      if (in_layer) row_cells[k] += u32(mender.place(in_layer * rings.columns).out);
      // Or each round would work them out again.
      asm volatile("" : "+r"(blocks[k]), "+r"(row_cells[k]), "+r"(own_targets[k]));
    }
    const bool has_last_slot = threadIdx.x + (Slots - 1) * blockDim.x < rings.hashes;
    const bool has_ends = rings.has_ends && !(yields_head && takes_tail);
    const auto lookup = SharedLookup<typename S::Table>::load();
    const StreamView<Engine> stream = {&fill.walk.address.key};
    __syncthreads();

    u32 run = from_lane(threadIdx.x / 32, 0);  // which shows the compiler that it is uniform
    u32 round = 0, moved = 0, copied = 0;
    HASHRAND_NO_UNROLL
    do {
      bool is_rare = false;
      HASHRAND_UNROLL
      for (u32 k = 0; k < Slots; ++k) {
        Out values[per_block];
        const Block block = stream.block(join(blocks[k] + moved, rings.block_high), S::domain);
        is_rare |= common_values(fill.sampler, block, 0, lookup, values);
        const auto pairs =
            *shared_at<Vector<u32, per_block / 2>>(own_targets[k] + moved * sizeof(Targets));
        HASHRAND_UNROLL
        for (u32 v = 0; v < per_block; ++v) {
          // One instruction picks a target from its pair, scales it and adds it.
          const u32 cell = __dp2a_lo(pairs.item[v / 2], unit << v % 2 * 8, row_cells[k]);
          if (k + 1 < Slots || has_last_slot) *shared_at<Bits>(cell) = bit_cast<Bits>(values[v]);
        }
      }
      rare.note(is_rare, round);
      moved += rings.blocks;
      const u32 due = lesser(rings.group.quotient(moved * per_block - rings.delay), runs);
      sync_with_copies();
      HASHRAND_UNROLL
      for (u32 k = 0; k < Copies && run < due; ++k, run += blockDim.x / 32) {
        const Rings::Copy copy = copies[run];
        if (is_elected()) start_copy(copy.cell, copy.out, copy.bytes);
      }
      commit_copies();
      if (has_ends) store_ends(copied, due);
      copied = due;
    } while (++round < rings.rounds);
    finish_copies();
  }

  // With a lane for each of the thread's values in that tile.
  __device__ __forceinline__ void mend_tile(u32 thread, u32 round) const {
    const u32 lane = threadIdx.x % 32;
    const auto [row, block] = slot(thread, lane / per_block % Slots);
    const u64 start = first + row * rings.columns;
    const u32 column = (round * rings.blocks + block) * per_block + lane % per_block;
    mender.fill(start + column - mender.place(start).position % per_block);
  }
};

template <class Engine, class S, class Out, int Slots, int Copies, int... Known>
__global__ void __launch_bounds__(most_band_threads, 2)
    fill_rings(const __grid_constant__ CutFill<Rings, S> fill) {
  const RingFill<Engine, S, Out, Slots, Copies, Layout<Known...>> own = {fill};
  u8 tiles[most_band_tiles];
  RareTiles rare = {tiles};
  own.store_common(rare);
  rare.mend([&](u32 thread, u32 round) { own.mend_tile(thread, round); });
}

}  // namespace hashrand
