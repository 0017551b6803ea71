// The cut of a strided layout for fill_bands. See cuts.h.
#pragma once

#include "cuts.h"

namespace native::gpu {

class BandCut {
 public:
  double cost = cannot;

  explicit BandCut(const StridedFill& fill);
  void launch(const StridedFill& fill) const;

 private:
  // Lengths are along a band's way: in columns if it has all rows, and else in rows.
  struct Tile {
    bool has_all_rows;
    u32 threads, slots;
    u64 hashes, step, delay;
    u64 slack;    // what a band's tiles must cover beside the band
    double work;  // its cost, in hashes
  };

  // A thread block takes a band of `length` in every `apart`th layer of the slowest axis.
  struct Split { u64 length, rounds, apart, laps, blocks, rounds_in_all = ~u64(0); };

  void consider_all_rows(u32 threads, u32 slots);
  void consider_all_columns(u32 threads, u32 slots);
  void consider(const Tile& tile);
  Split best_split(const Tile& tile, u64 wave) const;
  Split split(const Tile& tile, u64 most_blocks) const;
  u64 way(const Tile& tile) const { return tile.has_all_rows ? columns_ : rows_; }
  u64 buffer_bytes(const Tile& tile) const;

  const StridedFill& fill_;
  u64 planes_ = 0, columns_ = 0, rows_ = 0;
  Tile tile_ = {};
};

}  // namespace native::gpu
