// Fills a layout whose fastest axes are short, both in positions and in memory. A thread block
// moves a box along the way that its runs of memory go on, and hashes it into one of two buffers.
// What a run has of its last sector waits in front of it in the other buffer.
#pragma once

#include "relay.cuh"

namespace hashrand {

template <class Engine, class S, class Out, int Slots, class L> struct BoxFill {
  using Bits = BitsOf<Out>;
  static constexpr u32 per_block = values_per_block<S>, unit = sizeof(Out);

  const CutFill<Boxes, S>& fill;
  const Boxes& boxes = fill.cut;
  const Mender<Engine, S, Out, L> mender = {fill.walk, fill.sampler};

  const u32 band = blockIdx.x % boxes.bands, plane = blockIdx.x / boxes.bands;
  const u32 layer = plane % boxes.apart;
  const u64 passed = u64(band) * boxes.rounds * boxes.run_length;
  const u64 first =
      passed + layer * boxes.layer + boxes.at(boxes.planes, plane / boxes.apart).index;
  // The shuffles show the compiler that these are uniform.
  const u32 cells = from_lane(dynamic_cells() + sector_bytes, 0);  // with a sector in front
  const u32 laps = from_lane(u32((boxes.layers - 1 - layer) / boxes.apart + 1), 0);
  const u32 band_bytes =
      from_lane(u32(lesser(boxes.way - passed, u64(boxes.rounds * boxes.run_length))) * unit, 0);
  const u32 rounds = from_lane((band_bytes / unit - 1) / boxes.run_length + 1, 0);
  const u64 start = from_lane(fill.walk.out.data + mender.place(first).out, 0);

  // A spare slot's columns are past the end of a line.
  struct Slot { Boxes::Offsets line; u32 block, column; };
  __device__ __forceinline__ Slot slot(u32 thread, u32 k) const {
    const u32 number = boxes.spread(thread + k * boxes.crew.hashers, per_block);
    const u32 own = boxes.blocks.quotient(number), blocks = boxes.blocks.size;
    const u32 block = number < boxes.crew.hashes ? number - own * blocks : blocks + 1;
    const Boxes::Offsets line = boxes.at(boxes.lines, own);
    const u64 position = mender.place(first + line.index).position;
    return {line, u32(position / per_block) + block, block * per_block - u32(position) % per_block};
  }

  // A box lies in the sectors of its buffer as it will in memory.
  __device__ __forceinline__ u32 first_cell(u32 buffer, u32 out) const {
    return cells + buffer + out % sector_bytes;
  }

  __device__ __forceinline__ void hash_tiles(Hasher<Engine, S, Out, Slots>& hasher) const {
    const u32 spare = boxes.spare + threadIdx.x * unit;
    u32 targets[Slots][per_block];
    HASHRAND_UNROLL
    for (u32 k = 0; k < Slots; ++k) {
      const Slot own = slot(threadIdx.x, k);
      u32 columns[per_block];
      HASHRAND_UNROLL
      for (u32 v = 0; v < per_block; ++v) columns[v] = own.column + v, targets[k][v] = 0;
      boxes.add_cells(boxes.columns, columns, targets[k]);
      HASHRAND_UNROLL
      for (u32 v = 0; v < per_block; ++v) {
        targets[k][v] = own.column + v < boxes.line_length ? own.line.cell + targets[k][v] : spare;
        asm volatile("" : "+r"(targets[k][v]));  // or each round would work it out again
      }
      hasher.blocks[k] = own.block;
    }

    u32 buffer = 0;
    HASHRAND_NO_UNROLL
    for (u32 lap = 0; lap < laps; ++lap) {
      u32 out = u32(start + lap * boxes.lap_bytes), moved = lap * boxes.lap_blocks, round = 0;
      HASHRAND_NO_UNROLL
      do {
        const u32 cell = first_cell(buffer, out);
        hasher.hash(lap * boxes.rounds + round, moved, [&](u32 k, const Bits* values) {
          HASHRAND_UNROLL
          for (u32 v = 0; v < per_block; ++v) *shared_at<Bits>(cell + targets[k][v]) = values[v];
        });
        out += boxes.run_length * unit, moved += boxes.block_step, buffer ^= boxes.buffer_bytes;
      } while (++round < rounds);
    }
  }

  // Moves what lies before `end` in its sector to before `next`, which lies alike.
  template <u32 Size = unit> __device__ __forceinline__ void carry(u32 end, u32 next) const {
    using Piece = Vector<Bits, Size / unit>;
    constexpr u32 piece = ~(2 * Size - 1);
    if (end & Size) *shared_at<Piece>(next & piece) = *shared_at<Piece>(end & piece);
    if constexpr (2 * Size < sector_bytes) carry<2 * Size>(end, next);
  }

  // A lane sees to one run. A copy has whole sectors, or at a band's ends whole vectors.
  __device__ __forceinline__ void copy_tiles(Relay relay, u32 warp) const {
    __shared__ Copy lists[Crew::most_copiers / 32][32];
    const u32 lane = threadIdx.x % 32, number = warp * boxes.crew.runs_per_warp + lane;
    const bool has_run = lane < boxes.crew.runs_per_warp && number < boxes.run_count;
    const Boxes::Offsets run = boxes.at(boxes.runs, number);
    const u64 run_start = start + mender.place(run.index).out;
    const u32 step = boxes.run_length * unit;
    u32 buffer = 0;
    HASHRAND_NO_UNROLL
    for (u32 lap = 0; lap < laps; ++lap) {
      HASHRAND_NO_UNROLL
      for (u32 done = 0; done < band_bytes; done += step) {
        const u64 moved = lap * boxes.lap_bytes + done, out = run_start + moved;
        const u32 cell = first_cell(buffer, start + moved) + run.cell;
        const u32 next = first_cell(buffer ^= boxes.buffer_bytes, start + moved + step) + run.cell;
        const u32 length = lesser(band_bytes - done, step);
        const bool is_last = done + length == band_bytes;
        const i32 begin = done ? -(cell % sector_bytes) : lesser(-cell % vector_bytes, length);
        const u32 rest = (cell + length) % (is_last ? vector_bytes : sector_bytes);
        const i32 end = max(begin, i32(length - rest));
        const u32 lanes = __ballot_sync(~0u, has_run && begin < end);
        if (lanes >> lane & 1) {
          lists[warp][__popc(lanes & ((1u << lane) - 1))] = {out + begin, cell + begin,
                                                             u32(end - begin)};
        }
        relay.take();
        start_copies(lists[warp], __popc(lanes));
        if (has_run && !done) store_few<Bits>(cell, out, begin);
        if (has_run && is_last) store_few<Bits>(cell + end, out + end, length - end);
        if (has_run && !is_last) carry(cell + length, next);
        relay.give_back();
        show_to_copies();
        __syncwarp();
      }
    }
  }

  __device__ __forceinline__ void mend(u32 thread, u32 tile, u32 k, u32 v) const {
    const Slot own = slot(thread, k);
    const u32 column = own.column + v;
    if (column >= boxes.line_length) return;
    const u64 moved = u64(tile / boxes.rounds * boxes.apart) * boxes.layer +
                      tile % boxes.rounds * boxes.run_length;
    mender.fill(first + moved + own.line.index + boxes.at(boxes.columns, column).index);
  }
};

template <class Engine, class S, class Out, int Slots, int... Known>
__global__ void __launch_bounds__(Crew::most_threads, 1)
    fill_boxes(const __grid_constant__ CutFill<Boxes, S> fill) {
  const BoxFill<Engine, S, Out, Slots, Layout<Known...>> own = {fill};
  relay_tiles<Engine, Out, Slots>(fill, own);
}

}  // namespace hashrand
