// Fills dense memory from rows that start anywhere in a block. A warp has a window of whole
// sectors, with no regard to rows, and moves it on by steps after which the rows lie as before.
#pragma once

#include "layout.cuh"
#include "mend.cuh"
#include "tile_arguments.h"

namespace hashrand {

template <class Engine, class S, class Out, int Slots, int... Known>
__global__ void __launch_bounds__(Windows::threads, Windows::resident)
    fill_windows(const __grid_constant__ CutFill<Windows, S> fill) {
  using Bits = BitsOf<Out>;
  constexpr u32 size = GroupsOf<S, Out>::size, per_block = values_per_block<S>;
  constexpr u32 vectors = Slots * per_block / size;
  // A vector's values lie apart, so that neighbouring lanes write neighbouring banks.
  __shared__ Bits all_cells[Windows::threads / 32][size][32 * vectors];
  __shared__ Bits spare_cells[Windows::threads];  // for the values that are not wanted
  const auto lookup = SharedLookup<typename S::Table>::load();
  const Windows& windows = fill.cut;
  const Walk& walk = fill.walk;
  const Mender<Engine, S, Out, Layout<Known...>> mender = {walk, fill.sampler};
  const CompactStream<Engine> stream = {&walk.address.key};

  const u32 lane = threadIdx.x % 32, warp = from_lane(threadIdx.x / 32, 0);
  auto& cells = all_cells[warp];
  const u64 skipped = (u64(blockIdx.x) * (Windows::threads / 32) + warp) * windows.size;
  if (skipped >= windows.step) return;
  const u32 head = -u32(walk.out.data) % sector_bytes / sizeof(Out);
  const u64 first = head + skipped, length = walk.shape[walk.axes - 1];
  const u64 first_row = walk.divisors[walk.axes - 1].quotient(first) * length;
  const u32 first_slot =
      u32(mender.place(first_row).position % per_block + (first - first_row)) / per_block;

  struct Slot { u64 block, element; u32 column; };  // of its first value, which may precede its row
  const auto slot = [&](u32 k) {
    const u32 number = first_slot + 32 * k + lane, row = windows.by_blocks.quotient(number);
    const u32 block = number - row * windows.blocks_per_row;
    const u64 start = first_row + row * length, position = mender.place(start).position;
    const u32 column = block * per_block - position % per_block;
    return Slot{position / per_block + block, start + i32(column), column};
  };
  u64 blocks[Slots];
  u32 targets[Slots][per_block];
  HASHRAND_UNROLL
  for (u32 k = 0; k < Slots; ++k) {
    const Slot own = slot(k);
    blocks[k] = own.block;
    HASHRAND_UNROLL
    for (u32 v = 0; v < per_block; ++v) {
      const u32 cell = u32(own.element - first) + v;
      const bool is_wanted = own.column + v < u32(length) && cell < windows.size;
      targets[k][v] = unknown(__cvta_generic_to_shared(is_wanted ? &cells[cell % size][cell / size]
                                                                 : &spare_cells[threadIdx.x]));
    }
  }

  u32 rounds = windows.rounds;
  while (rounds && first + (rounds - 1) * windows.step + windows.size > walk.count) --rounds;
  u64 out = walk.out.data + (first + lane * size) * sizeof(Out);
  u32 source = __cvta_generic_to_shared(&cells) + lane * sizeof(Bits);
  u32 wanted = (1 << (windows.size / size + 31 - lane) / 32) - 1;
  asm volatile("" : "+r"(source), "+r"(wanted));
  RareRounds<Slots> rare;
  HASHRAND_NO_UNROLL
  for (u32 round = 0; round < rounds; ++round, out += windows.step * sizeof(Out)) {
    HASHRAND_UNROLL
    for (u32 k = 0; k < Slots; ++k) {
      Out values[per_block];
      const Block block = stream.block(blocks[k], S::domain);
      blocks[k] += windows.block_step;
      rare.note(k, round, common_values(fill.sampler, block, 0, lookup, values));
      HASHRAND_UNROLL
      for (u32 v = 0; v < per_block; ++v) {
        *shared_at<Bits>(targets[k][v]) = bit_cast<Bits>(values[v]);
      }
    }
    __syncwarp();
    HASHRAND_UNROLL
    for (u32 k = 0; k < vectors; ++k) {
      Vector<Bits, size> vector;
      HASHRAND_UNROLL
      for (u32 i = 0; i < size; ++i) {
        vector.item[i] = shared_at<Bits>(source)[32 * (vectors * i + k)];
      }
      if (wanted >> k & 1) store_global(out + 32 * k * sizeof vector, vector);
    }
    __syncwarp();
  }

  begin_mending();
  for (u32 k, round; rare.take(k, round);) {
    mender.fill(slot(k).element + round * windows.step, 1, per_block);
  }
  // No whole window has the first few elements, or the last.
  const u64 rest = first + rounds * windows.step;
  const u32 leading = skipped ? 0 : head, ends = leading + (rest < walk.count ? windows.size : 0);
  HASHRAND_NO_UNROLL
  for (u32 i = lane; i < ends; i += 32) mender.fill(i < leading ? i : rest + i - leading, 0, 1);
}

}  // namespace hashrand
