// Fills a layout whose columns, which have consecutive positions, lie anywhere in memory. A thread
// block moves a tile of some rows along a band of them, and hashes it into a ring of runs in shared
// memory. A run is copied out once all its columns are there, so a band hashes no block twice.
#pragma once

#include "relay.cuh"

namespace hashrand {

template <class Engine, class S, class Out, int Slots> struct RingFill {
  using Bits = BitsOf<Out>;
  static constexpr u32 per_block = values_per_block<S>, unit = sizeof(Out);

  // Where a block's values go, in cells from their row's, for each lead that its row may have.
  struct Targets { Vector<u16, per_block> of_lead[per_block]; };

  const CutFill<Rings, S>& fill;
  const Rings& rings = fill.cut;
  const Mender<Engine, S, Out, AnyAxes> mender = {fill.walk, fill.sampler};
  const u32 cells = dynamic_cells();
  Targets* const targets = shared_at<Targets>(cells + rings.targets_at);
  Rings::Run* const runs = shared_at<Rings::Run>(cells + rings.runs_at);
  const u32 left = blockIdx.x / rings.crew.apart * rings.width;
  const u32 run_count = rings.group.quotient(lesser(rings.columns - left, rings.width));

  // A band's first row within its plane.
  __device__ __forceinline__ u32 top(u32 band) const {
    return rings.down.remainder(band) * rings.tile_rows;
  }

  // Rows after the last wrap around, to a later column.
  struct Start { u32 row, column; };
  __device__ __forceinline__ Start start_of(u32 row) const {
    return row < rings.rows ? Start{row, 0} : Start{row - rings.rows, rings.to_next};
  }

  __device__ __forceinline__ u64 first_of(u32 band, u32 row) const {
    const Start start = start_of(top(band) + row);
    return (u64(rings.down.quotient(band)) * rings.rows + start.row) * rings.columns + start.column;
  }

  // Those that lie as a plane's first band does are of kind 0. Any other is like those at the same
  // place in their planes, as far as a kind has the bits to say so.
  __device__ __forceinline__ u32 kind_of(u32 band) const {
    if (rings.period.remainder(top(band)) + rings.hashed_rows <= u32(rings.period.size)) return 0;
    const u32 from_last = u32(rings.down.size) - rings.down.remainder(band);
    return from_last <= Rings::most_places ? from_last
                                           : Rings::most_places + 1 + band / rings.crew.apart;
  }

  __device__ __forceinline__ Lap lap(u32 band) const {
    const Place first = mender.place(first_of(band, 0));
    const u64 position = first.position + left;
    return {fill.walk.out.data + first.out, u32(position / per_block),
            kind_of(band) * per_block + u32(position % per_block), rings.rounds};
  }

  struct Slot { u32 row, block; };
  __device__ __forceinline__ Slot slot(u32 thread, u32 k) const {
    const u32 number = lesser(thread + k * rings.crew.hashers, rings.crew.hashes - 1);
    const u32 slow = rings.abreast.quotient(number), fast = number - slow * rings.abreast.size;
    return rings.do_lanes_go_along ? Slot{slow, fast} : Slot{fast, slow};
  }

  // A run lies in its sectors as it will in memory, or the copy would write them in parts. A lap
  // moves them all by its own place in a sector.
  __device__ __forceinline__ void describe_columns(u32 phase) const {
    const u32 group = rings.group.size, blocks = rings.rounds * rings.blocks;
    HASHRAND_NO_UNROLL
    for (u32 i = threadIdx.x; i < (blocks + 1) * per_block; i += blockDim.x) {
      // The first blocks' values may come before the band, and so in runs before its first.
      const u32 column = i + per_block * (group - 1), within = rings.group.remainder(column);
      const u32 run = rings.group.quotient(column) - per_block;
      const u32 place = max(min(i32(run), i32(rings.last_run)) + i32(rings.early_runs), 0);
      const u32 earlier = phase * (rings.early_runs + rings.last_run + 1);
      const u32 turn = (earlier + place) * rings.loops % rings.turns;
      const u64 out = rings.column_outs.of(left + (place - rings.early_runs) * group);
      const u32 cell = turn / rings.loops * rings.pitch + u32(out) % sector_bytes;
      const u16 target = u16((cell + u32(rings.column_outs.of(within))) / unit);
      HASHRAND_UNROLL
      for (u32 lead = 0; lead < per_block; ++lead) {
        const u32 block = (i + lead) / per_block - 1, value = (i + lead) % per_block;
        if (block < blocks) targets[phase * blocks + block].of_lead[lead].item[value] = target;
      }
      if (within || run >= run_count) continue;
      const u32 in_cycle = rings.cycle.remainder(left + run * group);
      const bool has_next = rings.to_next && in_cycle + rings.to_next < u32(rings.cycle.size);
      const bool has_previous = rings.to_next && in_cycle >= rings.to_next;
      runs[phase * run_count + run] = {out, cells + cell, has_previous, has_next};
    }
  }

  template <class AnyHasher>
  __device__ __forceinline__ void hash_tiles(AnyHasher& hasher, const LapList& laps) const {
    u32 row_cells[Slots], in_layer[Slots], own_targets[Slots];
    HASHRAND_UNROLL
    for (u32 k = 0; k < Slots; ++k) {
      const u32 row = slot(hasher.thread, k).row;
      in_layer[k] = rings.layer_rows.remainder(row);
      row_cells[k] = cells + (row - in_layer[k]) * rings.group.size * unit;
    }
    rings.row_outs.add(row_cells, in_layer);
    const auto set_up = [&](const Lap& lap) {
      const u32 thread = unknown(hasher.thread), first = lap.kind < per_block ? 0 : top(lap.band);
      const u64 before = lap.kind % per_block - rings.row_positions.of(first);
      u32 rows[Slots], blocks[Slots];
      u64 positions[Slots];
      HASHRAND_UNROLL
      for (u32 k = 0; k < Slots; ++k) {
        const Slot own = slot(thread, k);
        const Start start = start_of(first + own.row);
        rows[k] = start.row, blocks[k] = own.block, positions[k] = before + start.column;
      }
      rings.row_positions.add(positions, rows);
      HASHRAND_UNROLL
      for (u32 k = 0; k < Slots; ++k) {
        const auto* const own = &targets[blocks[k]].of_lead[positions[k] % per_block];
        hasher.blocks[k] = unknown(u32(positions[k] / per_block) + blocks[k]);
        own_targets[k] = unknown(__cvta_generic_to_shared(own));
      }
    };

    const u32 last = unknown(hasher.thread + (Slots - 1) * rings.crew.hashers);
    u32 pickers[] = {unit, unit << 8};
    hasher.order.apply(pickers);
    if (hasher.order.swaps) pickers[0] = kept(pickers[0]), pickers[1] = kept(pickers[1]);
    u32 moved = 0;
    laps.for_each_tile(set_up, [&](const Lap& lap, u32 round) {
      const u32 shift = u32(lap.out) % sector_bytes;
      hasher.hash(lap, round, rings.blocks, [&](u32 k, auto& values) {
        const auto pairs = *shared_at<Vector<u32, per_block / 2>>(own_targets[k] + moved);
        HASHRAND_UNROLL
        for (u32 v = 0; v < per_block; ++v) {
          // One instruction picks a target from its pair, scales it and adds it.
          const u32 cell = __dp2a_lo(pairs.item[v / 2], pickers[v % 2], row_cells[k]);
          if (k + 1 < Slots || last < rings.crew.hashes) *shared_at<Bits>(cell + shift) = values[v];
        }
      });
      moved = moved == rings.last_targets ? 0 : moved + rings.targets_step;
    });
  }

  // Where tiles overlap, the upper one copies the sector that they share.
  __device__ __forceinline__ void copy_tiles(Copier<Bits> copier, const LapList& laps) const {
    const u32 share = rings.crew.runs_per_warp, left_out = rings.crew.left_to_seams;
    u32 phase = 0;
    laps.for_each([&](const Lap& lap) {
      const u32 down = rings.down.remainder(lap.band);
      const bool is_last = rings.down.is_last(lap.band);
      const u32 length = (is_last ? rings.last_rows : rings.tile_rows) * rings.group.size * unit;
      u32 due = 0;
      HASHRAND_NO_UNROLL
      for (u32 round = 1; round <= rings.rounds; ++round) {
        const u32 own = due + copier.warp * share + copier.lane;
        due = rings.group.quotient(round * rings.blocks * per_block - rings.delay);
        Copy run = {};
        if (copier.lane < share && own < lesser(due, run_count)) {
          const Rings::Run whole = runs[phase * run_count + own];
          const u32 cell = whole.cell + u32(lap.out) % sector_bytes, last = cell + length;
          const bool is_overlapped = down ? rings.overlaps : whole.has_previous;
          const u32 skipped = is_overlapped ? sector_bytes - 1 : left_out;
          const bool goes_on = is_last ? whole.has_next : rings.overlaps;
          const u32 begin = (cell + skipped) & ~skipped;
          const u32 end = goes_on ? last + -last % sector_bytes : last & ~left_out;
          run = {lap.out + whole.out + (begin - cell), begin, end - begin};
        }
        copier.take(run);
      }
      phase = phase + 1 == rings.phases ? 0 : phase + 1;
    });
  }

  template <class Mend>
  __device__ __forceinline__ void find(u32 thread, Lap lap, u32 round, u32 k, Mend mend) const {
    const Slot own = slot(thread, k);
    const u64 start = first_of(lap.band, own.row) + left, position = mender.place(start).position;
    const u32 block = round * rings.blocks + own.block;
    const u64 first = start + block * per_block - position % per_block;
    mend(u32(position / per_block) + block, [&](u32 v) { return first + v; });
  }
};

template <class Engine, class S, class Out, int Slots, int Swaps, int Straddles>
__global__ void __launch_bounds__(Crew::most_threads, 1)
    fill_rings(const __grid_constant__ CutFill<Rings, S> fill) {
  const RingFill<Engine, S, Out, Slots> own = {fill};
  HASHRAND_NO_UNROLL
  for (u32 phase = 0; phase < fill.cut.phases; ++phase) own.describe_columns(phase);
  relay_tiles<Engine, Out, Slots, Swaps, Straddles>(fill, own);
}

}  // namespace hashrand
