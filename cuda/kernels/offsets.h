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

  // Adds that of number_of(i), which is below 2^31, to each sums[i].
  template <int Count, class NumberOf>
  HASHRAND_FN void add(T (&sums)[Count], NumberOf number_of) const {
    HASHRAND_UNROLL
    for (int i = 0; i < Count; ++i) sums[i] += u32(number_of(i)) * stride;
    HASHRAND_NO_UNROLL
    for (u32 c = 0; c < count; ++c) {
      const Carry carry = carries[c];
      HASHRAND_UNROLL
      for (int i = 0; i < Count; ++i) {
        sums[i] += (multiply_high(u32(number_of(i)), carry.multiplier) >> carry.shift) * carry.jump;
      }
    }
  }

  HASHRAND_FN T of(u32 number) const {
    T sum = number * stride;
    HASHRAND_NO_UNROLL
    for (u32 c = 0; c < count; ++c) {
      sum += (multiply_high(number, carries[c].multiplier) >> carries[c].shift) * carries[c].jump;
    }
    return sum;
  }
};

}  // namespace hashrand
