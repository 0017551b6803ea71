// Sobol points (1967) in Gray's order (Antonov and Saleev, 1979), with Owen's scrambling (1995) by
// a hash (Laine and Karras, 2011). A coordinate's 32 digits are held in reverse, the first lowest.
#pragma once

#include "../math/functions.h"
#include "../samplers/standard.h"

namespace hashrand {

// Points [first, first + count), contiguous.
struct SobolPoints {
  static constexpr u32 digits = 32, key_words = 8;

  u64 out;
  const u32* table;  // [digits + key_words][dimensions]: the direction numbers, then the keys
  u64 first, count;
  u32 dimensions;

  HASHRAND_FN u32 direction(u32 digit, u32 dimension) const {
    return digit < digits ? table[digit * dimensions + dimension] : 0;
  }
  HASHRAND_FN u32 key(u32 word, u32 dimension) const {
    return table[(digits + word) * dimensions + dimension] | word % 2;
  }
  HASHRAND_FN u32 coordinate(u32 point, u32 dimension) const {
    u32 x = 0;
    for (u32 code = point ^ point >> 1, digit = 0; code; code >>= 1, ++digit) {
      if (code & 1) x ^= direction(digit, dimension);
    }
    return x;
  }

  // From point (n << shift) + r to point (n + 1 << shift) + r, for any r below 2^shift, where n + 1
  // ends in `zeros` zeros.
  HASHRAND_FN u32 change(u32 shift, u32 zeros, u32 dimension) const {
    return direction(shift + zeros, dimension) ^ direction(shift - 1, dimension);
  }
};

// Each digit is flipped or not by those before it. `key(i)` is odd for an odd i.
template <int FirstRound = 0, int EndRound = 4, class KeyWord>
HASHRAND_FN u32 scrambled(u32 reversed, KeyWord key) {
  constexpr u32 evens[] = {0x6A09E666, 0xBB67AE84, 0x3C6EF372, 0xA54FF53A};  // roots of 2, 3, 5, 7
  HASHRAND_UNROLL
  for (int round = FirstRound; round < EndRound; ++round) {
    reversed = reversed * key(2 * round + 1) + key(2 * round);
    reversed ^= reversed * evens[round];
  }
  return reversed;
}

HASHRAND_FN u32 reverse_bits(u32 x) {
#if defined(__CUDA_ARCH__)
  return __brev(x);
#else
  x = (x >> 1 & 0x55555555) | (x & 0x55555555) << 1;
  x = (x >> 2 & 0x33333333) | (x & 0x33333333) << 2;
  return __builtin_bswap32((x >> 4 & 0x0f0f0f0f) | (x & 0x0f0f0f0f) << 4);
#endif
}

// Wichura, "Algorithm AS 241: the percentage points of the normal distribution", 1988.
// `u` is 0, or at least 2^-33 from either end.
HASHRAND_FN F64 normal_quantile(F64 u) {
  HASHRAND_DOUBLE_TERMS middle_above[] = {
      3.3871328727963666080e+0, 1.3314166789178437745e+2, 1.9715909503065514427e+3,
      1.3731693765509461125e+4, 4.5921953931549871457e+4, 6.7265770927008700853e+4,
      3.3430575583588128105e+4, 2.5090809287301226727e+3};
  HASHRAND_DOUBLE_TERMS middle_below[] = {
      1.0, 4.2313330701600911252e+1, 6.8718700749205790830e+2, 5.3941960214247511077e+3,
      2.1213794301586595867e+4, 3.9307895800092710610e+4, 2.8729085735721942674e+4,
      5.2264952788528545610e+3};
  HASHRAND_DOUBLE_TERMS tail_above[] = {
      1.42343711074968357734e+0, 4.63033784615654529590e+0, 5.76949722146069140550e+0,
      3.64784832476320460504e+0, 1.27045825245236838258e+0, 2.41780725177450611770e-1,
      2.27238449892691845833e-2, 7.74545014278341407640e-4};
  HASHRAND_DOUBLE_TERMS tail_below[] = {
      1.0, 2.05319162663775882187e+0, 1.67638483018380384940e+0, 6.89767334985100004550e-1,
      1.48103976427480074590e-1, 1.51986665636164571966e-2, 5.47593808499534494600e-4,
      1.05075007164441684324e-9};
  const F64 q = u - 0.5;
  if (abs(q) <= 0.425) {
    const F64 r = fma(-q, q, 0.180625);
    return q * polynomial(r, middle_above) / polynomial(r, middle_below);
  }
  if (u == 0) return -infinite<double>();
  const F64 r = sqrt(-log(lesser(u, 1 - u))) - 1.6;
  return flip_sign(polynomial(r, tail_above) / polynomial(r, tail_below), q.bits());
}

// A coordinate's value, from its digits in order. A scrambled one is in the middle of its cell.
template <class T, bool IsNormal, bool IsScrambled> struct SobolValue {
  static constexpr bool is_by_cubics = IsNormal && IsScrambled && is_same<T, float>;
  using Table = Choose<is_by_cubics, NormalCubics, NoTable>;

  template <class AnyLookup> static HASHRAND_FN T of(u32 x, const AnyLookup& lookup) {
    if constexpr (is_by_cubics) {
      struct {
        HASHRAND_FN u64 next64() const { return u64(1) << 63; }
      } half;
      if (is_rare(x)) return StandardNormal<F32>().rare(area(x) | (~x & F32::sign_bit), half).raw;
    }
    return common(x, lookup);
  }

  // To the nearer end, as StandardNormal<F32> reads a word's lower 31 bits.
  static HASHRAND_FN u32 area(u32 x) { return x ^ u32(i32(x) >> 31); }
  static HASHRAND_FN bool is_rare(u32 x) {
    return is_by_cubics && StandardNormal<F32>().is_rare(area(x));
  }

  template <class AnyLookup> static HASHRAND_FN T common(u32 x, const AnyLookup& lookup) {
    if constexpr (is_by_cubics) {
      return flip_sign(piecewise_cubic<Table>(area(x), lookup), ~x).raw;
    } else if constexpr (is_same<T, float> && !IsNormal) {
      if constexpr (!IsScrambled) return UnitUniform<F32>::of(x).raw;
      return (F32::from_bits(F32(1).bits() | x >> 9) - (1 - 0x1p-24f)).raw;
    } else {
      const F64 u = F64::from_bits(F64(1).bits() | u64(x) << 20) - (IsScrambled ? 1 - 0x1p-33 : 1);
      if constexpr (IsNormal) return to<Real<T>>(normal_quantile(u)).raw;
      return T(u.raw);
    }
  }
};

}  // namespace hashrand
