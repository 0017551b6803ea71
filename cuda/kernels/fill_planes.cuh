// Fills a transposed layout in whole sectors, whatever its lengths. A thread hashes neighbouring
// columns of one row into shared memory, where each column lies as it will in memory. One tile is
// copied out while the next is hashed.
#pragma once

#include "bulk_copy.cuh"
#include "layout.cuh"
#include "tile_arguments.h"

namespace hashrand {

// A thread hashes `Slots` blocks at a time. `Spare` is a plane's rows modulo a sector, or -1 if a
// tile has every row, and so is one run of memory.
template <class Engine, class S, class Out, int Slots, int Spare, class L> struct PlaneTiles {
  using Bits = BitsOf<Out>;
  static constexpr bool is_whole = Spare < 0;
  static constexpr u32 per_block = values_per_block<S>, span = Slots * per_block;
  static constexpr u32 per_sector = sector_bytes / sizeof(Out), warps = Planes::threads / 32;
  static constexpr u32 tile_rows = Planes::tile_rows;

  const CutFill<Planes, S>& fill;
  u64* row_offsets;  // in positions from the first row, if a tile has them all
  const Planes& planes = fill.cut;
  const u32 pitch = is_whole ? u32(planes.rows) : tile_rows + per_sector + Spare;
  const u32 warp = from_lane(threadIdx.x / 32, 0);  // which shows the compiler that it is uniform

  __device__ __forceinline__ Place place(u64 element) const {
    return L::template element<0>(fill.walk, element).place;
  }

  // `start` is the position of the thread's own row, or else of the first. The values of a block
  // that lie outside the tile go to spare columns on either side.
  template <class AnyLookup>
  __device__ __forceinline__ void hash(Bits* cells, u64 start, u32 rows, u32 columns,
                                       const AnyLookup& lookup) const {
    const StreamView<Engine> stream = {&fill.walk.address.key};
    const u32 height = is_whole ? rows : tile_rows;
    const u32 items = (columns + planes.most_lead + span - 1) / span * height;
    if (!is_whole && threadIdx.x % height >= rows) return;
    HASHRAND_NO_UNROLL
    for (u32 item = threadIdx.x; item < items; item += Planes::threads) {
      const u32 group = is_whole ? multiply_high(item, planes.reciprocal) : item / height;
      const u32 row = is_whole ? item - group * height : threadIdx.x % height;
      const u64 position = start + (is_whole ? row_offsets[row] : 0);
      const u64 block = position / per_block + group * Slots;
      Bits* const own = cells + i32(row + (group * span - u32(position) % per_block) * pitch);
      const bool crosses = u32(block) > ~u32(Slots);
      bool is_rare[Slots], any_rare = crosses;
      Bits* next = own;
      HASHRAND_UNROLL
      for (u32 k = 0; k < Slots; ++k) {
        const Block hashed = stream.block(join(u32(block) + k, u32(block >> 32)), S::domain);
        Out values[per_block];
        any_rare |= is_rare[k] = common_values(fill.sampler, hashed, 0, lookup, values);
        HASHRAND_UNROLL
        for (u32 v = 0; v < per_block; ++v, next += pitch) *next = bit_cast<Bits>(values[v]);
      }
      if (__builtin_expect(!any_rare, 1)) continue;
      u32 left = crosses ? (1 << Slots) - 1 : 0;
      HASHRAND_UNROLL
      for (u32 k = 0; k < Slots; ++k) left |= u32(is_rare[k]) << k;
      for (; left; left &= left - 1) {
        const u32 k = __ffs(left) - 1;
        for_each_value<per_block>(fill.sampler, stream, block + k, [&](int v, auto value) {
          own[(k * per_block + v) * pitch] = bit_cast<Bits>(narrow<Out>(value));
        });
      }
    }
  }

  // Each warp copies some columns, from the start of their first sectors. What it leaves of the
  // last ones waits in front of the `next` tile's columns, unless this one `is_last`.
  __device__ __forceinline__ void copy_columns(const Bits* cells, Bits* next, u64 out, u32 done,
                                               u32 rows, u32 columns, bool is_last) const {
    constexpr u32 apart = per_sector > warps ? per_sector : warps;  // columns that start alike
    const u64 step = planes.rows * sizeof(Out);
    HASHRAND_UNROLL
    for (u32 pass = 0; pass < apart; pass += warps) {
      const u32 column = pass + warp, lead = u32(out + column * step) % sector_bytes / sizeof(Out);
      const Repeats repeats = {(columns + apart - 1 - column) / apart, apart * pitch, apart * step};
      const Bits* const from = cells + column * pitch;
      const u64 to = out + column * step + u64(done) * (tile_rows * sizeof(Out));
      if (done && !is_last) {
        copy_aligned(from - lead, to - lead * sizeof(Out), tile_rows, repeats);
      } else {
        const u32 early = done ? lead : 0;
        copy_any(from - early, to - early * sizeof(Out),
                 early + (is_last ? rows : tile_rows - lead), repeats);
      }
    }
    if (is_last || (out | step) % sector_bytes == 0) return;
    const u32 lane = threadIdx.x % 32, own = warp + lane / per_sector * warps;
    constexpr u32 at_once = 32 / per_sector * warps;
    i32 cell = own * pitch - 1 - lane % per_sector;
    HASHRAND_NO_UNROLL
    for (u32 column = own; column < columns; column += at_once, cell += at_once * pitch) {
      next[cell] = cells[cell + i32(tile_rows)];
    }
  }

  // A thread block takes a run of tiles, which goes down the rows first.
  __device__ __forceinline__ void run(Bits* shared) const {
    const u32 first = u32(u64(planes.tiles) * blockIdx.x / gridDim.x);
    u32 left = u32(u64(planes.tiles) * (blockIdx.x + 1) / gridDim.x) - first;
    u32 down = is_whole ? 0 : first % planes.down, across = first / planes.down % planes.across;
    u32 plane = first / planes.down / planes.across;
    if (is_whole && threadIdx.x < planes.rows) {
      row_offsets[threadIdx.x] = place(threadIdx.x).position - fill.walk.address.position;
    }
    const auto lookup = SharedLookup<typename S::Table>::load();
    __syncthreads();

    HASHRAND_NO_UNROLL
    for (u32 buffer = 0; left;) {
      const u64 column = plane * planes.columns + u64(across) * planes.tile_columns;
      const u64 top = column * planes.rows + u64(down) * tile_rows;
      const Place corner = place(top);
      const u64 out = fill.walk.out.data + corner.out;
      const u32 columns = across + 1 < planes.across ? planes.tile_columns : planes.last_columns;
      const u32 count = is_whole ? 1 : lesser(left, planes.down - down);
      Bits* const base = shared + planes.front + u32(out) % sector_bytes / sizeof(Out);
      HASHRAND_NO_UNROLL
      for (u32 done = 0; done < count; ++done) {
        const u32 rows = is_whole ? pitch : ++down < planes.down ? tile_rows : planes.last_rows;
        const u64 own = top + u64(done) * tile_rows + threadIdx.x % tile_rows;
        Bits* const cells = base + buffer;
        buffer ^= planes.buffer_cells;
        hash(cells, (is_whole ? corner : place(own)).position, rows, columns, lookup);
        sync_with_copies();
        if constexpr (!is_whole) {
          copy_columns(cells, base + buffer, out, done, rows, columns, done + 1 == count);
        } else if (warp == warps - 1) {
          copy_any(cells, out, rows * columns, {});
        }
      }
      left -= count, down = 0;
      if (++across == planes.across) across = 0, ++plane;
    }
    sync_with_copies();
  }
};

template <class Engine, class S, class Out, int Slots, int Spare, int... Known>
__global__ void __launch_bounds__(Planes::threads, 2)
    fill_planes(const __grid_constant__ CutFill<Planes, S> fill) {
  extern __shared__ uint4 vectors[];
  __shared__ u64 row_offsets[Planes::most_whole_rows];
  PlaneTiles<Engine, S, Out, Slots, Spare, Layout<Known...>>{fill, row_offsets}.run(
      reinterpret_cast<BitsOf<Out>*>(vectors));
}

}  // namespace hashrand
