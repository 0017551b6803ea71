// What the samplers beyond the core make of their words.
#pragma once

#include "../math/functions.h"
#include "continuous.h"

namespace hashrand {

HASHRAND_FN U64 first_half(const U128& block) { return join(block.word[0], block.word[1]); }
HASHRAND_FN U64 second_half(const U128& block) { return join(block.word[2], block.word[3]); }

// (m + 1/2) / 2^Bits, where m is the word's top bits: never 0 or 1.
template <int Bits = 52> HASHRAND_FN F64 open_unit(U64 word) {
  constexpr double half_step = 0.5 / (u64(1) << Bits);
  return F64::from_bits(F64(1).bits() | word >> (64 - Bits) << (52 - Bits)) - (1 - half_step);
}

// `condition ? yes : no`, by masks on a CPU, which would mispredict a branch on a coin toss.
template <class R> HASHRAND_FN R pick(Mask condition, R yes, R no) {
#if defined(__CUDA_ARCH__) || defined(HASHRAND_WIDE_PACKS)
  return choose(condition, yes, no);
#else
  const auto mask = 0 - typename R::Bits(condition);
  return R::from_bits((yes.bits() & mask) | (no.bits() & ~mask));
#endif
}

// A uniform u in (0, 1) as its distance from the nearer end, so both ends have full precision.
template <class R> struct Tail {
  using Bits = typename R::Bits;
  static constexpr int width = 8 * sizeof(typename R::Word);
  R area;     // in (0, 1/2]
  Bits side;  // its top bit is set if u = 1 - area

  static HASHRAND_FN Tail of(U64 word) {
    return {to<R>(I64(word << 1 >> 1 | 1)) * 0x1p-64f, Bits(word >> (64 - width))};
  }

  HASHRAND_FN Mask is_upper() const { return side >> (width - 1) != 0; }
  HASHRAND_FN R below() const { return pick(is_upper(), 1 - area, area); }  // u
  HASHRAND_FN R above() const { return pick(is_upper(), area, 1 - area); }  // 1 - u
  HASHRAND_FN R exponential() const { return -log(above(), -below()); }
  HASHRAND_FN R signed_by_side(R magnitude) const { return flip_sign(magnitude, ~side); }
};

// A standard normal and an independent uniform in (0, 1], from one block. In haste, a rare normal
// may be left wrong, beside a uniform of 1, which the hasty squeeze rejects.
template <class R> struct NormalAndUniform;

template <> struct NormalAndUniform<F32> {
  F32 z, u;

  HASHRAND_FN explicit NormalAndUniform(const U128& block, bool in_haste = false) {
    const StandardNormal<F32> normal;
    struct {
      U64 word;
      HASHRAND_FN U64 next64() const { return word; }
    } spare = {second_half(block)};
    z = in_haste ? normal.common(block.word[0], Lookup<NormalCubics>{})
                 : transform(normal, block.word[0], spare);
    u = fma(to<F32>(block.word[1]), 0x1p-32f, 0x1p-33f);
    if (in_haste) set_where(normal.is_rare(block.word[0]), u, 1);
  }
};

// Box and Muller, with 48 bits for the radius, 40 for the angle and 40 for the uniform.
template <> struct NormalAndUniform<F64> {
  F64 z, u;

  HASHRAND_FN explicit NormalAndUniform(const U128& block, bool /* in_haste */ = false) {
    const U32* w = block.word;
    F64 radius = sqrt(-2 * log_of_normal(open_unit<48>(first_half(block))));
    z = radius * sin_half_pi(fma(open_unit<40>(join(w[0] << 24, w[2])), 2, -1));
    u = open_unit<40>(join(w[0] << 16, w[3]));
  }
};

template <class T> HASHRAND_FN Mask is_positive(F64 x) { return x > 0 && fits<T>(x); }
template <class T> HASHRAND_FN Mask is_non_negative(F64 x) { return x >= 0 && fits<T>(x); }
HASHRAND_FN Mask is_probability(F64 p) { return p >= 0 && p <= 1; }

// Shapes and degrees of freedom keep clear of the ends of T, so that their sums and reciprocals do.
template <class T> inline constexpr double shape_limit = is_same<T, double> ? 1e300 : 1e30;
template <class T> inline constexpr double least_shape = is_same<T, double> ? 1e-300 : 1e-30;
template <class T> HASHRAND_FN Mask is_shape(F64 x) {
  return x >= least_shape<T> && x <= shape_limit<T>;
}
#define HASHRAND_SHAPE_FAULT(name) name " must be from 1e-300 to 1e300 (float32: 1e-30 to 1e30)"

}  // namespace hashrand
