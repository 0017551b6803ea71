// Fills a transposed layout in whole sectors, with no shared memory and no barrier. A lane has a
// vector's worth of neighbouring rows, and hashes its way along them from column to column.
#pragma once

#include "layout.cuh"
#include "mend.cuh"
#include "tile_arguments.h"

namespace hashrand {

// Holds a row's values back, so that rows give the same columns wherever their blocks start.
template <class T, int PerBlock> struct DelayLine {
  T held[PerBlock] = {};

  // The delay is PerBlock - 1 - lead.
  __device__ __forceinline__ void pass(T (&values)[PerBlock], u32 lead) {
    HASHRAND_UNROLL
    for (int by = 1; by < PerBlock; by *= 2) {
      T late[PerBlock];
      HASHRAND_UNROLL
      for (int v = 0; v < PerBlock; ++v) {
        late[v] = v < by ? held[by + v] : values[v - by];
        if (v < by) held[by + v] = values[PerBlock - by + v];
      }
      HASHRAND_UNROLL
      for (int v = 0; v < PerBlock; ++v) values[v] = lead & by ? values[v] : late[v];
    }
  }
};

// `Spare` is the rows modulo a vector, or -1 if they fill whole sectors. Without `HasLeads`, every
// strip starts a sector and each of its rows a block.
template <class Engine, class S, class Out, int Spare, int HasLeads, int... Known>
__global__ void __launch_bounds__(Strips::threads, Strips::resident)
    fill_strips(const __grid_constant__ CutFill<Strips, S> fill) {
  using Bits = BitsOf<Out>;
  constexpr u32 size = GroupsOf<S, Out>::size, per_block = values_per_block<S>;
  constexpr u32 per_sector = sector_bytes / sizeof(Out), delay = HasLeads ? per_block - 1 : 0;
  // Columns then start anywhere in a sector, so a warp shares a sector's lanes with the next one.
  constexpr u32 overlap = Spare < 0 ? 0 : per_sector / size;
  const auto shift_of = [](u32 column) { return Spare < 0 ? 0 : -column * Spare % size; };
  const auto lookup = SharedLookup<typename S::Table>::load();
  const Strips& strips = fill.cut;
  const Mender<Engine, S, Out, Layout<Known...>> mender = {fill.walk, fill.sampler};
  const CompactStream<Engine> stream = {&fill.walk.address.key};

  const u32 lane = threadIdx.x % 32, rows = strips.rows;
  const u32 number = (blockIdx.x * blockDim.x + threadIdx.x) / 32 * (32 - overlap) + lane;
  const u32 strip = strips.by_lanes.quotient(number), own = number - strip * strips.lanes;
  const u32 plane = strips.across == 1 ? strip : strips.by_across.quotient(strip);
  const u64 left_column = u64(strip - plane * strips.across) * strips.width;
  const u64 first = (plane * strips.columns + left_column) * rows;
  const u32 width =
      first < fill.walk.count ? u32(lesser(strips.columns - left_column, u64(strips.width))) : 0;
  const u64 start = fill.walk.out.data + mender.place(first).out;
  const u32 head = HasLeads ? -u32(start) % sector_bytes / sizeof(Out) : 0;
  const u32 top = head + own * size;  // a row past the last is one of the next column

  u32 lows[size], highs[size], leads[size];
  RareRounds<size> rare;
  HASHRAND_UNROLL
  for (u32 i = 0; i < size; ++i) {
    const u64 position = mender.place(first + top + i).position, block = position / per_block;
    lows[i] = u32(block), highs[i] = u32(block >> 32), leads[i] = position % per_block;
    if (lows[i] > ~strips.rounds) rare.bits[i] = ~0u;  // its counter's upper word changes
  }

  // A bit for each column, in which this lane's vector is of a sector that its warp has whole.
  u32 turns = ~0u;
  if constexpr (overlap > 0) {
    turns = 0;
    HASHRAND_UNROLL
    for (u32 bit = 0; bit < per_sector; ++bit) {
      const u32 idle = (delay - bit) * rows % per_sector / size;
      if (lane - idle < 32 - overlap && own - idle < strips.lanes - overlap) {
        turns |= ~0u / (~0u >> (32 - per_sector)) << bit;
      }
    }
  }
  i32 left = width + delay - (top + shift_of(width - 1) + size > rows);

  const u64 step = u64(rows) * sizeof(Out);
  u64 out = start + top * sizeof(Out) - delay * step;
  DelayLine<Bits, per_block> lines[size];
  u32 begun = ~0u << delay;
  HASHRAND_NO_UNROLL
  for (u32 round = 0; round < strips.rounds; ++round) {
    Bits cells[size][per_block];
    HASHRAND_UNROLL
    for (u32 i = 0; i < size; ++i) {
      Out values[per_block];
      const Block block = stream.block(join(lows[i] + round, highs[i]), S::domain);
      rare.note(i, round, common_values(fill.sampler, block, 0, lookup, values));
      HASHRAND_UNROLL
      for (u32 v = 0; v < per_block; ++v) cells[i][v] = bit_cast<Bits>(values[v]);
      if constexpr (HasLeads) lines[i].pass(cells[i], leads[i]);
    }
    const u32 wanted = turns & begun & __funnelshift_lc(~0u, 0, max(left, 0));
    HASHRAND_UNROLL
    for (u32 v = 0; v < per_block; ++v, out += step) {
      const u32 shift = shift_of(v - delay);
      Vector<Bits, size> vector;
      HASHRAND_UNROLL
      for (u32 i = 0; i < size; ++i) {
        const Bits cell = cells[(i + shift) % size][v];
        vector.item[i] = i + shift < size ? cell : __shfl_down_sync(~0u, cell, 1);
      }
      if (wanted >> v & 1) store_global(out + shift * sizeof(Out), vector);
    }
    turns = __funnelshift_r(turns, turns, per_block), begun = ~0u, left -= per_block;
  }

  begin_mending();
  for (u32 i, round; rare.take(i, round);) {
    const u64 lead = mender.place(first + top + i).position % per_block;
    mender.fill(first + top + i + (round * per_block - lead) * rows, rows, per_block);
  }
  // No whole vector has the strip's first few elements, or its last.
  const u32 tail = (width * rows - head) % size;
  HASHRAND_NO_UNROLL
  for (u32 end = own; HasLeads && width && end < head + tail; end += strips.lanes) {
    mender.fill(first + (end < tail ? u64(width) * rows : 0) + end - tail, 0, 1);
  }
}

}  // namespace hashrand
