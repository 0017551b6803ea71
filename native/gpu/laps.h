// Shares out planes among thread blocks, each of which moves a tile along a band of one or more.
#pragma once

#include "crews.h"

namespace native::gpu {

// Lengths are along the way that tiles move.
struct Course {
  u64 planes, way, step;
  u64 slack;           // what a band's tiles must cover beside the band
  u64 layers, period;  // of an axis of planes; so many apart, they lie alike
  u64 most_tiles;      // of a thread block
  double tile_time, band_time, block_time;  // of each, without what it has of the ones before

  double least_time() const { return double(planes * ceiling(way, step)) * tile_time; }
};

// A thread block takes a band of `length` in every `apart`th layer.
struct Laps {
  u64 length, rounds, apart, laps, blocks;
  double time = cannot;  // with that of idle processors

  static Laps of(const Course& course, const Wave& wave);
};

}  // namespace native::gpu
