// The Poisson, binomial and hypergeometric distributions. The last parameter of a discrete
// sampler, `most`, is the largest value of the result's dtype.
#pragma once

#include "../math/factorial.h"
#include "variates.h"

namespace hashrand {

// Inversion for a law with P(k + 1) / P(k) = ratio(k).first / ratio(k).second and a small mean.
// Both sides of the comparison carry the denominators, which saves a division at each step.
// It fails if rounding has left the sum just short of 1.
template <class Ratio>
HASHRAND_FN Mask search_count(F64 u, F64 mass, F64 last, F64& count, Ratio ratio) {
  Mask found = true, going = u > mass;
  count = 0;
  HASHRAND_NO_UNROLL
  for (F64 k = 0; any(going); going = going && found && u > mass) {
    if (const Mask ended = going && k >= last; any(ended)) {
      found = found && !ended;
      if (!any(found)) return false;
    }
    const Pair<F64> step = ratio(k);
    u = (u - mass) * step.second;
    mass = mass * step.first;
    k = k + 1;
    set_where(going, count, k);
  }
  return found;
}

// A law with P(k + 1) / P(k) = (growth - k decline) / (k + 1).
struct CountSearch {
  F64 first_mass, growth, decline, last;

  // Lanes outside `wanted` do not prolong it.
  HASHRAND_FN Mask attempt(const U128& block, Mask wanted, U64& value) const {
    const F64 u = choose(wanted, open_unit(first_half(block)), -1);
    F64 count;
    const Mask found = search_count(u, first_mass, last, count, [&](F64 k) HASHRAND_LAMBDA {
      return Pair<F64>{fma(-k, decline, growth), k + 1};
    });
    set_where(found, value, to_integer(count));
    return found;
  }
};

// Hörmann, "The transformed rejection method for generating Poisson random variables" and "The
// generation of binomial random variates", 1993. Candidates are offsets from the whole part of the
// mean, so they stay exact beyond 2^53.
struct CountHat {
  F64 a, b, shift, squeeze, height, lowest, highest;

  // is_under(level, width) is whether level / width is at most the mass of `offset`.
  template <class IsUnder>
  HASHRAND_FN Mask attempt(const U128& block, F64& offset, IsUnder is_under) const {
    const F64 u = open_unit(first_half(block)) - 0.5, v = open_unit(second_half(block));
    const F64 inverse = 1 / (0.5 - abs(u)), bend = a * inverse;
    offset = floor(fma(fma(bend, 2, b), u, shift));
    const Mask is_sure = abs(u) <= 0.43 && v <= squeeze;
    if (all(is_sure)) return true;
    const Mask is_outside = offset < lowest || offset > highest;
    if (all(is_outside)) return is_sure;
    return is_sure || (is_under(v * height, fma(bend, inverse, b)) && !is_outside);
  }
};

inline constexpr double search_below = 10;  // the hats hold for means from here on
inline constexpr double search_end = 96;
inline constexpr double farthest_offset = 0x1p50;

class PoissonLaw : public PerAttempt {
 public:
  using Value = u64;

  HASHRAND_FN explicit PoissonLaw(F64 mean) : mean_(mean) {
    const Mask searches = mean < search_below;
    if (any(searches)) first_mass_ = exp(-choose(searches, mean, 0));
    if (all(searches)) return;
    const F64 root = sqrt(mean), b = fma(root, 2.53, 0.931), whole = floor(mean);
    base_ = U64(I64(whole.raw));
    fraction_ = mean - whole;
    inverse_ = 1 / mean;
    // The paper's hat and squeeze each cross the law by up to 0.6%, hence the two margins.
    constexpr double root_two_pi = 2.5066282746310002;
    const F64 height = (1.1239 + 1.1328 / (b - 3.4)) * root * (1.01 * root_two_pi);
    const F64 squeeze = (0.9277 - 3.6224 / (b - 2)) * 0.98;
    hat_ = {fma(b, 0.02483, -0.059), b, fraction_ + 0.43, squeeze, height, -whole, farthest_offset};
  }

  template <class Source> HASHRAND_FN Mask attempt(Source& source, U64& value) const {
    const U128 block = source.next128();
    const Mask searches = mean_ < search_below;
    Mask found = false;
    if (any_in(source, searches)) {
      found = CountSearch{first_mass_, mean_, 0, search_end}.attempt(block, searches, value);
    }
    if (!any_in(source, !searches)) return found;
    F64 offset;
    const Mask accepted = hat_.attempt(block, offset, [&](F64 level, F64 width) HASHRAND_LAMBDA {
      const F64 x = offset - hat_.lowest + 1, distance = offset + 1 - fraction_;
#if defined(__CUDA_ARCH__) && defined(HASHRAND_STRICT_FLAGS)
      // Nearly every warp gets here, but few have a lane that float32 leaves in doubt.
      const Estimate excess = estimate_log_gamma_excess(x, distance, inverse_);
      const F32 gap = F32(__logf(to<F32>(level).raw)) - __logf(to<F32>(width).raw) + excess.value;
      if (abs(gap) > excess.most_error + 0x1p-13f) return gap < 0;
#endif
      return log_of_normal(level / width) <= -log_gamma_excess(x, distance, inverse_);
    });
    set_where(accepted && !searches, value, base_ + to_integer(offset));
    return choose(searches, found, accepted);
  }

