// The arguments of the kernels that share a hash among the elements of a strided layout.
#pragma once

#include "arguments.h"
#include "offsets.h"

namespace hashrand {

inline constexpr u32 tile_threads = 128;
inline constexpr u32 most_tile_rounds = 64;  // tiles that one thread block stores

// Divides a number whose product with `size` is below 2^31.
struct SmallDivisor {
  u32 size, reciprocal;

  static HASHRAND_FN SmallDivisor of(u64 size) { return {u32(size), (1u << 31) / u32(size) + 1}; }
  HASHRAND_FN u32 quotient(u32 number) const { return multiply_high(2 * number, reciprocal); }
  HASHRAND_FN u32 remainder(u32 number) const { return number - quotient(number) * size; }
};

// Unlike a Divisor, it may be 1.
struct AnyDivisor {
  u64 size;
  Divisor by_size;

  template <class Index> HASHRAND_FN Index quotient(Index number) const {
    return Index(size) == 1 ? number : by_size.quotient(number);
  }
  template <class Index> HASHRAND_FN Index remainder(Index number) const {
    return number - quotient(number) * Index(size);
  }
  HASHRAND_FN bool is_last(u32 number) const { return remainder(number) + 1 == u32(size); }
};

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

// Rows of one vector, by id.
struct Picked {
  static constexpr u32 threads = 256;
  static HASHRAND_FN constexpr u32 slots(u32 lead) { return lead ? 10 : 4; }

  u64 first_block, blocks_per_row;  // of the lazy array
  u32 last_row;
};

// The 2^32 counters from this one on, each of which is known by its lower word.
struct NearCounters {
  u32 low, high;

  HASHRAND_FN u32 high_of(u32 n_low) const { return high + (n_low < low); }
};

// The threads of a block of fill_bands, fill_rings or fill_boxes. Those after the hashers copy.
struct Crew {
  static constexpr u32 most_hashers = 768, most_copiers = 128;
  static constexpr u32 most_threads = most_hashers + most_copiers;  // on a processor, too
  static HASHRAND_FN bool swaps_in(u32 lane) { return lane & 2; }  // see StoreOrder

  u32 hashers, hashes;  // of a tile
  u32 runs_per_warp;    // that copies, and has a lane for each
  u32 bands, apart;     // it takes one in `apart` of the bands,
  u32 in_a_row;         // or if this is set, so many neighbours
  u32 left_to_seams;    // the bits of an address that a run's own ends are rounded off by, inwards
  u32 tile_cycles;      // about, if the thread blocks are to keep in step
  NearCounters counters = {};
};

inline constexpr u32 most_band_tiles = 255;  // of such a thread block

// Cuts each plane's way into bands. Thread blocks that run side by side have neighbours, since a
// sector that two of them share is slow unless the cache gets both parts at about the same time.
struct Pieces {
  u64 way;  // in elements, as are the lengths
  u32 length, last_length;
  AnyDivisor count;

  HASHRAND_FN u32 plane(u32 band) const { return count.quotient(band); }
  HASHRAND_FN u64 passed(u32 band) const { return u64(count.remainder(band)) * length; }
  HASHRAND_FN u32 length_of(u32 band) const { return count.is_last(band) ? last_length : length; }
};

// Where runs start in a dense result, and where it ends. Lengths are in elements.
struct Seams {
  u64 count, period, length;
  AnyDivisor pieces;  // each period has so many of that length

  template <class Index> HASHRAND_FN Index start(Index number) const {
    return pieces.quotient(number) * Index(period) + pieces.remainder(number) * Index(length);
  }
};

// From shared memory to the result.
struct alignas(16) Copy { u64 out; u32 cell, bytes; };

// A walk in the order of memory, as [plane][column][row]. Positions are consecutive from column to
// column, and a plane is consecutive in memory. A band has some columns, and all of a plane's rows.
struct Bands {
  Crew crew;
  Pieces pieces;
  SmallDivisor rows;
  u32 slack;  // the elements that a band's tiles must cover beside the band
  u32 buffer_bytes, block_step;
  Offsets<u64> row_positions;
};

// A walk as [plane][row][column]. Positions are consecutive from column to column. The rows of a
// `group` of columns fill a run of memory, in layers that each have some rows of all those columns.
struct Rings {
  static constexpr u32 most_places = 512;  // of a band in its plane, that are told apart

  // From a band's first row. Its neighbours are those that its plane's rows wrap around to.
  struct alignas(16) Run { u64 out; u32 cell; bool has_previous, has_next; };

  Crew crew;
  u32 rows, columns;  // of a plane
  SmallDivisor group, layer_rows;
  SmallDivisor abreast;      // the rows of a tile, or its blocks of each if lanes go along them
  u32 phases, turns, loops;  // so many laps have so many runs, and go so often round the ring
  u32 tile_rows, last_rows;  // if tiles overlap, they hash some more, to end with whole sectors
  u32 blocks;                // of a row of a tile
  u32 width, rounds;         // of a band, in columns and in tiles; the last may be narrower
  AnyDivisor down;           // the bands of a plane that have the same columns
  u32 delay;                 // the most lead of a row
  u32 early_runs;            // before a band, with a place in the ring; others share the first
  u32 last_run;              // with a place, which later ones share
  u32 pitch, targets_at, targets_step, last_targets, runs_at;  // bytes of shared memory
  bool overlaps, do_lanes_go_along;

  // A band's rows lie as the first band's do, unless they cross a multiple of `period`.
  AnyDivisor period;
  u32 hashed_rows;

  // If `to_next` is set, the last rows overlap the first ones of the run that follows in memory, so
  // many columns on. It does so within a `cycle` of columns.
  u32 to_next;
  AnyDivisor cycle;

  Offsets<u64> row_positions, column_outs;
  Offsets<u32> row_outs;  // within a layer
};

// A walk as boxes, which have a step of one axis, the way, and some others. Among those are all
// that are faster in memory, so each of a box's runs goes on in the next box. A box is hashed in
// lines of consecutive positions.
struct Boxes {
  // Neighbouring lanes take blocks that are `spread_apart`, to store to different banks.
  HASHRAND_FN u32 spread(u32 number) const {
    const u32 turn = spread_lanes.quotient(number), lane = number - turn * spread_lanes.size;
    return turn < spread_apart ? lane * spread_apart + turn : number;
  }

  Crew crew;
  Pieces pieces;  // of the way that one run moves
  // A box may have only part of one axis. Its last part then overlaps the one before.
  u32 first_overlapping;  // of the planes
  u64 overlap;            // in elements
  // The runs of `chain` bands follow each other in memory. So that all lie alike in their blocks,
  // each band starts up to `slack` steps early.
  u32 chain, slack;
  u32 section, positions;  // of a step along the way: its elements of a run, and its stride
  u32 block_step;
  u32 run_length;
  u32 run_count;
  u32 line_length;
  SmallDivisor blocks;  // of a line
  SmallDivisor spread_lanes;
  u32 spread_apart;
  u32 buffer_bytes, spare;
  // Of a line's columns, a box's lines and runs, and the planes. Elements are the walk's. Cells are
  // bytes of shared memory, which lie in sectors as the result does.
  Offsets<u32> column_cells, line_cells, run_cells;
  Offsets<u64> column_elements, line_elements, run_elements, plane_elements, line_positions;
};

// The walk of bands as strips of `width` columns, each of which has every row.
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
