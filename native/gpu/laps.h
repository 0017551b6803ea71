// Shares out planes among thread blocks, each of which moves a tile along a band of one or more.
#pragma once

#include "cuts.h"
#include "strided.h"

namespace native::gpu {

// In hashes. A warp skips a last slot that it has no use for, but then waits for the others.
inline double time_to_hash(u64 hashes, u32 threads, u32 slots) {
  const u64 busy = round_up(hashes, 32);
  return double(busy) + double(threads * slots - busy) / slots;
}

// Lengths are along the way that tiles move.
struct Course {
  u64 planes, way, step;
  u64 slack;           // what a band's tiles must cover beside the band
  u64 layers, period;  // of an axis of planes; so many apart, they lie alike
  u64 most_tiles;      // of a thread block, which should have about half as many
};

// A thread block takes a band of `length` in every `apart`th layer.
struct Laps {
  u64 length, rounds, apart, laps, blocks;
  u64 rounds_in_all = ~u64(0);  // with those of idle processors, and a thread block's set-up

  static Laps of(const Course& course, const Wave& wave);
};

}  // namespace native::gpu
