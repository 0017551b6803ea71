// The uniform, normal and exponential distributions.
#pragma once

#include "standard.h"

namespace hashrand {

template <class T> struct Random : UnitUniform<Work<T>, Format<T>::precision> {
  using Value = T;

  static HASHRAND_FN const char* fault() { return nullptr; }
  HASHRAND_FN T finish(Work<T> u) const { return Format<T>::round(u); }
};
HASHRAND_REAL_SAMPLER(Random)
HASHRAND_HALF_SAMPLER(Random)

template <class T> struct Uniform : UnitUniform<Work<T>> {
  using Value = T;
  using R = Work<T>;
  R start, width, least, most;

  static HASHRAND_FN Fault fault(F64 low, F64 high) {
    if (low != low) return "low must not be NaN";
    if (high != high) return "high must not be NaN";
    if (!fits<T>(low)) return Fault::overflow("low overflows the dtype");
    if (!fits<T>(high)) return Fault::overflow("high overflows the dtype");
    if (!fits<typename R::Raw>(high - low)) {
      return Fault::overflow("high - low overflows the dtype");
    }
    return high < low ? "high must not be less than low" : nullptr;
  }

  HASHRAND_FN Uniform(F64 low, F64 high) : start(to<R>(low)), width(to<R>(high - low)) {
    // Stay below `high` both as it was given and as it rounds to T.
    T top = round_down<T>(high);
    if (is_same<T, double> || high - exact(top) <= exact(next_up(top)) - high) top = next_down(top);
    least = Format<T>::widen(round_up<T>(low));
    most = Format<T>::widen(top);
    if (most < least) least = most = start;
  }

  HASHRAND_FN T finish(R u) const {
    return Format<T>::round(clamp(fma(u, width, start), least, most));
  }
};
HASHRAND_REAL_SAMPLER(Uniform)
HASHRAND_HALF_SAMPLER(Uniform)

template <class T> HASHRAND_FN const char* scale_fault(F64 scale) {
  return scale >= 0 && fits<T>(scale) ? nullptr
                                      : "scale must be non-negative and finite in the dtype";
}

template <class T> HASHRAND_FN const char* loc_scale_fault(F64 loc, F64 scale) {
  return fits<T>(loc) ? scale_fault<T>(scale) : "loc must be finite in the dtype";
}

template <class T> struct Normal : StandardNormal<Work<T>> {
  using Value = T;
  using R = Work<T>;
  R loc, scale;

  static HASHRAND_FN const char* fault(F64 loc, F64 scale) {
    return loc_scale_fault<T>(loc, scale);
  }
  HASHRAND_FN Normal(F64 loc, F64 scale) : loc(to<R>(loc)), scale(to<R>(scale)) {}
  HASHRAND_FN T finish(R z) const { return Format<T>::round(fma(z, scale, loc)); }
};
HASHRAND_REAL_SAMPLER(Normal)
HASHRAND_HALF_SAMPLER(Normal)

// No z is zero, whose sign the addition could change.
template <class T> HASHRAND_FN bool is_standard(const Normal<T>& normal) {
  return normal.loc.raw == 0 && normal.scale.raw == 1;
}

template <class T> struct Exponential : StandardExponential<Work<T>> {
  using Value = T;
  using R = Work<T>;
  R scale, nudge;  // the nudge lifts a product that underflows

  static HASHRAND_FN const char* fault(F64 scale) { return scale_fault<T>(scale); }
  HASHRAND_FN Exponential(F64 scale) : scale(to<R>(scale)), nudge(R::from_bits(scale > 0)) {
#if !defined(__CUDA_ARCH__)
    // A denormal operand makes some processors ten times slower. Far below the last bit of every
    // exact product, a normal nudge rounds alike.
    constexpr auto least_normal = typename R::Word(1) << (Format<typename R::Raw>::precision - 1);
    if (scale >= (is_same<T, double> ? 0x1p-800 : 0x1p-32)) nudge = R::from_bits(least_normal + 1);
#endif
  }

  HASHRAND_FN T finish(R x) const {
    T value = Format<T>::round(fma(x, scale, nudge));
    if constexpr (sizeof(T) == 2) value.bits = greater(value.bits, u16(nudge.bits()));
    return value;
  }
};
HASHRAND_REAL_SAMPLER(Exponential)
HASHRAND_HALF_SAMPLER(Exponential)

}  // namespace hashrand
