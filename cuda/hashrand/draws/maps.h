// Draws that map an array element by element. Each has a per-block sampler, `Noise`, of 32-bit
// words, and makes an element's result from the element and its noise.
#pragma once

#include "../samplers/integers.h"
#include "../samplers/trials.h"
#include "../walk.h"

namespace hashrand {

// Processors disagree on a NaN's bits, so it gets those that a GPU's arithmetic gives.
template <class T> HASHRAND_FN T round_any(Work<T> x) {
  using Bits = typename Format<T>::Bits;
#if defined(__CUDA_ARCH__)
  if constexpr (is_same<T, float> || is_same<T, Half>) return Format<T>::round(x);
#if __CUDA_ARCH__ >= 800
  if constexpr (is_same<T, BFloat16>) {
    BFloat16 result;
    asm("cvt.rn.bf16.f32 %0, %1;" : "=h"(result.bits) : "f"(x.raw));
    return result;
  }
#endif
#endif
  return bit_cast<T>(
      choose(x == x, bit_cast<Bits>(Format<T>::round(x)), Bits(Bits(~Bits(0)) >> 1)));
}

// The walk is in C order, and its first parameter is the array.
struct Map {
  Walk walk;
  Bernoulli keep;  // the rest is for Dropout
  F64 factor;
  F32 narrow_factor;
};

template <class T> struct Dropout {
  using In = T;
  using Out = T;
  using Noise = Bernoulli;

  static HASHRAND_FN const Noise& noise(const Map& map) { return map.keep; }
  static HASHRAND_FN Work<T> unrounded(const Map& map, T x, u32 is_kept) {
    Work<T> product = Format<T>::widen(x);
    if constexpr (is_same<T, double>) {
      product = product * map.factor;
    } else {
      product = product * map.narrow_factor;
    }
    return choose(is_kept != 0, product, 0);
  }
  static HASHRAND_FN T apply(const Map& map, T x, u32 is_kept) {
    return round_any<T>(unrounded(map, x, is_kept));
  }
};

// Away from zero if word / 2^32 is below the fraction that is dropped.
template <class T> struct RoundStochastic {
  using In = float;
  using Out = T;
  using Noise = Bits32;

  static HASHRAND_FN Noise noise(const Map&) { return {}; }
  static HASHRAND_FN T apply(const Map&, float x, u32 word) {
    const u32 bits = bit_cast<u32>(x), magnitude = bits & ~F32::sign_bit;
    u32 rounded;
    if constexpr (is_same<T, BFloat16>) {
      rounded = (magnitude + (~word >> 16)) >> 16;
    } else {
      constexpr u32 least_normal = 113, infinity = 0x7c00;
      // The result's steps, with 32 bits after the point, rounded up, and less one of those bits.
      const u32 exponent = greater(lesser(magnitude >> 23, least_normal), 1u);
      const i64 significand = i64(magnitude - ((exponent - 1) << 23)) << (32 - 13);
      const i64 steps = (significand - 1) >> lesser(least_normal - exponent, 63u);
      rounded = lesser(u32((steps - word) >> 32) + 1, infinity);
    }
    return {
        u16(choose(magnitude > 0x7f800000, u32(Format<T>::nan), rounded) | (bits >> 16 & 0x8000))};
  }
};

}  // namespace hashrand
