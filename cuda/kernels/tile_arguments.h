// What fill_tiles.cuh reads, and native/gpu/tiles.cpp chooses.
#pragma once

#include "arguments.h"

namespace hashrand {

inline constexpr u32 tile_threads = 128;
inline constexpr u32 most_tile_rounds = 64;  // tiles that one thread block stores

// A walk cut into boxes. Within one, some axes run along a row of nearly consecutive positions, and
// the others pick the row. Positions ascend along every axis.
struct Tiles {
  static constexpr u32 most_edges = 2;  // axes along which the last tile is shorter

  enum Mode {
    direct,  // each block is an aligned vector of the result
    steady,  // a row starts at the same place in a block in every tile
    unsteady,
  };

  // An axis within a tile. They come in the order of memory, the fastest first.
  struct Inner {
    u64 position;
    i32 out, index;  // in bytes
    u32 cell, is_in_row;
    u32 extent, reciprocal;
    u32 last_extent, edge;  // if the last tile is shorter, `edge` is this axis's bit: 1 or 2

    // Takes a coordinate off a small number, and notes whether the last tile lacks it.
    HASHRAND_FN u32 split(u32& number, u32& edges) const {
      const u32 rest = multiply_high(number, reciprocal), coordinate = number - rest * extent;
      number = rest;
      edges |= edge_at(coordinate);
      return coordinate;
    }
    HASHRAND_FN u32 edge_at(u32 coordinate) const { return coordinate < last_extent ? 0 : edge; }
  };

  // An axis from tile to tile.
  struct Outer {
    u64 position;
    i64 out, index;  // in bytes
    u32 count, edge;
  };

  Address address;
  u64 out, indices, rows, positions_per_row;  // the last three are a gather's
  u32 count, blocks_per_row, inner_count, outer_count;
  u32 spare_cells;  // from which the slots that no row needs count theirs
  u32 out_bias;     // taken from `out`, so that no offset within a tile is negative
  u32 most_blocks;  // from a tile's first block to its last, if that is known to be small
  bool are_dealt;   // in turn; else a thread block takes neighbours, which may share a sector
  u8 row_count, row_axes[max_axes];  // those of `inner`, with the longest step in positions first
  Inner inner[max_axes];
  Outer outer[max_axes];
};

template <class S> struct TiledFill {
  static_assert(alignof(S) <= sampler_alignment);
  Tiles tiles;
  S sampler;
};

}  // namespace hashrand
