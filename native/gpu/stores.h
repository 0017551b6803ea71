// How the threads of fill_bands, fill_rings and fill_boxes store to shared memory.
#pragma once

#include "cuts.h"

namespace native::gpu {

struct Stores {
  bool swaps = false;  // see StoreOrder in relay.cuh
  double slowdown = cannot;

  // If a warp's store takes so many turns. The hashing hides most of the first few.
  static Stores of(double turns, bool swaps) {
    return {swaps, 1 + 0.014 * (turns - 1) + 0.04 * std::max(turns - 3, 0.0) + 0.015 * swaps};
  }

  // A guess for lanes that go along the fastest axis of the result, with blocks along `columns`.
  static Stores across(const StridedFill& fill, int columns) {
    const hashrand::Walk& walk = fill.walk;
    const int rows = int(walk.axes) - 1;
    const u64 drift = walk.position_strides[rows] * (walk.out.strides[columns] / fill.itemsize) - 1;
    const u64 turns = columns == rows ? 1 : fill.per_block / factor_to_align(drift, fill.per_block);
    return std::min(of(double(turns), false), of(std::max(double(turns) / 2, 1.0), true));
  }

  // From a few warps of a tile, where cell_of(hash, value) is in bytes.
  template <class CellOf> static Stores tried(const StridedFill& fill, u64 hashes, CellOf cell_of) {
    const double turns = turns_of(fill, hashes, false, cell_of);
    if (of(turns, false) < of(turns / 2, true)) return of(turns, false);
    return std::min(of(turns, false), of(turns_of(fill, hashes, true, cell_of), true));
  }

  bool is_good() const { return slowdown <= of(2.5, false).slowdown; }
  bool operator<(const Stores& other) const { return slowdown < other.slowdown; }

 private:
  // A warp's store takes a turn for each word in its fullest bank.
  template <class CellOf>
  static double turns_of(const StridedFill& fill, u64 hashes, bool swaps, CellOf cell_of) {
    const u32 word_bytes = std::max(u32(fill.itemsize), 4u), banks = 128 / word_bytes, warps = 4;
    u32 turns = 0;
    for (u32 warp = 0; warp < warps; ++warp) {
      const u32 first = u32(hashes / 32 * warp / warps * 32);
      u32 counts[32] = {}, last_words[32];
      for (u32 lane = 0; lane < banks; ++lane) {
        const u32 value = u32(fill.per_block - 1) ^ (swaps && hashrand::Crew::swaps_in(lane));
        const u32 word = u32(cell_of(first + lane, value)) / word_bytes, bank = word & (banks - 1);
        counts[bank] += !counts[bank] || last_words[bank] != word;
        last_words[bank] = word;
      }
      turns += *std::max_element(counts, counts + banks);
    }
    return double(turns) / warps;
  }
};

}  // namespace native::gpu
