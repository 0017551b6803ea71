// Cuts planes into bands, and deals those to thread blocks that move a tile along each.
#pragma once

#include "relays.h"

namespace native::gpu {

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
  double tile_time = 0, band_time = 0, set_up_time = 0;

  double least_time() const { return double(planes * ceiling(way, step)) * tile_time; }
  bool may_beat(const StridedFill& fill, double cost) const {
    return fill.cost_of(least_time()) < std::min(cost, fill.to_beat);
  }
};

// A thread block takes `laps` bands of `rounds` tiles, or fewer.
struct Laps {
  u64 length, pieces, rounds, laps, blocks;
  double cost = cannot;  // with that of idle processors

  static Laps of(const StridedFill& fill, const Course& course, u64 shared_bytes);

  template <class Cut>
  RelayLaunch launch(const char* kernel, const Course& course, u64 shared_bytes, Cut cut) const {
    cut.crew = crew(course);
    return {kernel, course.team, blocks, course.team.threads(course.runs), shared_bytes, cut};
  }

 private:
  hashrand::Crew crew(const Course& course) const;
};

}  // namespace native::gpu
