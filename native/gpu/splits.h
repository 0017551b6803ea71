// Sectors of the result that two tiles each have a part of. The more rounds pass between the two,
// the less likely the cache still has the first part, and without it memory must read the sector.
#pragma once

#include "cuts.h"

namespace native::gpu {

struct Course;
struct Laps;

struct Splits {
  u64 at_ends = 0;     // of each band
  u64 sound_unit = 0;  // if set, a way ends with a sector, and so does a multiple of this length
  double on_way = 0;   // for each unit of its length
  double lag = 0;      // the rounds between the parts of those,
  u64 abreast = 1;     // if so many planes run side by side

  // The shares of runs that go on, after the way's end, in the same tile and in a far earlier or
  // later one.
  double adjacent = 0, distant = 0;

  // For each unit of a band's length, the runs whose neighbours in memory are written much later.
  double lone_runs = 0;

  double way_bytes = 0;  // how far a unit of that length moves along memory, on average

  // Thread blocks sort their bands by kind, so they keep in step only while kinds change evenly.
  u64 way_stride = 0, plane_stride = 0;  // in positions
  u64 period = 1;                        // if more, the planes after which they first do not
  double uneven = 0;                     // the share of planes after which they do not either

  // Kinds change otherwise after every so many planes. The fewest come first.
  void note_break(u64 planes) {
    if (period > 1) uneven += 1 / double(planes);
    else period = planes;
  }
};

// What memory adds to a whole fill's `time`, if they are stored in parts, or by fill_seams.
struct SplitTimes {
  bool exist;
  double in_parts, sewn;

  static SplitTimes of(const StridedFill& fill, const Course& course, const Laps& laps,
                       double time);
};

}  // namespace native::gpu
