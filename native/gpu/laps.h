// Cuts planes into bands, and deals those to thread blocks that move a tile along each.
#pragma once

#include "crews.h"
#include "relay_launch.h"
#include "splits.h"
#include "stores.h"

namespace native::gpu {

inline hashrand::AnyDivisor any_divisor(u64 size) { return {size, divisor(size)}; }

// A plane has `down` bands, a `step` of rows apart, each of `length` rows. One that crosses a
// multiple of `period` needs a set-up of its own.
struct Crossings {
  u64 down = 1, step = 0, length = 0, period = 1, rows = 1;

  // For the thread block that has the most, if each takes so many bands that are `apart`.
  double set_ups(u64 laps, u64 apart, u64 leads) const;
};

// Lengths are along the way that tiles move.
struct Course {
  Team team;
  u64 hashes, runs;  // of a tile
  u64 planes, way, step;
  u64 unit, longest;  // of a band's length
  u64 slack = 0;      // what a band's tiles must cover beside the band
  u64 most_laps = hashrand::most_band_tiles;
  u64 kinds = 1;                // of laps, each of which a thread block sets up for
  bool keeps_to_piece = false;  // a thread block's bands must all be the same piece of the way
  u64 chain = 1;                // neighbouring bands that split no sector, within a thread block
  // Of a tile: its hashes but for the banks' conflicts, and the rest.
  double hash_time = 0, other_time = 0;
  double set_up_time = 0;
  double table_time = 0;  // of a thread block, for each unit of a band's length
  Crossings crossings = {};
  Stores stores = {};
  Splits splits = {};

  double tile_time() const { return hash_time * stores.slowdown + other_time; }
  double least_time() const { return double(planes * ceiling(way, step)) * tile_time(); }

  // A cut that is nearly as fast as memory ends the search.
  bool may_beat(const StridedFill& fill, double cost) const {
    const double least = std::max(least_time(), 1.01 * fill.memory_time);
    return fill.cost_of(least) < std::min(cost, fill.to_beat);
  }
};

// A thread block takes `laps` bands of `rounds` tiles, or fewer.
struct Laps {
  u64 length, pieces, rounds, laps;
  u64 apart, blocks;  // the thread blocks that share the same bands, and all of them
  Wave wave;
  bool sews = false, is_paced = false;  // see pacer.cuh
  double cost = cannot;  // with that of idle processors

  static Laps of(const StridedFill& fill, const Course& course, u64 shared_bytes);

  // Sets `sews`, `is_paced` and `cost`.
  void weigh(const StridedFill& fill, const Course& course);

  // Only then can they keep in step.
  bool is_one_wave() const { return blocks <= wave.blocks; }

  // If runs start every so many elements, and anew after each `period`.
  hashrand::Seams seams(const StridedFill& fill, u64 period, u64 each) const;

  // If a step along the way has `section` elements.
  hashrand::Pieces in_elements(const Course& course, u64 section) const;

  template <class Cut>
  RelayLaunch launch(const char* kernel, const Course& course, u64 shared_bytes, Cut cut) const {
    const Team team = course.team;
    cut.crew = crew(course);
    const u64 threads = team.threads(course.runs);
    return {kernel, team.slots, course.stores.swaps, cost, blocks, threads, shared_bytes, cut};
  }

 private:
  hashrand::Crew crew(const Course& course) const;
};

}  // namespace native::gpu
