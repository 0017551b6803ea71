// Fills a layout whose fastest axes are short, both in positions and in memory. A thread block
// moves a box along the way that its runs of memory go on, and hashes it into one of two buffers.
// What a run has of its last sector waits in front of it in the other buffer.
#pragma once

#include "relay.cuh"

namespace hashrand {

template <class Engine, class S, class Out, int Slots> struct BoxFill {
  using Bits = BitsOf<Out>;
  static constexpr u32 per_block = values_per_block<S>, unit = sizeof(Out);

  const CutFill<Boxes, S>& fill;
  const Boxes& boxes = fill.cut;
  const Mender<Engine, S, Out, AnyAxes> mender = {fill.walk, fill.sampler};
  const u32 cells = dynamic_cells() + sector_bytes;  // with a sector in front

  __device__ __forceinline__ u64 first_of(u32 band) const {
    const u32 plane = boxes.pieces.plane(band);
    const u64 back = plane < boxes.first_overlapping ? 0 : boxes.overlap;
    return boxes.plane_elements.of(plane) - back + boxes.pieces.passed(band);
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
  struct Slot { u32 line, block; };
  __device__ __forceinline__ Slot slot(u32 thread, u32 k) const {
    const u32 number = boxes.spread(thread + k * boxes.crew.hashers);
    const u32 line = boxes.blocks.quotient(number), blocks = boxes.blocks.size;
    return {line, number < boxes.crew.hashes ? number - line * blocks : blocks + 1};
  }

  // Of a block of a line that starts at this position.
  static __device__ __forceinline__ u32 first_column(u32 block, u32 position) {
    return block * per_block - position % per_block;
  }

  // From `cells`. A box lies in the sectors of its buffer as it will in memory.
  static __device__ __forceinline__ u32 first_cell(u32 buffer, u32 out) {
    return buffer | out % sector_bytes;
  }

  template <class AnyHasher>
  __device__ __forceinline__ void hash_tiles(AnyHasher& hasher, const LapList& laps) const {
    u32 targets[Slots * per_block];
    const auto set_up = [&](const Lap& lap) {
      const u32 thread = unknown(hasher.thread), spare = cells + boxes.spare + thread * unit;
      u64 positions[Slots];
      u32 lines[Slots], line_cells[Slots], last_columns[Slots];
      HASHRAND_UNROLL
      for (u32 k = 0; k < Slots; ++k) {
        const Slot own = slot(thread, k);
        lines[k] = own.line, hasher.blocks[k] = own.block;
        positions[k] = lap.kind, line_cells[k] = cells;
      }
      boxes.line_positions.add(positions, lines);
      boxes.line_cells.add(line_cells, lines);
      HASHRAND_UNROLL
      for (u32 k = 0; k < Slots; ++k) {
        last_columns[k] = first_column(hasher.blocks[k], positions[k]) + per_block - 1;
        hasher.blocks[k] += positions[k] / per_block;
        HASHRAND_UNROLL
        for (u32 v = 0; v < per_block; ++v) targets[k * per_block + v] = line_cells[k];
      }
      boxes.column_cells.add<per_block>(targets, last_columns);
      HASHRAND_UNROLL
      for (u32 i = 0; i < Slots * per_block; ++i) {
        const u32 column = unknown(last_columns[i / per_block]) - (per_block - 1 - i % per_block);
        targets[i] = unknown(column < boxes.line_length ? targets[i] : spare);
      }
      hasher.order.apply(targets);
      // What eight slots spill in here would else be loaded again in each round.
      HASHRAND_UNROLL
      for (u32 k = 0; Slots > 7 && k < Slots; ++k) hasher.blocks[k] = kept(hasher.blocks[k]);
    };

    u32 buffer = 0;
    laps.for_each_tile(set_up, [&](const Lap& lap, u32 round) {
      const u32 cell = first_cell(buffer, u32(lap.out) + round * (boxes.run_length * unit));
      hasher.hash(lap, round, boxes.block_step, [&](u32 k, auto& values) {
        HASHRAND_UNROLL
        for (u32 v = 0; v < per_block; ++v) {
          *shared_at<Bits>(cell + targets[k * per_block + v]) = values[v];
        }
      });
      buffer ^= boxes.buffer_bytes;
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
    const bool has_run = copier.lane < boxes.crew.runs_per_warp && number < boxes.run_count;
    const i64 run_out = mender.place(boxes.run_elements.of(number)).out;
    const u32 run_cell = cells + boxes.run_cells.of(number), step = boxes.run_length * unit;
    // Within a chain, a last sector waits here, since the next band may start early.
    const u32 waiting = dynamic_cells() + 2 * boxes.buffer_bytes + number * sector_bytes;
    u32 buffer = 0, link = laps.first_band % boxes.chain;
    laps.for_each([&](const Lap& lap) {
      const u32 before = lap.early * boxes.section * unit;
      const u32 band_bytes = before + boxes.pieces.length_of(lap.band) * unit;
      const bool is_joined = link && lap.number;
      const u32 left_first = is_joined ? sector_bytes - 1 : link ? 0 : boxes.crew.left_to_seams;
      link = link + 1 == boxes.chain ? 0 : link + 1;
      const bool goes_on = link && lap.number + 1 < laps.count;
      const u32 left_last = goes_on ? sector_bytes - 1 : link ? 0 : boxes.crew.left_to_seams;
      HASHRAND_NO_UNROLL
      for (u32 done = 0; done < band_bytes; done += step) {
        const u64 out = lap.out + done;
        const u32 cell = first_cell(buffer, out) + run_cell;
        const u32 next = first_cell(buffer ^= boxes.buffer_bytes, out + step) + run_cell;
        const bool is_last = band_bytes - done <= step;
        const u32 first = cell + (done ? 0 : before), last = cell + lesser(band_bytes - done, step);
        const u32 begin = done ? first & -sector_bytes : (first + left_first) & ~left_first;
        const u32 end = last & (is_last ? ~left_last : -sector_bytes);
        const u64 to_memory = out + run_out - cell;
        copier.take({to_memory + begin, begin, has_run && begin < end ? end - begin : 0});
        if (has_run && is_joined && !done) store_joint(waiting, first, to_memory);
        if (has_run && (!is_last || goes_on)) carry(last, is_last ? waiting : next);
        if (!is_last) show_to_copies();
      }
    });
  }

  template <class Mend>
  __device__ __forceinline__ void find(u32 thread, Lap lap, u32 round, u32 k, Mend mend) const {
    const Slot own = slot(thread, k);
    const u64 line = lap.kind + boxes.line_positions.of(own.line);
    mend(lap.block + round * boxes.block_step + u32(line / per_block) + own.block, [&](u32 v) {
      const u64 first = first_of(lap.band) + round * boxes.run_length - lap.early * boxes.section;
      const u32 column = first_column(own.block, line) + v;
      if (column >= boxes.line_length) return ~u64(0);
      return first + boxes.line_elements.of(own.line) + boxes.column_elements.of(column);
    });
  }
};

template <class Engine, class S, class Out, int Slots, int Swaps, int Straddles>
__global__ void __launch_bounds__(Crew::most_threads, 1)
    fill_boxes(const __grid_constant__ CutFill<Boxes, S> fill) {
  const BoxFill<Engine, S, Out, Slots> own = {fill};
  relay_tiles<Engine, Out, Slots, Swaps, Straddles>(fill, own);
}

}  // namespace hashrand