  // A bound that a value passes with a chance below 2^-64.
  static HASHRAND_FN F64 reach(F64 mean) { return fma(sqrt(mean), 10, mean + 30); }

 private:
  F64 mean_, first_mass_ = 0, fraction_ = 0, inverse_ = 0;
  U64 base_ = 0;
  CountHat hat_ = {};
};

struct Poisson : PoissonLaw {
  U64 most;

  static HASHRAND_FN const char* fault(F64 lam, i64 most) {
    if (!(lam >= 0)) return "lam must be non-negative";
    return reach(lam) <= to<F64>(most) ? nullptr : "lam is too large for the dtype";
  }
  HASHRAND_FN explicit Poisson(F64 lam, I64 most = ~u64(0) >> 1) : PoissonLaw(lam), most(most) {}

  template <class Source> HASHRAND_FN Mask attempt(Source& source, U64& value) const {
    const Mask accepted = PoissonLaw::attempt(source, value);
    return accepted && value <= most;
  }
};
HASHRAND_SAMPLER(Poisson)

class Binomial : public PerAttempt {
 public:
  using Value = u64;

  static HASHRAND_FN Fault fault(Integer n, F64 p, i64 most) {
    if (n.negative) return "n must be non-negative";
    if (n.bits > u64(most)) return Fault::overflow("n overflows the dtype");
    return is_probability(p) ? nullptr : "p must be in [0, 1]";
  }

  HASHRAND_FN Binomial(Pack<Integer> n, F64 chance, I64 = 0) : n_(n.bits), mirrored_(chance > 0.5) {
    const F64 p = choose(mirrored_, 1 - chance, chance), q = 1 - p;
    const F64 trials = to<F64>(n_), mean = trials * p;
    searches_ = !(mean >= search_below);
    if (any(searches_)) {
      const F64 odds = p / q, first_mass = exp(choose(searches_, trials, 0) * log1p(-p));
      search_ = {first_mass, trials * odds, odds, lesser(trials, F64(search_end))};
    }
    if (all(searches_)) return;
    const F64 whole = floor(mean), fraction = fma(trials, p, -whole);
    const F64 spread = sqrt(mean * q), b = fma(spread, 2.53, 1.15), inverse_b = 1 / b;
    base_ = U64(I64(whole.raw));
    failures_ = to<F64>(n_ - base_);
    hat_ = {fma(p, 0.01, fma(b, 0.0248, -0.0873)),
            b,
            fraction + 0.5,
            fma(inverse_b, -4.2, 0.92),
            fma(inverse_b, 5.1, 2.83) * spread,
            -whole,
            lesser(failures_, F64(farthest_offset))};
    // The centres of the two factorials are (n + 2) p and (n + 2) q.
    lag_ = fma(p, -2, 1 - fraction);
    inverse_p_ = 1 / ((trials + 2) * p);
    inverse_q_ = 1 / ((trials + 2) * q);
    at_mode_ = excess(floor(fraction + p));
  }

  template <class Source> HASHRAND_FN Mask attempt(Source& source, U64& value) const {
    const U128 block = source.next128();
    U64 k = 0;
    Mask accepted = false;
    if (any_in(source, searches_)) accepted = search_.attempt(block, searches_, k);
    if (any_in(source, !searches_)) {
      F64 offset;
      const auto is_under = [&](F64 level, F64 width) HASHRAND_LAMBDA {
        return log_of_normal(level / width) <= at_mode_ - excess(offset);
      };
      set_where(!searches_, accepted, hat_.attempt(block, offset, is_under));
      set_where(!searches_, k, base_ + to_integer(offset));
    }
    set_where(accepted, value, choose(mirrored_, n_ - k, k));
    return accepted;
  }

 private:
  HASHRAND_FN F64 excess(F64 offset) const {
    return log_gamma_excess(offset - hat_.lowest + 1, offset + lag_, inverse_p_) +
           log_gamma_excess(failures_ - offset + 1, -(offset + lag_), inverse_q_);
  }

  U64 n_, base_ = 0;
  Mask mirrored_, searches_;
  CountSearch search_ = {};
  CountHat hat_ = {};
  F64 failures_ = 0, lag_ = 0, inverse_p_ = 0, inverse_q_ = 0, at_mode_ = 0;
};
HASHRAND_SAMPLER(Binomial)

// Inversion if there are few possible values. Otherwise Stadlober, "The ratio
// of uniforms approach for generating discrete random variates", 1990.
class Hypergeometric : public PerAttempt {
 public:
  using Value = u64;
  static constexpr i64 max_items = 1'000'000'000'000'000;

