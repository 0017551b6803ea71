// Written by tools/make_tables.py.
#pragma once

#include "../math/real.h"

namespace hashrand {

// 2 (atanh(t) - t) / t^3 for x = t^2 <= 0.0295.
HASHRAND_FN F64 atanh_series(F64 x) {
  HASHRAND_DOUBLE_TERMS terms[] = {
      0x1.5555555555555p-1, 0x1.9999999999a3ap-2, 0x1.249249247670ap-2,
      0x1.c71c7201fc0e6p-3, 0x1.745cf8c09a9d4p-3, 0x1.3b1c43c68eb6dp-3,
      0x1.0fbd140544b63p-3, 0x1.0c135adcf3011p-3};
  return polynomial(x, terms);
}

// (exp(x) - 1 - x) / x^2 for |x| <= 0.347.
HASHRAND_FN F32 exp_series(F32 x) {
  const float terms[] = {
      0x1p-1f, 0x1.5554dcp-3f, 0x1.555518p-5f,
      0x1.120cp-7f, 0x1.6d119ap-10f};
  return polynomial(x, terms);
}

// (exp(x) - 1 - x) / x^2 for |x| <= 0.347.
HASHRAND_FN F64 exp_series(F64 x) {
  HASHRAND_DOUBLE_TERMS terms[] = {
      0x1p-1, 0x1.5555555555557p-3, 0x1.5555555555556p-5,
      0x1.11111111100b6p-7, 0x1.6c16c16c162bfp-10, 0x1.a01a01abfc8ddp-13,
      0x1.a01a01a6e448ep-16, 0x1.71de01f07539bp-19, 0x1.27e4db3f36203p-22,
      0x1.af4e70dd7207dp-26, 0x1.1f7350a074034p-29};
  return polynomial(x, terms);
}

// sin(t pi / 2) / t for x = t^2 <= 1.
HASHRAND_FN F32 sine_series(F32 x) {
  const float terms[] = {
      0x1.921fb6p+0f, -0x1.4abbc4p-1f, 0x1.4668fp-4f,
      -0x1.32531ep-8f, 0x1.3e142p-13f};
  return polynomial(x, terms);
}

// sin(t pi / 2) / t for x = t^2 <= 1.
HASHRAND_FN F64 sine_series(F64 x) {
  HASHRAND_DOUBLE_TERMS terms[] = {
      0x1.921fb54442d18p+0, -0x1.4abbce625be52p-1, 0x1.466bc6775aa7dp-4,
      -0x1.32d2cce627c86p-8, 0x1.5078348551854p-13, -0x1.e3074dfaf87afp-19,
      0x1.e8f3675ee37ddp-25, -0x1.6f7acdb8f658p-31, 0x1.9d462020fcc78p-38};
  return polynomial(x, terms);
}

// atan(t) / t for x = t^2 <= 1.
HASHRAND_FN F32 atan_series(F32 x) {
  const float terms[] = {
      0x1p+0f, -0x1.55548ep-2f, 0x1.996efcp-3f,
      -0x1.22c55ap-3f, 0x1.b2edbp-4f, -0x1.316ecap-4f,
      0x1.5931p-5f, -0x1.01bda4p-6f, 0x1.6a9512p-9f};
  return polynomial(x, terms);
}

// atan(t) / t for x = t^2 <= 1.
HASHRAND_FN F64 atan_series(F64 x) {
  HASHRAND_DOUBLE_TERMS terms[] = {
      0x1p+0, -0x1.55555555555p-2, 0x1.9999999993702p-3,
      -0x1.2492492327bf2p-3, 0x1.c71c716e724e1p-4, -0x1.745d1099f743ep-4,
      0x1.3b135af6a0e88p-4, -0x1.110df7e57b3d8p-4, 0x1.e1b7b5bcacd55p-5,
      -0x1.ae4da39abd8c9p-5, 0x1.82a3c93dd023p-5, -0x1.59180bd7d7b67p-5,
      0x1.2b18b9c197546p-5, -0x1.e69dd6d612131p-6, 0x1.643110da5054fp-6,
      -0x1.c012fe85b6413p-7, 0x1.cd48e33ffd1aep-8, -0x1.6fa050a5cad37p-9,
      0x1.a53135c884a6dp-11, -0x1.328ae5000addbp-13, 0x1.a7d4ff1d17f2cp-17};
  return polynomial(x, terms);
}

}  // namespace hashrand
