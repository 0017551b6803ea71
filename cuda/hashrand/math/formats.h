// The four floating-point result types: their limits, and rounding to and from them.
#pragma once

#include "real.h"

namespace hashrand {

struct Half { U16 bits; };
struct BFloat16 { U16 bits; };

// `Work` is the type that a sampler computes in; `round` gives the result and `widen` undoes it.
template <class T> struct Format;

template <class T> struct NativeFormat {
  using Work = Real<T>;
  using Bits = typename Work::Word;
  static HASHRAND_FN Pack<T> round(Work x) { return x.raw; }
  static HASHRAND_FN Work widen(Pack<T> x) { return x; }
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
    return {U16((x.bits() + 0x7fff + (x.bits() >> 16 & 1)) >> 16)};
  }
  static HASHRAND_FN F32 widen(BFloat16 x) { return F32::from_bits(U32(x.bits) << 16); }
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
    U32 exponent = greater(magnitude.bits() >> 23, U32(113));
    F32 anchor = F32::from_bits((exponent + 13) << 23);
    U32 steps = (magnitude + anchor).bits() - anchor.bits();
    return {U16((x.bits() >> 16 & 0x8000) | (((exponent - 113) << 10) + steps))};
#endif
  }
  static HASHRAND_FN F32 widen(Half x) {
#if defined(__CUDA_ARCH__)
    float wide;
    asm("cvt.f32.f16 %0, %1;" : "=f"(wide) : "h"(x.bits));
    return wide;
#else
    U32 shifted = U32(x.bits & 0x7fff) << 13;
    Mask finite = (x.bits & 0x7c00) != 0x7c00;
    F32 magnitude = F32::from_bits(choose(finite, shifted, shifted | 0x7f800000)) * 0x1p112f;
    return flip_sign(magnitude, U32(x.bits) << 16);
#endif
  }
};

template <class T> using Work = typename Format<T>::Work;

template <class T> inline constexpr bool is_floating =
    is_same<T, double> || is_same<T, float> || is_same<T, Half> || is_same<T, BFloat16>;

// Of float or double.
template <class T> HASHRAND_FN T infinite() {
  return bit_cast<T>(Format<T>::nan & (Format<T>::nan - 1));
}

// False for NaN too.
template <class T> HASHRAND_FN Mask fits(F64 x) { return abs(x) <= Format<T>::largest; }

template <class P> HASHRAND_FN F64 exact(P x) { return to<F64>(Format<LaneOf<P>>::widen(x)); }

template <class P> HASHRAND_FN P next_up(P x) {
  using Word = typename Format<LaneOf<P>>::Bits;
  using Bits = Pack<Word>;
  constexpr Word sign = Word(1) << (8 * sizeof(Word) - 1);
  const Bits bits = bit_cast<Bits>(x);
  const Bits next = choose((bits & sign) != 0, Bits(bits - 1), Bits(bits + 1));
  return bit_cast<P>(choose(bits == sign, Bits(1), next));
}

template <class P> HASHRAND_FN P next_down(P x) {
  using F = Format<LaneOf<P>>;
  return F::round(-F::widen(next_up(F::round(-F::widen(x)))));
}

// The least T that is at least x, and the greatest that is at most x.
template <class T> HASHRAND_FN auto round_up(F64 x) {
  const auto near = Format<T>::round(to<Work<T>>(x));
  return any(exact(near) < x) ? choose(exact(near) < x, next_up(near), near) : near;
}
template <class T> HASHRAND_FN auto round_down(F64 x) {
  const auto near = Format<T>::round(to<Work<T>>(x));
  return any(exact(near) > x) ? choose(exact(near) > x, next_down(near), near) : near;
}

}  // namespace hashrand
