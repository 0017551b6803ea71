// What the kernels of the draws in hashrand/draws read.
#pragma once

#include "../hashrand/draws/categorical.h"
#include "../hashrand/draws/feistel.h"
#include "../hashrand/draws/maps.h"
#include "../hashrand/draws/sobol.h"
#include "arguments.h"

namespace hashrand {

struct Picking {
  static constexpr u32 group = 8;  // neighbouring items that a thread takes together

  Categorical job;
  Verdict verdict;  // null if unchecked; it takes line * Categorical::refusals + the refusal
  bool advances;    // each line has a generator to itself, and moves it on

  // An unfiltered line may be split among thread blocks. The last to arrive joins their winners,
  // and leaves the line's count at zero, as it was.
  u32 parts, part_length;
  u32* arrivals;
  Runner<double>* winners;
};

// In both arrays a row is contiguous and aligned alike. It lies within one generator's values.
struct DenseMap {
  static constexpr u32 share = 8 * 32;  // vectors of a warp: memory likes few, and arithmetic many

  Map map;
  u64 rows, row_length, parts;
  Divisor by_parts;
};

// Neighbouring values that a thread maps together.
HASHRAND_FN constexpr u32 map_group(u32 in_size) { return in_size == 2 ? 8 : 4; }

inline constexpr u32 orderings_per_thread = 4;

// A thread keeps one column of the points laid out 2^shift to a row, and takes `rows` of those.
struct SobolFill {
  static constexpr u32 least_rows = 8;  // a thread's come in such groups

  SobolPoints points;
  u32 shift, rows, turn;  // by which the columns are turned, so that a warp's stores are aligned
  u64 first_row;
};

}  // namespace hashrand
