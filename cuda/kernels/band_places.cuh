// Where things are in a band's first tile, in elements from the band's first. Later tiles lie as
// that one does in their blocks and vectors.
#pragma once

#include "tile_arguments.h"

namespace hashrand {

template <class Out, int HasAllRows> struct Band {
  static constexpr u32 per_sector = sector_bytes / sizeof(Out);

  const Bands& bands;
  u64 start;  // its first element's address
  u64 passed;  // the columns, or else rows, of its plane that come before it

  __device__ __forceinline__ i64 element(i32 column, i64 row) const {
    return column * i64(bands.rows) + row;
  }
  __device__ __forceinline__ i64 sector_before(i64 element) const {
    return element - (u32(start) / sizeof(Out) + u32(element)) % per_sector;
  }
  __device__ __forceinline__ i64 sector_after(i64 element) const {
    return sector_before(element + per_sector - 1);
  }

  // A line has consecutive positions: it is a row, or else the whole tile. A run has consecutive
  // memory: it is the whole tile, or else a column.
  struct Spot { u32 run; i64 element; };
  __device__ __forceinline__ Spot spot(u32 line, i32 along) const {
    if (HasAllRows) return {0, element(along, line)};
    const u32 columns = bands.runs, shifted = along + bands.delay * columns;
    const u32 row = bands.by_runs.quotient(shifted), column = shifted - row * columns;
    return {column, element(column, i32(row - bands.delay))};
  }
  __device__ __forceinline__ i64 run_start(u32 run) const {
    const i32 early = -bands.delay;
    return sector_before(HasAllRows ? element(early, 0) : element(run, early));
  }

  // The memory that a run moves through, from `begin` to the `end` of its plane or column. Bands
  // share it out in whole sectors.
  struct Stretch { i64 begin, own_begin, own_end, end; };
  __device__ __forceinline__ Stretch stretch(u32 run) const {
    const u64 unit = HasAllRows ? bands.rows : 1;
    const i64 begin = element(run, 0), end = begin + (bands.way - passed) * unit;
    return {begin, sector_after(begin),
            lesser(sector_after(begin + bands.length * unit), sector_before(end)), end};
  }
};

}  // namespace hashrand
