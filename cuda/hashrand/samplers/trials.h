// The Bernoulli, geometric, logarithmic and Zipf distributions.
#pragma once

#include "variates.h"

namespace hashrand {

// Whether a 96-bit uniform is below p. The first word decides, unless it ties with p's.
struct Bernoulli : PerBlock<u32> {
  using Value = u64;
  u64 rest;
  u32 threshold, certain;

  static HASHRAND_FN const char* fault(F64 p) {
    return is_probability(p) ? nullptr : "p must be in [0, 1]";
  }
  HASHRAND_FN explicit Bernoulli(F64 p) : certain(p == 1) {
    const F64 scaled = lesser(p, F64(1 - 0x1p-53)) * 0x1p32, whole = floor(scaled);
    threshold = u32(to_integer(whole));
    rest = u64(((scaled - whole) * 0x1p64).raw);
  }

  HASHRAND_FN bool is_rare(u32 word) const { return word == threshold; }
  template <class AnyLookup> HASHRAND_FN u32 common(u32 word, const AnyLookup&) const {
    return word < threshold;
  }
  template <class Source> HASHRAND_FN u32 rare(u32, Source& more) const {
    return (more.next64() < rest) | certain;
  }
  HASHRAND_FN u64 finish(u32 outcome) const { return outcome; }
};
HASHRAND_SAMPLER(Bernoulli)

// The count 1 + floor(e / rate) for a standard exponential e, which passes 45 with a chance below
// 2^-64. Beyond 2^50 a float64 no longer tells neighbouring counts apart.
struct Waiting {
  F64 longest;

  HASHRAND_FN explicit Waiting(i64 most) : longest(to<F64>(lesser(most - 1, i64(1) << 50))) {}
  HASHRAND_FN bool holds(F64 rate) const { return rate * longest >= 45; }
  HASHRAND_FN u64 count(F64 wait) const { return 1 + to_integer(floor(lesser(wait, longest))); }
};

struct Geometric : StandardExponential<F64> {
  using Value = u64;
  Waiting waiting;
  F64 mean_wait;

  static HASHRAND_FN const char* fault(F64 p, i64 most) {
    if (!(p > 0 && p <= 1)) return "p must be in (0, 1]";
    const Waiting waiting(most);  // the rate is above p, so most checks need no logarithm
    if (p == 1 || waiting.holds(0.5 * p) || waiting.holds(-log1p(-p))) return nullptr;
    return "p is too small for the dtype, or below 4e-14";
  }
  HASHRAND_FN explicit Geometric(F64 p, i64 most = ~u64(0) >> 1)
      : waiting(most), mean_wait(p == 1 ? 0 : -1 / log1p(-p)) {}

  HASHRAND_FN u64 finish(F64 e) const { return waiting.count(e * mean_wait); }
};
HASHRAND_SAMPLER(Geometric)

// Kemp, "Efficient generation of logarithmically distributed pseudo-random variables", 1981:
// geometric, with a chance of success of (1 - p)^u.
struct LogSeries : PerPosition {
  using Value = u64;
  Waiting waiting;
  F64 p, log_rest;

  static HASHRAND_FN const char* fault(F64 p, i64 most) {
    if (!(p >= 0 && p < 1)) return "p must be in [0, 1)";
    if (p < 0.5 || Waiting(most).holds(-log(p))) return nullptr;
    return "p is too large for the dtype, or above 1 - 4e-14";
  }
  HASHRAND_FN explicit LogSeries(F64 p, i64 most = ~u64(0) >> 1)
      : waiting(most), p(p), log_rest(log1p(-p)) {}

  template <class Source> HASHRAND_FN u64 operator()(Source& source) const {
    const Block block = source.next128();
    const F64 v = to<F64>(first_half(block) | 1) * 0x1p-64;
    if (v >= p) return 1;
    const F64 success = lesser(exp(log_rest * open_unit(second_half(block))), F64(1 - 0x1p-53));
    if (v > 1 - success) return 1;
    return waiting.count(log_of_normal(v) / log1p(-success));
  }
};
HASHRAND_SAMPLER(LogSeries)

// Devroye, "Non-uniform random variate generation", 1986, X.6.1. Candidates are the whole part of a
// Pareto variate, cut at 2^63 so that few are rejected even for `a` near 1.
struct Zipf : PerAttempt {
  using Value = u64;
  F64 power, inverse, kept, cut, first_mass;
  u64 most;

  static HASHRAND_FN const char* fault(F64 a, i64 most) {
    if (!(a > 1 && fits<double>(a))) return "a must be finite and greater than 1";
    if (most >> 62 || (a - 1) * log(to<F64>(most)) >= 45) return nullptr;
    return "a is too small for a dtype of under 64 bits";
  }
  HASHRAND_FN explicit Zipf(F64 a, i64 most = ~u64(0) >> 1)
      : power(a - 1),
        inverse(1 / power),
        kept(-expm1(power * (-63 * ln2))),
        cut(exp(power * (-63 * ln2))),
        first_mass(-expm1(power * -ln2)),
        most(most) {}

  template <class Source> HASHRAND_FN bool attempt(Source& source, u64& value) const {
    const Block block = source.next128();
    const Tail<F64> u = Tail<F64>::of(first_half(block));
    const F64 k = floor(exp(-log(fma(u.above(), kept, cut), -u.below() * kept) * inverse));
    if (k <= 1) return value = 1, true;
    if (!(k < 0x1p63)) return false;
    const F64 mass = -expm1(-power * log1p(1 / k));
    if (open_unit(second_half(block)) * k * mass > first_mass) return false;
    value = u64(i64(k.raw));
    if (value >> 33) {
      // The law is flat over all but the top 33 bits, and a float64 has too few to fill the rest.
      const u64 low_bits = (u64(1) << ((k.bits() >> 52) - (1023 + 32))) - 1;
      value = (value & ~low_bits) | (source.next128().word[0] & low_bits);
    }
    return value <= most;
  }
};
HASHRAND_SAMPLER(Zipf)

}  // namespace hashrand
