// Written by tools/make_tables.py.
#pragma once

#include "../math/real.h"

namespace hashrand {

// (log(1 + x) - x) / x^2 for 1 + x in [sqrt(1/2), sqrt(2)].
HASHRAND_FN F32 log_series(F32 x) {
  const float terms[] = {
      -0x1.fffffep-2f, 0x1.555554p-2f, -0x1.00020cp-2f,
      0x1.99a012p-3f, -0x1.548382p-3f, 0x1.22ea5ap-3f,
      -0x1.0cda32p-3f, 0x1.048f72p-3f, -0x1.3a4ff6p-4f};
  return polynomial(x, terms);
}

// log(1 + x) / x for |x| <= 2^-8.
HASHRAND_FN F64 log_series(F64 x) {
  HASHRAND_DOUBLE_TERMS terms[] = {
      0x1p+0, -0x1p-1, 0x1.55555555279e5p-2,
      -0x1.ffffffffafffbp-3, 0x1.999b07519179fp-3, -0x1.5556955655562p-3};
  return polynomial(x, terms);
}

// r - z, where P(|Z| > z) = exp(-r^2 / 2) and x = 1 / r - 5 / 32, for r in [4.7, 11.6].
HASHRAND_FN F32 normal_tail_gap(F32 x) {
  const float terms[] = {
      0x1.5171c4p-2f, 0x1.22d8dp+0f, -0x1.8516ecp+1f,
      0x1.b2d3e2p+2f, -0x1.48a796p+4f, 0x1.7dac04p+6f,
      -0x1.0cd1f4p+9f};
  return polynomial(x, terms);
}

// sin(t pi / 4) / t for x = t^2 <= 1.
HASHRAND_FN F64 sin_quarter_pi(F64 x) {
  HASHRAND_DOUBLE_TERMS terms[] = {
      0x1.921fb54442d18p-1, -0x1.4abbce625be41p-4, 0x1.466bc677587f8p-9,
      -0x1.32d2cce2e5b19p-15, 0x1.50782fda12d96p-22, -0x1.e30071afc3e59p-30,
      0x1.e3f38399551bfp-38};
  return polynomial(x, terms);
}

// cos(t pi / 4) for x = t^2 <= 1.
HASHRAND_FN F64 cos_quarter_pi(F64 x) {
  HASHRAND_DOUBLE_TERMS terms[] = {
      0x1p+0, -0x1.3bd3cc9be45dep-2, 0x1.03c1f081b5aacp-6,
      -0x1.55d3c7e3c90f8p-12, 0x1.e1f5068355e15p-19, -0x1.a6d1ec7906c2p-26,
      0x1.f9cc41140bb6p-34, -0x1.b264ba152378ap-42};
  return polynomial(x, terms);
}

// The terms of those two in turn, the cosine's first, for the lanes of one register.
alignas(16) inline constexpr double cos_and_sin_terms[] = {
      0x1p+0, 0x1.921fb54442d18p-1,
      -0x1.3bd3cc9be45dep-2, -0x1.4abbce625be41p-4,
      0x1.03c1f081b5aacp-6, 0x1.466bc677587f8p-9,
      -0x1.55d3c7e3c90f8p-12, -0x1.32d2cce2e5b19p-15,
      0x1.e1f5068355e15p-19, 0x1.50782fda12d96p-22,
      -0x1.a6d1ec7906c2p-26, -0x1.e30071afc3e59p-30,
      0x1.f9cc41140bb6p-34, 0x1.e3f38399551bfp-38,
      -0x1.b264ba152378ap-42, 0x0p+0};

}  // namespace hashrand
