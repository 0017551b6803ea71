// Fills a layout whose fastest axes are short, both in positions and in memory. A thread block
// moves a box along the way that its runs of memory go on, and hashes it into one of two buffers.
// What a run has of its last sector waits in front of it in the other buffer.
#pragma once

#include "relay.cuh"
#include "seams.cuh"

namespace hashrand {

template <class Engine, class S, class Out, int Slots, int Swaps, class L> struct BoxFill {
  using Bits = BitsOf<Out>;
  static constexpr u32 per_block = values_per_block<S>, unit = sizeof(Out);

  const CutFill<Boxes, S>& fill;
  const Boxes& boxes = fill.cut;
  const Mender<Engine, S, Out, L> mender = {fill.walk, fill.sampler};
  const StoreOrder<Swaps> order = {};
  const u32 cells = dynamic_cells() + sector_bytes;  // with a sector in front

  __device__ __forceinline__ u64 first_of(u32 band) const {
    const Boxes::Offsets plane = boxes.at(boxes.planes, boxes.pieces.plane(band));
    const u64 part = lesser(plane.rest * boxes.part_step, boxes.last_part);
    return plane.index + part + boxes.pieces.passed(band);
  }

  __device__ __forceinline__ Lap lap(u32 band) const {
    const Place first = mender.place(first_of(band));
    u64 position = first.position;
    u32 early = 0;
    HASHRAND_NO_UNROLL
    for (; early < boxes.slack && position % per_block * (boxes.slack + 1) >= per_block; ++early) {
      position -= boxes.positions;
    }
    const u32 before = early * boxes.section;
    const u32 rounds = (before + boxes.pieces.length_of(band) - 1) / boxes.run_length + 1;
    return {fill.walk.out.data + first.out - before * unit, u32(position / per_block),
            u32(position % per_block), rounds, early};
  }

  // A spare slot's columns are past the end of a line.
  struct Slot { Boxes::Offsets line; u32 block, column; };
  __device__ __forceinline__ Slot slot(u32 thread, u32 k, u32 lead) const {
    const u32 number = boxes.spread(thread + k * boxes.crew.hashers, per_block);
    const u32 own = boxes.blocks.quotient(number), blocks = boxes.blocks.size;
    const u32 block = number < boxes.crew.hashes ? number - own * blocks : blocks + 1;
    const Boxes::Offsets line = boxes.at(boxes.lines, own);
    const u64 position = lead + mender.offset(line.index);
    return {line, u32(position / per_block) + block, block * per_block - u32(position) % per_block};
  }

  // From `cells`. A box lies in the sectors of its buffer as it will in memory.
  static __device__ __forceinline__ u32 first_cell(u32 buffer, u32 out) {
    return buffer | out % sector_bytes;
  }

  __device__ __forceinline__ void hash_tiles(Hasher<Engine, S, Out, Slots>& hasher,
                                             const LapList& laps) const {
    u32 targets[per_block][Slots] = {};
    const auto set_up = [&](const Lap& lap) {
      const u32 thread = unknown(threadIdx.x), spare = boxes.spare + thread * unit;
      HASHRAND_NO_UNROLL
      for (u32 k = 0; k < Slots; ++k) {
        const Slot own = slot(thread, k, lap.kind);
        u32 columns[per_block], within[per_block] = {};
        HASHRAND_UNROLL
        for (u32 v = 0; v < per_block; ++v) columns[v] = own.column + order.value_at(v);
        boxes.add_cells(boxes.columns, columns, within);
        HASHRAND_UNROLL
        for (u32 v = 0; v < per_block; ++v) {
          const bool is_wanted = own.column + order.value_at(v) < boxes.line_length;
          shift_in(targets[v], cells + (is_wanted ? own.line.cell + within[v] : spare));
        }
        shift_in(hasher.blocks, own.block);
      }
    };

    u32 buffer = 0;
    laps.for_each_tile(set_up, [&](const Lap& lap, u32 round) {
      const u32 cell = first_cell(buffer, u32(lap.out) + round * boxes.run_length * unit);
      hasher.hash(lap, round, boxes.block_step, [&](u32 k, auto& values) {
        order.apply(values);
        HASHRAND_UNROLL
        for (u32 v = 0; v < per_block; ++v) *shared_at<Bits>(cell + targets[v][k]) = values[v];
      });
      buffer ^= boxes.buffer_bytes;
    });
    if (boxes.crew.sews) sew_runs(laps);
  }

  // Where a chain starts, or this thread block's part of one.
  __device__ __forceinline__ void sew_runs(const LapList& laps) const {
    const u32 link = laps.band(0) % boxes.chain, chains = (link + laps.count - 1) / boxes.chain + 1;
    sew(mender, boxes.crew, chains * boxes.run_count.size, [&](u32 number) {
      const u32 chain = boxes.run_count.quotient(number);
      const u64 run = boxes.at(boxes.runs, number - chain * boxes.run_count.size).index;
      const u64 first = first_of(laps.band(chain ? chain * boxes.chain - link : 0));
      return fill.walk.out.data + (first + run) * unit;
    });
  }

  // Moves what lies before `end` in its sector to the sector of `next`.
  template <u32 Size = unit> __device__ __forceinline__ void carry(u32 end, u32 next) const {
    using Piece = Vector<Bits, Size / unit>;
    const u32 piece = end & ~(2 * Size - 1), moved = (next & -sector_bytes) - (end & -sector_bytes);
    if (end & Size) *shared_at<Piece>(piece + moved) = *shared_at<Piece>(piece);
    if constexpr (2 * Size < sector_bytes) carry<2 * Size>(end, next);
  }

  // The sector in which a run starts at `first`, after what is `waiting` of the run before.
  __device__ __forceinline__ void store_joint(u32 waiting, u32 first, u64 to_memory) const {
    if (first % sector_bytes == 0) return;
    carry(waiting + first % sector_bytes, first);
    asm volatile("" : : : "memory");  // its pieces are of other types
    HASHRAND_UNROLL
    for (u32 done = 0; done < sector_bytes; done += vector_bytes) {
      const u32 cell = (first & -sector_bytes) + done;
      store_global(to_memory + cell, *shared_at<uint4>(cell));
    }
  }

  // A lane sees to one run. But for a band's ends, a copy has whole sectors.
  __device__ __forceinline__ void copy_tiles(Copier<Bits> copier, const LapList& laps) const {
    const u32 number = copier.warp * boxes.crew.runs_per_warp + copier.lane;
    const bool has_run = copier.lane < boxes.crew.runs_per_warp && number < boxes.run_count.size;
    const Boxes::Offsets run = boxes.at(boxes.runs, number);
    const i64 run_out = mender.place(run.index).out;
    const u32 run_cell = cells + run.cell, step = boxes.run_length * unit;
    const u32 left_out = boxes.crew.left_to_seams();
    // Within a chain, a last sector waits here, since the next band may start early.
    const u32 waiting = dynamic_cells() + 2 * boxes.buffer_bytes + number * sector_bytes;
    u32 buffer = 0, link = laps.band(0) % boxes.chain;
    laps.for_each([&](const Lap& lap) {
      const u32 before = lap.early * boxes.section * unit;
      const u32 band_bytes = before + boxes.pieces.length_of(laps.band(lap.turn)) * unit;
      const bool is_joined = link && lap.turn;
      link = link + 1 == boxes.chain ? 0 : link + 1;
      HASHRAND_NO_UNROLL
      for (u32 done = 0; done < band_bytes; done += step) {
        const u64 out = lap.out + done;
        const u32 cell = first_cell(buffer, out) + run_cell;
        const u32 next = first_cell(buffer ^= boxes.buffer_bytes, out + step) + run_cell;
        const bool is_last = band_bytes - done <= step;
        const u32 first = cell + (done ? 0 : before), last = cell + lesser(band_bytes - done, step);
        const u32 begin = done ? first & -sector_bytes : (first + left_out) & ~left_out;
        const u32 end = last & (is_last ? ~left_out : -sector_bytes);
        const u64 to_memory = out + run_out - cell;
        copier.take({to_memory + begin, begin, has_run && begin < end ? end - begin : 0});
        if (has_run && is_joined && !done) store_joint(waiting, first, to_memory);
        if (has_run && (!is_last || link)) carry(last, is_last ? waiting : next);
        if (!is_last) show_to_copies();
      }
    });
  }

  __device__ __forceinline__ u64 element(u32 thread, u32 band, u32 round, u32 k, u32 v) const {
    const Lap whole = lap(band);
    const u64 first = first_of(band) + round * boxes.run_length - whole.early * boxes.section;
    const Slot own = slot(thread, k, whole.kind);
    const u32 column = own.column + v;
    if (column >= boxes.line_length) return ~u64(0);
    return first + own.line.index + boxes.at(boxes.columns, column).index;
  }
};

template <class Engine, class S, class Out, int Slots, int Swaps, int... Known>
__global__ void __launch_bounds__(Crew::most_threads, 1)
    fill_boxes(const __grid_constant__ CutFill<Boxes, S> fill) {
  const BoxFill<Engine, S, Out, Slots, Swaps, Layout<Known...>> own = {fill};
  relay_tiles<Engine, Out, Slots>(fill, own);
}

}  // namespace hashrand
