// The four floating-point result types: their limits, and rounding to and from them.
#pragma once

#include "real.h"

namespace hashrand {

struct Half { u16 bits; };
struct BFloat16 { u16 bits; };

// `Work` is the type that a sampler computes in; `round` gives the result and `widen` undoes it.
template <class T> struct Format;

template <class T> struct NativeFormat {
  using Work = Real<T>;
  using Bits = typename Work::Bits;
  static HASHRAND_FN T round(Work x) { return x.raw; }
  static HASHRAND_FN Work widen(T x) { return x; }
};

template <> struct Format<double> : NativeFormat<double> {
  static constexpr int precision = 53;
  static constexpr double largest = 0x1.fffffffffffffp1023;
  static constexpr Bits nan = 0x7ff8000000000000;
};

template <> struct Format<float> : NativeFormat<float> {
  static constexpr int precision = 24;
  static constexpr double largest = 0x1.fffffep127;
  static constexpr Bits nan = 0x7fc00000;
};

template <> struct Format<BFloat16> {
  using Work = F32;
  using Bits = u16;
  static constexpr int precision = 8;
  static constexpr double largest = 0x1.fep127;
  static constexpr Bits nan = 0x7fc0;

  static HASHRAND_FN BFloat16 round(F32 x) {
    return {u16((x.bits() + 0x7fff + (x.bits() >> 16 & 1)) >> 16)};
  }
  static HASHRAND_FN F32 widen(BFloat16 x) { return F32::from_bits(u32(x.bits) << 16); }
};

template <> struct Format<Half> {
  using Work = F32;
  using Bits = u16;
  static constexpr int precision = 11;
  static constexpr double largest = 65504;
  static constexpr Bits nan = 0x7e00;

  static HASHRAND_FN Half round(F32 x) {
#if defined(__CUDA_ARCH__)
    Half result;
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(result.bits) : "f"(x.raw));
    return result;
#else
    // Adding a power of two with float16's spacing at x makes the hardware round.
    F32 magnitude = lesser(abs(x), F32(65536));
    u32 exponent = greater(magnitude.bits() >> 23, 113u);
    F32 anchor = F32::from_bits((exponent + 13) << 23);
    u32 steps = (magnitude + anchor).bits() - anchor.bits();
    return {u16((x.bits() >> 16 & 0x8000) | (((exponent - 113) << 10) + steps))};
#endif
  }
  static HASHRAND_FN F32 widen(Half x) {
    u32 shifted = u32(x.bits & 0x7fff) << 13;
    bool finite = (x.bits & 0x7c00) != 0x7c00;
    F32 magnitude = F32::from_bits(finite ? shifted : shifted | 0x7f800000) * 0x1p112f;
    return flip_sign(magnitude, u32(x.bits) << 16);
  }
};

template <class T> using Work = typename Format<T>::Work;

template <class T> inline constexpr bool is_floating =
    is_same<T, double> || is_same<T, float> || is_same<T, Half> || is_same<T, BFloat16>;

// False for NaN too.
template <class T> HASHRAND_FN bool fits(F64 x) { return abs(x) <= Format<T>::largest; }

template <class T> HASHRAND_FN F64 exact(T x) { return to<F64>(Format<T>::widen(x)); }

template <class T> HASHRAND_FN T next_up(T x) {
  using Bits = typename Format<T>::Bits;
  constexpr Bits sign = Bits(1) << (8 * sizeof(Bits) - 1);
  Bits bits = bit_cast<Bits>(x);
  return bit_cast<T>(Bits(bits == sign ? 1 : bits & sign ? bits - 1 : bits + 1));
}

template <class T> HASHRAND_FN T next_down(T x) {
  return Format<T>::round(-Format<T>::widen(next_up(Format<T>::round(-Format<T>::widen(x)))));
}

// The least T that is at least x, and the greatest that is at most x.
template <class T> HASHRAND_FN T round_up(F64 x) {
  T near = Format<T>::round(to<Work<T>>(x));
  return exact(near) < x ? next_up(near) : near;
}
template <class T> HASHRAND_FN T round_down(F64 x) {
  T near = Format<T>::round(to<Work<T>>(x));
  return exact(near) > x ? next_down(near) : near;
}

}  // namespace hashrand
