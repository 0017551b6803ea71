// Granlund and Montgomery, "Division by invariant integers using multiplication", 1994.
#pragma once

#include "../config.h"

namespace hashrand {

struct Divisor {
  u64 multiplier;
  u32 shift;

  // Of a number below 2^63.
  HASHRAND_FN u64 quotient(u64 number) const { return multiply_high(number, multiplier) >> shift; }

  // Of a number below 2^31, by one that is too.
  HASHRAND_FN u32 quotient(u32 number) const {
    return multiply_high(number, short_multiplier()) >> shift;
  }
  HASHRAND_FN u32 short_multiplier() const { return u32(multiplier >> 32) + 1; }
};

}  // namespace hashrand
