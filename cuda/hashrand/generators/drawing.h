// The drawing interface that every generator shares.
#pragma once

#include "../samplers/continuous.h"
#include "../samplers/integers.h"
#include "law.h"

namespace hashrand {

// `Rng` derives from it and has next32, next64 and next128. Names and defaults are Python's.
template <class Rng> class Drawing {
 public:
  template <class S> HASHRAND_FN typename S::Value draw(const Law<S>& law) {
    return law(static_cast<Rng&>(*this));
  }
  // Any sampler, as draw<Normal<float>>(0, 1).
  template <class S, class... Given> HASHRAND_FN typename S::Value draw(Given... parameters) {
    return Law<S>(parameters...)(static_cast<Rng&>(*this));
  }

  template <class T = double> HASHRAND_FN T random() { return draw<Random<T>>(); }

  template <class T = double, class Low, class High> HASHRAND_FN T uniform(Low low, High high) {
    return draw<Uniform<T>>(low, high);
  }

  template <class T = double, class Loc = int, class Scale = int>
  HASHRAND_FN T normal(Loc loc = 0, Scale scale = 1) {
    return draw<Normal<T>>(loc, scale);
  }

  template <class T = double, class Scale = int> HASHRAND_FN T exponential(Scale scale = 1) {
    return draw<Exponential<T>>(scale);
  }

  // Exactly uniform in [low, high).
  template <class T = i64, class Low, class High> HASHRAND_FN T integers(Low low, High high) {
    constexpr bool is_signed = T(-1) < T(1);
    constexpr u64 most = ~u64(0) >> (64 - 8 * sizeof(T) + is_signed);
    return T(draw<Integers>(low, high, 0, is_signed ? i64(~most) : 0, most));
  }
  template <class T = i64, class High> HASHRAND_FN T integers(High high) {
    return integers<T>(0, high);
  }
};

}  // namespace hashrand