  static HASHRAND_FN Fault fault(i64 ngood, i64 nbad, i64 nsample, i64 most) {
    if (ngood < 0 || ngood > max_items) return "ngood must be from 0 to 10**15";
    if (nbad < 0 || nbad > max_items) return "nbad must be from 0 to 10**15";
    if (nsample < 0 || nsample > ngood + nbad) return "nsample must be from 0 to ngood + nbad";
    if (lesser(ngood, nsample) > most) return Fault::overflow("nsample overflows the dtype");
    return nullptr;
  }

  // It draws k, the count of the scarcer kind in the smaller part, taken or left.
  HASHRAND_FN Hypergeometric(I64 ngood, I64 nbad, I64 nsample, I64 = 0) {
    const I64 left = ngood + nbad - nsample;
    const Mask counts_bad = nbad < ngood, counts_left = left < nsample;
    negated_ = counts_bad != counts_left;
    origin_ = U64(choose(counts_bad, choose(counts_left, nsample - nbad, nsample),
                         choose(counts_left, ngood, 0)));

    const F64 total = to<F64>(ngood + nbad);
    scarce_ = to<F64>(lesser(ngood, nbad));
    part_ = to<F64>(lesser(left, nsample));
    rest_ = total - scarce_ - part_;
    const Mask searches = lesser(scarce_, part_) <= few;
    if (any(searches)) {
      F64 ways = 1, all_ways = 1;
      HASHRAND_NO_UNROLL
      for (F64 j = choose(searches, lesser(scarce_, part_), 0); any(j > 0); j = j - 1) {
        set_where(j > 0, ways, ways * (rest_ + j));
        set_where(j > 0, all_ways, all_ways * (total - j + 1));
      }
      first_mass_ = ways / all_ways;  // 1 in the other lanes, which ends their search at once
    }
    if (all(searches)) return;
    const F64 share = scarce_ / total, mean = part_ * share;
    const F64 variance = mean * (1 - share) * (total - part_) / (total - 1);
    whole_ = floor(mean);
    shift_ = mean - whole_ + 0.5;
    // 2 sqrt(2 / e) and 3 - 2 sqrt(3 / e)
    set_where(!searches, width_, fma(sqrt(variance + 0.5), 1.7155277699214135, 0.8989161620588988));

    // The centres of the four factorials are those of a 2 by 2 table with 1 added to each cell.
    const F64 rows[2] = {scarce_ + 2, total - scarce_ + 2};
    const F64 columns[2] = {part_ + 2, total - part_ + 2};
    centre_ = rows[0] * columns[0] / (total + 4);
    HASHRAND_UNROLL
    for (int i = 0; i < 4; ++i) inverses_[i] = (total + 4) / (rows[i / 2] * columns[i % 2]);
    at_mode_ = excess(floor((scarce_ + 1) * (part_ + 1) / (total + 2)));
  }

  template <class Source> HASHRAND_FN Mask attempt(Source& source, U64& value) const {
    const U128 block = source.next128();
    const F64 u = open_unit(first_half(block)), last = lesser(scarce_, part_);
    const Mask searches = width_ == 0;
    F64 k = 0;
    Mask accepted = false;
    if (any_in(source, searches)) {
      accepted = search_count(u, first_mass_, last, k, [&](F64 j) HASHRAND_LAMBDA {
        return Pair<F64>{(scarce_ - j) * (part_ - j), (j + 1) * (rest_ + j + 1)};
      });
    }
    if (any_in(source, !searches)) {
      const F64 slope = (open_unit(second_half(block)) - 0.5) / u;
      set_where(!searches, k, whole_ + floor(fma(width_, slope, shift_)));
      Mask rejected = k < 0 || k > last;
      if (!all(rejected)) rejected = rejected || 2 * log_of_normal(u) > at_mode_ - excess(k);
      set_where(!searches, accepted, !rejected);
    }
    set_where(accepted, value, choose(negated_, origin_ - to_integer(k), origin_ + to_integer(k)));
    return accepted;
  }

 private:
  static constexpr double few = 16;  // a product of this many counts of items does not overflow

  HASHRAND_FN F64 excess(F64 k) const {
    const F64 distance = k + 1 - centre_;
    return (log_gamma_excess(k + 1, distance, inverses_[0]) +
            log_gamma_excess(scarce_ - k + 1, -distance, inverses_[1])) +
           (log_gamma_excess(part_ - k + 1, -distance, inverses_[2]) +
            log_gamma_excess(rest_ + k + 1, distance, inverses_[3]));
  }

  U64 origin_;
  Mask negated_;
  F64 scarce_, part_, rest_, first_mass_ = 0;
  F64 whole_ = 0, shift_ = 0, width_ = 0, centre_ = 0, at_mode_ = 0, inverses_[4] = {};
};
HASHRAND_SAMPLER(Hypergeometric)

}  // namespace hashrand
