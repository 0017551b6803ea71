// Where a tile is, and where things are within any tile.
#pragma once

#include "tile_arguments.h"

namespace hashrand {

// Where a tile starts.
struct alignas(16) Corner {
  u64 position, out, indices;
  u32 edges;  // the split axes along which it is the last tile
};

// A bit for each of a thread's items, which says whether a tile has it.
struct Presence {
  u32 always = 0, cut[Tiles::most_edges] = {};

  __device__ __forceinline__ void add(u32 bit, bool exists, u32 edges) {
    always |= u32(exists) << bit;
    cut[0] |= (edges & 1) << bit;
    cut[1] |= (edges >> 1) << bit;
  }
  __device__ __forceinline__ u32 in(const Corner& corner) const {
    return always & ~(corner.edges & 1 ? cut[0] : 0) & ~(corner.edges & 2 ? cut[1] : 0);
  }
};

// The same in every tile, so a thread works out its slots and elements once.
template <int PerBlock, int Mode> struct TilePlaces {
  static constexpr bool is_steady = Mode != Tiles::unsteady;
  const Tiles& tiles;
  u32 first_position = 0;  // of any of the thread block's tiles

  // What a thread hashes: a block of one row.
  struct Slot {
    u64 position;
    i32 index;
    u32 cell, edges;
    bool exists;
    u32 row_out, column;
  };

  // What it stores. A spare one repeats the tile's first, so that a whole tile needs no test.
  struct Element {
    u32 out, cell, edges;  // `out` counts elements
    bool exists;
  };

  // How far a row starts after a block does, as far as all tiles agree.
  __device__ __forceinline__ u32 lead(u32 row_position) const {
    return is_steady ? (first_position + row_position) % PerBlock : 0;
  }

  __device__ __forceinline__ u32 cell(u32 row_cell, u32 column) const {
    if (Mode == Tiles::along) return row_cell + column;
    return PerBlock + row_cell + column + (is_steady ? column / 32 : 0);
  }

  __device__ __forceinline__ Slot slot(u32 number) const {
    // Threads that store whole blocks take neighbouring ones.
    constexpr bool by_blocks = Mode == Tiles::direct || Mode == Tiles::along;
    u32 rest = by_blocks ? number / tiles.blocks_per_row : number, edges = 0, row_cell = 0;
    u32 block = number - rest * tiles.blocks_per_row, out = tiles.out_bias;
    u64 position = 0;
    i32 index = 0;
    HASHRAND_NO_UNROLL
    for (u32 a = 0; a < tiles.inner_count; ++a) {
      const Tiles::Inner& axis = tiles.inner[a];
      if (axis.is_in_row) continue;
      const u32 coordinate = axis.split(rest, edges);
      position += coordinate * axis.position;
      index += coordinate * axis.index;
      out += coordinate * axis.out;
      row_cell += coordinate * axis.cell;
    }
    // A spare slot is hashed all the same, since a branch would keep the others from interleaving.
    if (rest >= (by_blocks ? 1 : tiles.blocks_per_row)) {
      return {0, 0, tiles.spare_cells + number * PerBlock};
    }
    const u32 column = (by_blocks ? block : rest) * PerBlock, skipped = lead(u32(position));
    if (Mode == Tiles::direct) edges |= tiles.inner[0].edge_at(column);
    return {position - skipped + column, index, cell(row_cell, column), edges, true, out,
            column - skipped};
  }

  __device__ __forceinline__ Element element(u32 number, u32 itemsize) const {
    u32 rest = number, edges = 0, row_cell = 0, row_position = 0, column = 0;
    u32 out = tiles.out_bias;
    HASHRAND_NO_UNROLL
    for (u32 a = 0; a < tiles.inner_count; ++a) {
      const Tiles::Inner& axis = tiles.inner[a];
      const u32 coordinate = axis.split(rest, edges);
      out += coordinate * axis.out;
      row_cell += coordinate * axis.cell;
      (axis.is_in_row ? column : row_position) += coordinate * u32(axis.position);
    }
    if (rest) return {tiles.out_bias / itemsize, cell(0, lead(0)), 0, false};
    return {out / itemsize, cell(row_cell, column + lead(row_position)), edges, true};
  }

  // The address of what is `column` positions into a slot's row, or 0 if there is nothing.
  __device__ __forceinline__ u64 address_of(const Corner& corner, const Slot& slot,
                                            u32 column) const {
    u32 out = slot.row_out;
    HASHRAND_NO_UNROLL
    for (u32 r = 0; r < tiles.row_count; ++r) {
      const Tiles::Inner& axis = tiles.inner[tiles.row_axes[r]];
      const u32 coordinate = column / u32(axis.position);
      if (coordinate >= axis.extent || axis.edge_at(coordinate) & corner.edges) return 0;
      column -= coordinate * u32(axis.position);
      out += coordinate * axis.out;
    }
    return column ? 0 : corner.out + out;
  }

  __device__ __forceinline__ Corner corner(u32 number) const {
    Corner corner = {tiles.address.position, tiles.out, tiles.indices, 0};
    HASHRAND_NO_UNROLL
    for (u32 a = 0; a < tiles.outer_count; ++a) {
      const Tiles::Outer& axis = tiles.outer[a];
      const u32 coordinate = number % axis.count;
      number /= axis.count;
      corner.position += coordinate * axis.position;
      corner.out += coordinate * axis.out;
      corner.indices += coordinate * axis.index;
      if (coordinate + 1 == axis.count) corner.edges |= axis.edge;
    }
    return corner;
  }
};

}  // namespace hashrand
