// Fills a layout whose columns, which have consecutive positions, lie anywhere in memory. A thread
// block moves a tile of some rows along a band of them, and hashes it into a ring of runs in shared
// memory. A run is copied out once all its columns are there, so a band hashes no block twice.
#pragma once

#include "relay.cuh"
#include "seams.cuh"

namespace hashrand {

template <class Engine, class S, class Out, int Slots, int Swaps, class L> struct RingFill {
  using Bits = BitsOf<Out>;
  static constexpr u32 per_block = values_per_block<S>, unit = sizeof(Out);

  // Where a block's values go, in cells from their row's, for each lead that its row may have.
  struct Targets { Vector<u16, per_block> of_lead[per_block]; };

  const CutFill<Rings, S>& fill;
  const Rings& rings = fill.cut;
  const Mender<Engine, S, Out, L> mender = {fill.walk, fill.sampler};
  const StoreOrder<Swaps> order = {};
  const u32 cells = dynamic_cells();
  Targets* const targets = shared_at<Targets>(cells + rings.targets_at);
  Rings::Run* const runs = shared_at<Rings::Run>(cells + rings.runs_at);
  const u64 left = u64(blockIdx.x / rings.crew.apart) * rings.width;
  const u32 run_count = rings.group.quotient(u32(lesser(rings.columns - left, u64(rings.width))));

  // A band's first row within its plane, and that plane's first element.
  __device__ __forceinline__ u64 top(u32 band) const {
    return u64(band % rings.down) * rings.tile_rows;
  }
  __device__ __forceinline__ u64 plane(u32 band) const {
    return band / rings.down * rings.rows * rings.columns;
  }

  // A row's first element within its plane. Those after the last wrap around.
  __device__ __forceinline__ u64 start_of(u64 row) const {
    const bool wraps = row >= rings.rows;
    return (row - wraps * rings.rows) * rings.columns + wraps * rings.to_next;
  }

  // Those that lie as a plane's first band does are of kind 0, and all last ones are alike too.
  __device__ __forceinline__ u32 kind_of(u32 band) const {
    const u64 within = top(band) - rings.by_period.quotient(top(band)) * rings.period;
    if (within + rings.hashed_rows <= rings.period) return 0;
    return band % rings.down + 1 == rings.down ? 1 : 2 + band / rings.crew.apart;
  }

  __device__ __forceinline__ Lap lap(u32 band) const {
    const Place first = mender.place(plane(band) + top(band) * rings.columns);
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
  __device__ __forceinline__ void describe_columns() const {
    const u32 group = rings.group.size, count = (rings.rounds * rings.blocks + 1) * per_block;
    HASHRAND_NO_UNROLL
    for (u32 i = threadIdx.x; i < count; i += blockDim.x) {
      // The first blocks' values may come before the band, and so in runs before its first.
      const u32 column = i + per_block * (group - 1), within = rings.group.remainder(column);
      const u32 run = rings.group.quotient(column) - per_block;
      const u32 turn = max(i32(run + rings.early_runs), 0) * rings.loops % rings.turns;
      const u64 out = mender.place(left + i32(run * group)).out;
      const u32 cell = turn / rings.loops * rings.pitch + u32(out) % sector_bytes;
      const u16 target = u16((cell + u32(mender.place(within).out)) / unit);
      HASHRAND_UNROLL
      for (u32 lead = 0; lead < per_block; ++lead) {
        targets[(i + lead) / per_block].of_lead[lead].item[(i + lead) % per_block] = target;
      }
      if (within || run >= run_count) continue;
      const u64 first = left + run * group;
      const u64 in_cycle = first - rings.by_cycle.quotient(first) * rings.cycle;
      runs[run] = {out, cells + cell, rings.to_next && in_cycle >= rings.to_next,
                   rings.to_next && in_cycle + rings.to_next < rings.cycle};
    }
  }

  __device__ __forceinline__ void hash_tiles(Hasher<Engine, S, Out, Slots>& hasher,
                                             const LapList& laps) const {
    u32 row_cells[Slots] = {}, own_targets[Slots];
    HASHRAND_NO_UNROLL
    for (u32 k = 0; k < Slots; ++k) {
      const u32 row = slot(threadIdx.x, k).row, in_layer = rings.layer_rows.remainder(row);
      const u32 layer = cells + (row - in_layer) * rings.group.size * unit;
      shift_in(row_cells, layer + (in_layer ? mender.place(in_layer * rings.columns).out : 0));
    }
    const auto set_up = [&](const Lap& lap) {
      const u32 thread = unknown(threadIdx.x);
      const u64 first = lap.kind < per_block ? 0 : top(laps.band(lap.turn));
      const u64 start = lap.kind % per_block - mender.offset(first * rings.columns);
      HASHRAND_UNROLL
      for (u32 k = 0; k < Slots; ++k) {
        const auto [row, block] = slot(thread, k);
        const u64 position = start + mender.offset(start_of(first + row));
        hasher.blocks[k] = unknown(u32(position / per_block) + block);
        own_targets[k] =
            unknown(__cvta_generic_to_shared(&targets[1 + block].of_lead[position % per_block]));
      }
    };

    const u32 last = unknown(threadIdx.x + (Slots - 1) * rings.crew.hashers);
    const u32 pickers[] = {unit << 8 * order.value_at(0), unit << 8 * order.value_at(1)};
    u32 moved = 0;
    laps.for_each_tile(set_up, [&](const Lap& lap, u32 round) {
      const u32 shift = u32(lap.out) % sector_bytes;
      moved = round ? moved + rings.targets_step : 0;  // as a product, each slot would work it out
      hasher.hash(lap, round, rings.blocks, [&](u32 k, auto& values) {
        order.apply(values);
        const auto pairs = *shared_at<Vector<u32, per_block / 2>>(own_targets[k] + moved);
        HASHRAND_UNROLL
        for (u32 v = 0; v < per_block; ++v) {
          // One instruction picks a target from its pair, scales it and adds it.
          const u32 cell = __dp2a_lo(pairs.item[v / 2], pickers[v % 2], row_cells[k]);
          if (k + 1 < Slots || last < rings.crew.hashes) *shared_at<Bits>(cell + shift) = values[v];
        }
      });
    });
    if (rings.crew.sews) sew_runs(laps);
  }

  // Whether another tile's overlap has the sector in which a run starts.
  __device__ __forceinline__ bool is_overlapped(u32 down, const Rings::Run& run) const {
    return down ? rings.overlaps : run.has_previous;
  }

  __device__ __forceinline__ void sew_runs(const LapList& laps) const {
    sew(mender, rings.crew, laps.count * run_count, [&](u32 number) {
      const LapList::Entry lap = laps.entry(number / run_count);
      const Rings::Run run = runs[number % run_count];
      return is_overlapped(laps.band(lap.turn()) % rings.down, run) ? 0 : lap.out + run.out;
    });
  }

  // Where tiles overlap, the upper one copies the sector that they share.
  __device__ __forceinline__ void copy_tiles(Copier<Bits> copier, const LapList& laps) const {
    const u32 share = rings.crew.runs_per_warp, left_out = rings.crew.left_to_seams();
    laps.for_each([&](const Lap& lap) {
      const u32 down = laps.band(lap.turn) % rings.down;
      const bool is_last = down + 1 == rings.down;
      const u32 length = (is_last ? rings.last_rows : rings.tile_rows) * rings.group.size * unit;
      u32 due = 0;
      HASHRAND_NO_UNROLL
      for (u32 round = 1; round <= rings.rounds; ++round) {
        const u32 own = due + copier.warp * share + copier.lane;
        due = rings.group.quotient(round * rings.blocks * per_block - rings.delay);
        Copy run = {};
        if (copier.lane < share && own < lesser(due, run_count)) {
          const Rings::Run whole = runs[own];
          const u32 cell = whole.cell + u32(lap.out) % sector_bytes, last = cell + length;
          const u32 skipped = is_overlapped(down, whole) ? sector_bytes - 1 : left_out;
          const bool goes_on = is_last ? whole.has_next : rings.overlaps;
          const u32 begin = (cell + skipped) & ~skipped;
          const u32 end = goes_on ? last + -last % sector_bytes : last & ~left_out;
          run = {lap.out + whole.out + (begin - cell), begin, end - begin};
        }
        copier.take(run);
      }
    });
  }

  __device__ __forceinline__ u64 element(u32 thread, u32 band, u32 round, u32 k, u32 v) const {
    const auto [row, block] = slot(thread, k);
    const u64 start = plane(band) + start_of(top(band) + row) + left;
    const u32 column = (round * rings.blocks + block) * per_block + v;
    return start + column - mender.place(start).position % per_block;
  }
};

template <class Engine, class S, class Out, int Slots, int Swaps, int... Known>
__global__ void __launch_bounds__(Crew::most_threads, 1)
    fill_rings(const __grid_constant__ CutFill<Rings, S> fill) {
  const RingFill<Engine, S, Out, Slots, Swaps, Layout<Known...>> own = {fill};
  own.describe_columns();
  relay_tiles<Engine, Out, Slots>(fill, own);
}

}  // namespace hashrand
