// The kernels' arguments. The extension includes this too, so both sides have one layout.
#pragma once

#include "../hashrand/shuffle/sort_key.h"
#include "../hashrand/walk.h"

namespace hashrand {

// The extension puts a sampler's bytes where one with this alignment would be.
inline constexpr int sampler_alignment = 8;

template <class S, class Out> struct Fill {
  static_assert(alignof(S) <= sampler_alignment);
  Address address;
  Out* out;
  u64 count;
  u64 rounds;  // a thread's vectors, at most 32, or its values if the sampler is per position
  S sampler;
};

// Memory must read a sector before it can write a part of one, which costs as much as 500 bytes.
inline constexpr u32 sector_bytes = 32, vector_bytes = 16;

// A long row has `count` parts, in each of which a warp's lanes store up to 32 vectors.
struct RowParts {
  u64 count;
  Divisor by_count;
  u32 rounds;
};

template <class S, class Out> struct EachFill {
  static_assert(alignof(S) <= sampler_alignment);
  States states;
  Out* out;
  u32 team_bits;  // a short row has 2^team_bits lanes
  RowParts parts;
  S sampler;
};

template <class S> struct PreparedWalk {
  static_assert(alignof(S) <= sampler_alignment);
  Walk walk;
  S sampler;
};

// `found` is in the host's memory, so that good parameters cost a wait but no copy.
struct Verdict {
  static constexpr u64 none = ~u64(0);
  u64* first;  // the lowest index of a bad element; it starts as `none`
  u32* found;
  u64 ticket;  // new for each check, since the next may begin before a fill has passed the gate

  HASHRAND_FN u64* refused() const { return first + 1; }
};

// Elements that a thread of a large check loads together. One would leave the memory waiting.
inline constexpr u32 check_batch = 8;

template <class AnyWalk> struct Checked {
  AnyWalk walk;
  Verdict verdict;
};

// to[c] = from[c], moved along one axis to indices[c]. That axis has no stride in `from_strides`.
template <class Index> struct Move {
  char* to;
  const char* from;
  const Index* indices;  // null for a plain copy
  i64 axis_stride;
  u64 count, axes;
  struct {
    u64 length, reciprocal;  // 2^64 / length rounded up, or 0 where that would not be exact
    i64 to, from, indices;   // in bytes
  } strides[max_axes];
};

// rows[r] = rows[order[r]] in place, reading and writing each row once.
//
// The last row of each group is saved aside. That cuts the permutation's cycles into short chains,
// which are followed side by side. A cycle with no saved row is led by its lowest row.
template <class Unit> struct Reorder {
  char* rows;
  i64 row_stride;
  const u32* order;
  Unit* saved;
  u8* leads;  // a flag for each row, padded to whole groups
  u64 units;  // in a row
  u32 count, group_size;  // a group is 8 or 16 rows

  HASHRAND_FN bool is_saved(u32 row) const { return (~row & (group_size - 1)) == 0; }
  HASHRAND_FN Unit& at(u64 row, u64 unit) const {
    return reinterpret_cast<Unit*>(rows + i64(row) * row_stride)[unit];
  }
  HASHRAND_FN u64 groups() const {
    return (u64(count) + group_size - 1) / group_size;
  }
};

inline constexpr u32 sort_threads = 512;
// An odd number a thread, so that the scan's strided accesses miss each other's banks.
inline constexpr u32 sort_capacity = 9 * sort_threads;

template <class T> struct ShortSort {
  Lines lines;
  T* out;           // laid out like `values`, and perhaps the same
  const T* values;  // in C order; null to write indices, one line after another
};

inline constexpr u32 max_ways = 256;

// native/gpu/sort.cpp chooses these numbers.
template <class Item, class Out> struct LongSort {
  Lines lines;
  u64 first_line;  // of this batch
  Out* out;
  u32* overflowed;
  u32* upper_counts;  // [line][round][upper way]
  u32* leaf_counts;   // [line][upper way][lower way], for this round
  Item* upper_buckets;
  Item* leaves;
  u32 rounds, round, upper_ways, lower_ways, upper_capacity, tiles;

  HASHRAND_FN u32 upper_count_index(u32 line, u32 way) const {
    return (line * rounds + round) * upper_ways + way;
  }
};

}  // namespace hashrand
