// Ratios of factorials that stay accurate however large the numbers are, in the manner of Loader,
// "Fast and accurate computation of binomial probabilities", 2000.
#pragma once

#include "../tables/stirling_errors.h"
#include "functions.h"

namespace hashrand {

// log Gamma(x) - ((x - 1/2) log x - x + log(2 pi) / 2) for a whole x >= 1.
HASHRAND_FN F64 stirling_error(F64 x) {
  constexpr int size = StirlingErrors::size;
  const Mask is_listed = x <= size;
  F64 listed = 0;
  if (any(is_listed)) listed = row_at(StirlingErrors::rows(), (to_integer(x) - 1) & (size - 1));
  if (all(is_listed)) return listed;
  F64 inverse = 1 / x, square = inverse * inverse;
  F64 series = inverse * fma(square, fma(square, 1.0 / 1260, -1.0 / 360), 1.0 / 12);
  return choose(is_listed, listed, series);
}

// What is left of log Gamma(x), for a whole x = c + distance >= 1, after taking away
// (x - 1/2) log c - c + log(2 pi) / 2. With the right centres c, those large terms cancel out of a
// probability on paper.
HASHRAND_FN F64 log_gamma_excess(F64 x, F64 distance, F64 inverse_centre) {
  F64 t = greater(distance * inverse_centre, F64(0x1p-53 - 1));
  return fma(x - 0.5, log1p_minus(t), fma(distance - 0.5, t, stirling_error(x)));
}

struct Estimate { F32 value, most_error; };

// The same in float32. Its terms cancel, but none is much larger than distance * t. Stirling's
// series alternates, so its first dropped term bounds the rest.
HASHRAND_FN Estimate estimate_log_gamma_excess(F64 x, F64 distance, F64 inverse_centre) {
  const F32 whole = to<F32>(x), away = to<F32>(distance), t = away * to<F32>(inverse_centre);
  const F32 inverse = 1 / whole, square = inverse * inverse;
  const F32 series = inverse * fma(square, -1.0f / 360, 1.0f / 12);
  const F32 remainder = log1p_minus(greater(t, F32(0x1p-24f - 1)));
  return {fma(whole - 0.5f, remainder, fma(away - 0.5f, t, series)),
          fma(away * t, 0x1p-17f, fma(square, 0x1p-10f, 0x1p-20f))};
}

}  // namespace hashrand
