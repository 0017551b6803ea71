// Sectors of the result that two tiles each have a part of. The more rounds pass between the two,
// the less likely the cache still has the first part, and without it memory must read the sector.
#pragma once

#include "cuts.h"

namespace native::gpu {

struct Course;
struct Laps;

struct Splits {
  u64 at_ends = 0;     // of each band
  u64 adjacent = 1;    // of its runs in memory, if the band is all of the way
  u64 sound_unit = 0;  // if set, a way ends with a sector, and so does a multiple of this length
  double on_way = 0;   // for each unit of its length
  double lag = 0;      // the rounds between the parts of those,
  u64 abreast = 1;     // if so many planes run side by side

  // For each unit of a band's length, the runs whose neighbours in memory are written much later.
  double lone_runs = 0;

  // Thread blocks sort their bands by kind, so they keep in step only while kinds change evenly.
  u64 way_stride = 0, plane_stride = 0;  // in positions
  double uneven = 0;                     // the share of planes after which they do not
};

// What they add to a whole fill's `time`, if they are stored in parts, or by fill_seams.
struct SplitTimes {
  double in_parts, sewn;

  static SplitTimes of(const StridedFill& fill, const Course& course, const Laps& laps,
                       double time);
};

}  // namespace native::gpu
