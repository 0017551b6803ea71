// Fills a layout whose columns, which have consecutive positions, lie anywhere in memory. A thread
// block moves a tile of some rows along a band of them, and hashes it into a ring of runs in shared
// memory. A run is copied out once all its columns are there, so a band hashes no block twice.
#pragma once

#include "relay.cuh"

namespace hashrand {

template <class Engine, class S, class Out, int Slots, class L> struct RingFill {
  using Bits = BitsOf<Out>;
  static constexpr u32 per_block = values_per_block<S>, unit = sizeof(Out);

  // Where a block's values go, in cells from their row's, for each lead that its row may have.
  struct Targets { Vector<u16, per_block> of_lead[per_block]; };

  const CutFill<Rings, S>& fill;
  const Rings& rings = fill.cut;
  const Mender<Engine, S, Out, L> mender = {fill.walk, fill.sampler};
  const u32 cells = dynamic_cells();
  Targets* const targets = shared_at<Targets>(cells + rings.targets_at);
  Copy* const copies = shared_at<Copy>(cells + rings.copies_at);
  Rings::Ends* const ends = shared_at<Rings::Ends>(cells + rings.ends_at);

  const u32 strip = blockIdx.x / rings.down, down = blockIdx.x % rings.down;
  const u64 top = u64(strip / rings.across) * rings.rows + u64(down) * rings.tile_rows;
  const u64 left = u64(strip % rings.across) * rings.width, first = top * rings.columns + left;
  const u32 runs = rings.group.quotient(u32(lesser(rings.columns - left, u64(rings.width))));
  const bool is_last = down + 1 == rings.down;
  const bool yields_head = rings.overlaps && down, takes_tail = rings.overlaps && !is_last;

  struct Slot { u32 row, block; };
  __device__ __forceinline__ Slot slot(u32 thread, u32 k) const {
    const u32 number = lesser(thread + k * rings.crew.hashers, rings.crew.hashes - 1);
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
    ends[run] = {u8(head), u8(tail)};
  }

  __device__ __forceinline__ void hash_tiles(Hasher<Engine, S, Out, Slots>& hasher) const {
    u32 row_cells[Slots], own_targets[Slots];
    HASHRAND_UNROLL
    for (u32 k = 0; k < Slots; ++k) {
      const auto [row, block] = slot(threadIdx.x, k);
      const u64 position = mender.place(first + row * rings.columns).position;
      hasher.blocks[k] = u32(position / per_block) + block;
      own_targets[k] = __cvta_generic_to_shared(&targets[1 + block].of_lead[position % per_block]);
      const u32 in_layer = rings.layer_rows.remainder(row);
      row_cells[k] = cells + (row - in_layer) * rings.group.size * unit;
      if (in_layer) row_cells[k] += u32(mender.place(in_layer * rings.columns).out);
      // Or each round would work them out again.
      asm volatile("" : "+r"(hasher.blocks[k]), "+r"(row_cells[k]), "+r"(own_targets[k]));
    }
    const bool has_last_slot = threadIdx.x + (Slots - 1) * rings.crew.hashers < rings.crew.hashes;

    u32 round = 0, moved = 0;
    HASHRAND_NO_UNROLL
    do {
      hasher.hash(round, moved, [&](u32 k, const Bits* values) {
        const auto pairs =
            *shared_at<Vector<u32, per_block / 2>>(own_targets[k] + moved * sizeof(Targets));
        HASHRAND_UNROLL
        for (u32 v = 0; v < per_block; ++v) {
          // One instruction picks a target from its pair, scales it and adds it.
          const u32 cell = __dp2a_lo(pairs.item[v / 2], unit << v % 2 * 8, row_cells[k]);
          if (k + 1 < Slots || has_last_slot) *shared_at<Bits>(cell) = values[v];
        }
      });
      moved += rings.blocks;
    } while (++round < rings.rounds);
  }

  __device__ __forceinline__ void copy_tiles(Relay relay, u32 warp) const {
    const bool has_ends = rings.has_ends && !(yields_head && takes_tail);
    const u32 share = rings.crew.runs_per_warp, lane = threadIdx.x % 32;
    u32 due = 0;
    HASHRAND_NO_UNROLL
    for (u32 round = 1; round <= rings.rounds; ++round) {
      const u32 begin = due + warp * share;
      due = lesser(rings.group.quotient(round * rings.blocks * per_block - rings.delay), runs);
      const u32 count = begin < due ? lesser(due - begin, share) : 0;
      relay.take();
      start_copies(copies + begin, count);
      if (has_ends && lane < count) {
        const Copy copy = copies[begin + lane];
        const auto [head, tail] = ends[begin + lane];
        store_few<Bits>(copy.cell - head, copy.out - head, head);
        store_few<Bits>(copy.cell + copy.bytes, copy.out + copy.bytes, tail);
      }
      relay.give_back();
    }
  }

  __device__ __forceinline__ void mend(u32 thread, u32 round, u32 k, u32 v) const {
    const auto [row, block] = slot(thread, k);
    const u64 start = first + row * rings.columns;
    const u32 column = (round * rings.blocks + block) * per_block + v;
    mender.fill(start + column - mender.place(start).position % per_block);
  }
};

template <class Engine, class S, class Out, int Slots, int... Known>
__global__ void __launch_bounds__(Crew::most_threads, 1)
    fill_rings(const __grid_constant__ CutFill<Rings, S> fill) {
  const RingFill<Engine, S, Out, Slots, Layout<Known...>> own = {fill};
  own.describe_columns();
  relay_tiles<Engine, Out, Slots>(fill, own);
}

}  // namespace hashrand
