// The gamma distribution and those made of gamma variates.
#pragma once

#include "variates.h"

namespace hashrand {

// The number body * exp(log_factor). Small shapes give variates far below the range of R.
template <class R> struct GammaVariate {
  R body, log_factor;

  HASHRAND_FN R times(R scale) const {
    return all(log_factor == 0) ? body * scale : times_in_full(scale);
  }
  HASHRAND_FN R times_in_full(R scale) const {
    R root = exp(log_factor * 0.5f);  // exp(0) is exactly 1
    return (body * root) * (scale * root);
  }
};

// Marsaglia and Tsang, "A simple method for generating gamma variables", 2000.
template <class R> class GammaLaw {
 public:
  using T = typename R::Raw;

  HASHRAND_FN explicit GammaLaw(F64 shape)
      : d_(to<R>(shape + choose(shape < 1, F64(2.0 / 3), -1.0 / 3))) {
    c_ = 1 / sqrt(9 * d_);
    if (any(shape < 1)) {
      set_where(shape < 1, boost_, -1 / to<R>(greater(shape, F64(least_shape<T> / 2))));
    }
    set_where(shape == 1, boost_, 1);
  }

  template <class Source> HASHRAND_FN Mask attempt(Source&& source, GammaVariate<R>& result) const {
    const Mask is_exponential = boost_ > 0;
    result = {1, 0};
    Mask accepted = true;
    if (any_in(source, !is_exponential)) {
      const NormalAndUniform<R> pair(only(source, !is_exponential).next128(), is_hasty<Source>);
      accepted = try_cube<is_hasty<Source>>(pair, result.body) || is_exponential;
      if (ends_here<Source>(accepted)) return false;
    }
    const Mask reads_more = (is_hasty<Source> || accepted) && boost_ != 0;
    if (any_in(source, reads_more)) {
      const R exponential =
          Tail<R>::of(first_half(only(source, reads_more).next128())).exponential();
      set_where(is_exponential, result.body, exponential);
      set_where(reads_more && !is_exponential, result.log_factor, boost_ * exponential);
    }
    return accepted;
  }

  template <class Source> HASHRAND_FN GammaVariate<R> operator()(Source& source) const {
    GammaVariate<R> result;
    attempt_until_accepted(*this, source, result);
    return result;
  }

 private:
  template <bool IsHasty> HASHRAND_FN Mask try_cube(NormalAndUniform<R> pair, R& body) const {
    const R t = c_ * pair.z, w = t + 1, square = pair.z * pair.z;
    Mask rejected = w <= 0;
    if (!IsHasty && all(rejected)) return false;
    if constexpr (IsHasty) {
      // A tighter squeeze than the paper's. The ratio below has a log of at least
      // -(t z)^2 / (12 min(w, 1)), and log u <= u - 1. The margins are far above any rounding.
      const R product = t * pair.z, room = (T(1 - 0x1p-12) - pair.u) * lesser(w, R(1));
      rejected = rejected || product * product * T(0.085) > room;
    } else if (const Mask in_doubt = pair.u > fma(square * square, T(-0.0331), 1); any(in_doubt)) {
      // The paper's z^2 / 2 + d (1 - w^3 + log w^3), with the terms that cancel taken out.
      R log_ratio = d_ * fma(t * t, T(1.5) - t, 3 * log1p_minus(t));
      rejected = rejected || (in_doubt && log_of_normal(pair.u) > log_ratio);
      if (all(rejected)) return false;
    }
    body = choose(t < T(-0.25), d_ * w * (w * w), fma(d_ * t, fma(t, t + 3, 3), d_));
    return !rejected;
  }

  R d_, c_;
  // Below shape 1 it is -1 / shape: a variate of shape + 1 is multiplied by u^(1 / shape).
  // At shape 1, where the law is exponential, it is 1.
  R boost_ = 0;
};

template <class T> struct Gamma : PerAttempt {
  using Value = T;
  using R = Real<T>;
  static constexpr bool has_squeeze = true;
  GammaLaw<R> law;
  R scale;

  static HASHRAND_FN const char* fault(F64 shape, F64 scale) {
    if (shape >= 0 && shape <= shape_limit<T>) return scale_fault<T>(scale);
    return "shape must be from 0 to 1e300 (float32: 1e30)";
  }
  HASHRAND_FN Gamma(F64 shape, F64 scale) : law(shape), scale(to<R>(abs(scale))) {}

  template <class Source> HASHRAND_FN Mask attempt(Source& source, Pack<T>& value) const {
    GammaVariate<R> variate;
    const Mask accepted = law.attempt(source, variate);
    if (ends_here<Source>(accepted)) return false;
    value = variate.times(scale).raw;
    return accepted;
  }
};
HASHRAND_REAL_SAMPLER(Gamma)

template <class T> struct ChiSquare : Gamma<T> {
  static HASHRAND_FN const char* fault(F64 df) {
    return is_shape<T>(df) ? nullptr : HASHRAND_SHAPE_FAULT("df");
  }
  HASHRAND_FN explicit ChiSquare(F64 df) : Gamma<T>(df * 0.5, 2) {}
};
HASHRAND_REAL_SAMPLER(ChiSquare)

// X / (X + Y) for gamma variates X and Y.
template <class T> struct Beta : PerAttempt {
  using Value = T;
  using R = Real<T>;
  static constexpr bool has_squeeze = true;
  GammaLaw<R> first, second;

  static HASHRAND_FN const char* fault(F64 a, F64 b) {
    if (!is_shape<T>(a)) return HASHRAND_SHAPE_FAULT("a");
    return is_shape<T>(b) ? nullptr : HASHRAND_SHAPE_FAULT("b");
  }
  HASHRAND_FN Beta(F64 a, F64 b) : first(a), second(b) {}

  template <class Source> HASHRAND_FN Mask attempt(Source& source, Pack<T>& value) const {
    GammaVariate<R> x, y;
    Mask accepted = first.attempt(source, x);
    if (ends_here<Source>(accepted)) return false;
    accepted = second.attempt(only(source, accepted), y) && accepted;
    if (ends_here<Source>(accepted)) return false;
    const R gap = x.log_factor - y.log_factor;
    if (any(gap != 0)) {
      // In units of the one with the larger factor, so that nothing underflows before the result.
      const R quotient = choose(gap < 0, x.body, y.body) / choose(gap < 0, y.body, x.body);
      const R ratio = GammaVariate<R>{quotient, -abs(gap)}.times_in_full(1);
      set_where(gap != 0, x.body, choose(gap < 0, ratio, 1));
      set_where(gap != 0, y.body, choose(gap < 0, R(1), ratio));
    }
    // part / sum. Small shapes often give a sum of 1, and a part so tiny that it is slow to divide.
    const R part = lesser(x.body, y.body), sum = x.body + y.body;
    const R share = lesser(choose(sum == 1, sum, part) / sum, choose(sum == 1, part, R(1)));
    value = choose(x.body < y.body, share, 1 - share).raw;
    return accepted;
  }
};
HASHRAND_REAL_SAMPLER(Beta)

// (X / a) / (Y / b) for variates X and Y. Shapes below 1 are divided out in the exponent.
template <class R> class MeanRatio {
 public:
  HASHRAND_FN MeanRatio(F64 a, F64 b)
      : per_a_(to<R>(1 / greater(a, F64(1)))), per_b_(to<R>(1 / greater(b, F64(1)))) {
    // log(1) is exactly 0.
    if (any(a < 1 || b < 1)) shift_ = to<R>(log(lesser(b, F64(1))) - log(lesser(a, F64(1))));
  }

  HASHRAND_FN R operator()(GammaVariate<R> x, GammaVariate<R> y) const {
    const R ratio = (x.body * per_a_) / (y.body * per_b_);
    const R gap = x.log_factor - y.log_factor + shift_;
    return GammaVariate<R>{greater(ratio, R::from_bits(1)), gap}.times(1);
  }

 private:
  R per_a_, per_b_, shift_ = 0;
};

template <class T> struct FisherF : PerAttempt {
  using Value = T;
  using R = Real<T>;
  static constexpr bool has_squeeze = true;
  GammaLaw<R> above, below;
  MeanRatio<R> ratio;

  static HASHRAND_FN const char* fault(F64 dfnum, F64 dfden) {
    if (!is_shape<T>(dfnum)) return HASHRAND_SHAPE_FAULT("dfnum");
    return is_shape<T>(dfden) ? nullptr : HASHRAND_SHAPE_FAULT("dfden");
  }
  HASHRAND_FN FisherF(F64 dfnum, F64 dfden)
      : above(dfnum * 0.5), below(dfden * 0.5), ratio(dfnum * 0.5, dfden * 0.5) {}

  template <class Source> HASHRAND_FN Mask attempt(Source& source, Pack<T>& value) const {
    GammaVariate<R> x, y;
    Mask accepted = above.attempt(source, x);
    if (ends_here<Source>(accepted)) return false;
    accepted = below.attempt(only(source, accepted), y) && accepted;
    if (ends_here<Source>(accepted)) return false;
    value = ratio(x, y).raw;
    return accepted;
  }
};
HASHRAND_REAL_SAMPLER(FisherF)

}  // namespace hashrand
