// How the threads of fill_bands, fill_rings and fill_boxes store to shared memory.
#pragma once

#include "cuts.h"

namespace native::gpu {

struct Stores {
  bool swaps = false;  // see StoreOrder in relay.cuh
  double slowdown = cannot;

  // If a warp's store takes so many turns. The hashing hides most of the first few.
  static Stores of(double turns, bool swaps) {
    const auto over = [&](double few) { return std::max(turns - few, 0.0); };
    return {swaps, 1 + 0.013 * over(1) + 0.01 * over(2) + 0.02 * over(3) + 0.022 * swaps};
  }

  // A guess for lanes that go along the fastest axis of the result, with blocks along `columns`.
  static Stores across(const StridedFill& fill, int columns) {
    const hashrand::Walk& walk = fill.walk;
    const int rows = int(walk.axes) - 1;
    const u64 drift = walk.position_strides[rows] * (walk.out.strides[columns] / fill.itemsize) - 1;
    const u64 turns = columns == rows ? 1 : fill.per_block / factor_to_align(drift, fill.per_block);
    return std::min(of(double(turns), false), of(std::max(double(turns) / 2, 1.0), true));
  }

  // The better of `best` and what a few warps of a tile show. cell_of(hash, value) is in bytes.
  template <class CellOf>
  static Stores tried(const StridedFill& fill, u64 hashes, CellOf cell_of, Stores best) {
    for (const bool swaps : {false, true}) {
      u32 turns = 0, warp = 0;
      // It gives up once even fewer turns than it has seen would lose.
      for (; warp < warps && of(std::max((turns + 1.0) / (warp + 1), 1.0), swaps) < best; ++warp) {
        turns += turns_of(fill, 32 * scattered(warp, hashes / 32), warp, swaps, cell_of);
      }
      if (warp == warps) best = std::min(best, of(double(turns) / warps, swaps));
    }
    return best;
  }

  bool is_good() const { return slowdown <= of(2, false).slowdown; }
  bool operator<(const Stores& other) const { return slowdown < other.slowdown; }

 private:
  static constexpr u32 warps = 12;

  // By the golden ratio. Even steps could keep time with a tile's lines, and see only one kind.
  static u32 scattered(u32 number, u64 count) { return u32(++number * 0x9E3779B9u * count >> 32); }

  // A warp's store takes a turn for each word in its fullest bank.
  template <class CellOf>
  static u32 turns_of(const StridedFill& fill, u32 first, u32 store, bool swaps, CellOf cell_of) {
    const u32 shift = fill.itemsize > 4 ? 3 : 2, banks = 128 >> shift;
    u32 counts[32] = {}, last_words[32];
    for (u32 lane = 0; lane < banks; ++lane) {
      const bool is_swapped = swaps && hashrand::Crew::swaps_in(lane);
      const u32 value = (store & u32(fill.per_block - 1)) ^ is_swapped;
      const u32 word = u32(cell_of(first + lane, value)) >> shift, bank = word & (banks - 1);
      counts[bank] += !counts[bank] || last_words[bank] != word;
      last_words[bank] = word;
    }
    return *std::max_element(counts, counts + banks);
  }
};

}  // namespace native::gpu
