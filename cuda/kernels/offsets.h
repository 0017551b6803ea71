// Where the elements of a few axes lie, for the set-up of fill_bands, fill_rings and fill_boxes.
#pragma once

#include "../hashrand/walk.h"

namespace hashrand {

// The sum of a number's coordinates times their strides, modulo the range of T. That is the number
// times the first stride, and a jump for each carry, so it takes no remainders.
template <class T> struct Offsets {
  struct Carry { u32 multiplier, shift; T jump; };

  T stride;
  u32 count;
  Carry carries[max_axes - 1];

  // Adds those of `Length` consecutive numbers, up to each of `lasts`. The last is below 2^31.
  template <int Length = 1, int Count>
  HASHRAND_FN void add(T* sums, const u32 (&lasts)[Count]) const {
    const auto back = [](int i) { return u32(Length - 1 - i % Length); };
    HASHRAND_UNROLL
    for (int i = 0; i < Count * Length; ++i) sums[i] += (lasts[i / Length] - back(i)) * stride;
    HASHRAND_NO_UNROLL
    for (u32 c = 0; c < count; ++c) {
      const Carry carry = carries[c];
      HASHRAND_UNROLL
      for (int i = 0; i < Count * Length; ++i) {
        // To subtract first would keep a register for each number.
        const u64 multiplier = carry.multiplier;
        const u64 product = lasts[i / Length] * multiplier - back(i) * multiplier;
        sums[i] += (u32(product >> 32) >> carry.shift) * carry.jump;
      }
    }
  }

  HASHRAND_FN T of(u32 number) const {
    T sum = 0;
    add(&sum, {number});
    return sum;
  }
};

}  // namespace hashrand
