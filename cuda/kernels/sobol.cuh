#pragma once

#include "block_values.cuh"
#include "draw_arguments.h"

namespace hashrand {

template <class T, int IsNormal, int IsScrambled>
__global__ void __launch_bounds__(256) fill_sobol(const __grid_constant__ SobolFill fill) {
  using Value = SobolValue<T, IsNormal, IsScrambled>;
  constexpr u32 group = SobolFill::least_rows;
  const auto lookup = SharedLookup<typename Value::Table>::load();
  const SobolPoints& points = fill.points;
  const u32 width = points.dimensions << fill.shift, across = (width + 255) / 256;
  const u32 thread = blockIdx.x % across * 256 + threadIdx.x;
  if (thread >= width) return;
  const u32 column = (thread + fill.turn) % width, dimension = column % points.dimensions;
  u32 row = u32(fill.first_row) + blockIdx.x / across * fill.rows;
  u64 point = (u64(row) << fill.shift) + column / points.dimensions;

  u32 keys[SobolPoints::key_words] = {}, changes[3];
  HASHRAND_UNROLL
  for (u32 w = 0; IsScrambled && w < SobolPoints::key_words; ++w) {
    keys[w] = points.key(w, dimension);
  }
  HASHRAND_UNROLL
  for (u32 zeros = 0; zeros < 3; ++zeros) {
    changes[zeros] = points.change(fill.shift, zeros, dimension);
  }
  const u32 shared_change = changes[0] ^ points.direction(fill.shift, dimension);
  u32 x = points.coordinate(u32(point), dimension);
  const auto digits = [&](u32 reversed) {
    return reverse_bits(IsScrambled ? scrambled(reversed, [&](int w) { return keys[w]; })
                                    : reversed);
  };

  // From a group's first row to its row k. Gray's code says which changes are left uncancelled.
  const auto apart = [&](u32 k) {
    const u32 odd = k ^ k >> 1;
    return choose(odd & 1, changes[0], 0u) ^ choose(odd & 2, changes[1], 0u) ^
           choose(odd & 4, changes[2], 0u);
  };

  const u64 step = u64(1) << fill.shift, end = points.first + points.count;
  const u32 stride = width * sizeof(T);
  u64 address = points.out + ((point - points.first) * points.dimensions + dimension) * sizeof(T);
  HASHRAND_NO_UNROLL
  for (u32 left = fill.rows; left && point < end; left -= group) {
    row += group;
    const u32 last_change =
        shared_change ^ points.direction(fill.shift + __ffs(row) - 1, dimension);
    const bool is_whole = point >= points.first && point + (group - 1) * step < end;
    bool is_left = !is_whole || (IsNormal && !Value::is_by_cubics);
    if (!is_left) {
      HASHRAND_UNROLL
      for (u32 k = 0; k < group; ++k) {
        const u32 own = digits(x ^ apart(k));
        *reinterpret_cast<T*>(address + k * stride) = Value::common(own, lookup);
        is_left |= Value::is_rare(own);
      }
    }
    HASHRAND_NO_UNROLL
    for (u32 k = 0; is_left && k < group; ++k) {
      if (point + k * step - points.first >= points.count) continue;
      *reinterpret_cast<T*>(address + k * stride) = Value::of(digits(x ^ apart(k)), lookup);
    }
    x ^= apart(group - 1) ^ last_change;
    point += group * step, address += u64(group) * stride;
  }
}

}  // namespace hashrand
