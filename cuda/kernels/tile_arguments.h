// The arguments of the kernels that share a hash among the elements of a strided layout.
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
    steady,  // a row starts at the same place in a block in all of a thread block's tiles
    unsteady,
    along,  // steady, and a row runs along memory, so its blocks are kept whole and in order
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
  Gate gate;                                  // of a gather's indices
  u32 count, blocks_per_row, inner_count, outer_count;
  u32 spare_cells;  // from which the slots that no row needs count theirs
  u32 out_bias;     // taken from `out`, so that no offset within a tile is negative
  u32 most_blocks;  // from a tile's first block to its last, if that is known to be small
  u32 itemsize;     // as a variable, it makes an address one instruction
  bool are_dealt;   // in turn; else a thread block takes neighbours, which may share a sector
  bool has_gaps;    // between neighbours in memory
  u8 row_count, row_axes[max_axes];  // those of `inner`, with the longest step in positions first
  Inner inner[max_axes];
  Outer outer[max_axes];
};

template <class S> struct TiledFill {
  static_assert(alignof(S) <= sampler_alignment);
  Tiles tiles;
  S sampler;
};

struct Runs {
  u64 rows;
  RowParts parts;
};

// A walk in the order of memory, as [plane][column][row]. Positions are consecutive from column to
// column, and a plane is consecutive in memory. A tile has some columns of some rows.
struct Planes {
  static constexpr u32 threads = 256;
  static constexpr u32 tile_rows = 128, most_whole_rows = 192;  // up to that, a tile has them all

  u64 rows, columns;
  u32 tile_columns, last_columns, last_rows;  // the last tiles may be smaller
  u32 most_lead;   // by which a row of a tile starts after a block does
  u32 front, buffer_cells;  // before a tile's first column, and in each of two buffers
  u32 reciprocal;  // of `rows`, if a tile has them all
  u32 down, across, tiles;  // in a plane, and in all
};

// The same walk as bands, which have all of a plane's rows, or else all of its columns if positions
// go on from a row's end to the next row. A tile moves along the other side.
struct Bands {
  static constexpr u32 most_threads = 384, most_tiles = 256;

  u64 rows, plane, way;  // a plane's rows, its elements, and its length along the bands
  u64 lap, lap_bytes;    // to a thread block's next band, which lies alike in a later plane
  Divisor by_rows, by_runs, by_run_length;
  u32 length, rounds;  // of a band, along its way and in tiles; a plane's last may be shorter
  u32 of_plane, laps;  // the bands of a plane, and of a thread block
  u32 hashes, runs, run_length, buffer_bytes;  // of a tile
  u32 block_step, lap_blocks, block_high;      // every counter has that upper word
  u32 delay;  // how far before the band its first blocks may start
};

// A tile of all columns in shared memory, where a thread reads `vectors` of `size` values. Those of
// a vector lie apart, so that neighbouring lanes read neighbouring banks. Padding spreads writes.
struct BandCells {
  u32 vectors, size;

  HASHRAND_FN constexpr u32 pitch() const { return 33 * vectors + (13 - vectors) % 32; }
  HASHRAND_FN constexpr u32 per_warp() const {
    return size * pitch() + (vectors - size * pitch()) % 32;
  }
  HASHRAND_FN constexpr u32 cell(u32 offset) const {
    const u32 vector = offset / size, row = vector / 32;
    return row / vectors * (per_warp() - 33 * vectors) + row + vector + offset % size * pitch();
  }
};

// The same walk as strips of `width` columns, each of which has every row.
struct Strips {
  static constexpr u32 threads = 128, resident = 5, most_rounds = 32;

  u64 columns;
  Divisor by_lanes, by_across;
  u32 rows, width, rounds;
  u32 lanes, across;  // of a strip, and strips of a plane
};

// A dense walk whose last axis has consecutive positions. After `step` elements, its rows lie as
// before in their blocks and sectors.
struct Windows {
  static constexpr u32 threads = 128, resident = 5, most_rounds = 16;

  u64 step, block_step;
  Divisor by_blocks;
  u32 blocks_per_row, size, rounds;
};

template <class Cut, class S> struct CutFill {
  static_assert(alignof(S) <= sampler_alignment);
  Walk walk;
  Cut cut;
  S sampler;
};

}  // namespace hashrand
