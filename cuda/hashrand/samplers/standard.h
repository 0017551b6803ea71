// The parameter-free laws that most per-block samplers derive from, for F32 and F64.
#pragma once

#include "../math/log.h"
#include "../sampler.h"
#include "../tables/exponential_cubics.h"
#include "../tables/normal_cubics.h"

namespace hashrand {

// Multiples of 2^-Precision in [0, 1), from a word's top bits.
template <class R, int Precision = Format<typename R::Raw>::precision>
struct UnitUniform : PerBlock<typename R::Word> {
  using Word = typename R::Word;
  static constexpr bool is_light = true;

  static HASHRAND_FN R of(Word word) {
    constexpr auto step = typename R::Raw(1) / (u64(1) << Precision);
    using Kept = Choose<is_same<Word, u32>, i32, u64>;  // the quickest to convert
    return to<R>(Kept(word >> (8 * sizeof(Word) - Precision))) * step;
  }
  template <class AnyLookup> HASHRAND_FN R common(Word word, const AnyLookup&) const {
    return of(word);
  }
  template <class Source> HASHRAND_FN R rare(Word word, Source&) const { return of(word); }
};

// A word too small to carry a full mantissa, continued by 64 more bits after the point.
template <class R, class Word, class Source> HASHRAND_FN R extend(Word word, Source& more) {
  return fma(to<R>(more.next64() | 1), 0x1p-64f, to<R>(word));
}

// -log(u) for u = (word + 1/2) / 2^width. Never zero.
template <class R> struct StandardExponential;

template <> struct StandardExponential<F32> : PerBlock<u32> {
  using Table = ExponentialCubics;

  HASHRAND_FN bool is_rare(u32 word) const { return word < 1u << 16; }
  template <class AnyLookup> HASHRAND_FN F32 common(u32 word, const AnyLookup& lookup) const {
    return piecewise_cubic<Table>(word, lookup);
  }
  template <class Source> HASHRAND_FN F32 rare(u32 word, Source& more) const {
    return -log_of_normal(extend<F32>(word, more) * 0x1p-32f);
  }
};

template <> struct StandardExponential<F64> : PerBlock<u64> {
  using Table = LogAnchors;

  HASHRAND_FN bool is_rare(u64 word) const { return u32(word >> 32) < 1u << 12; }
  template <class AnyLookup> HASHRAND_FN F64 common(u64 word, const AnyLookup& lookup) const {
    return of(to<F64>(word), lookup);
  }
  template <class Source> HASHRAND_FN F64 rare(u64 word, Source& more) const {
    return of(extend<F64>(word, more), Lookup<Table>{});
  }

 private:
  template <class AnyLookup> static HASHRAND_FN F64 of(F64 scaled, const AnyLookup& lookup) {
    // The constant is the mean result of the words that round to u = 1.
    return 0x1p-55 - log_of_normal<-64>(scaled, lookup);
  }
};

template <class R> struct StandardNormal;

// The inverse distribution function: the top bit is the sign, the rest the two-sided tail area.
template <> struct StandardNormal<F32> : PerBlock<u32> {
  using Table = NormalCubics;

  HASHRAND_FN Mask is_rare(U32 word) const { return area(word) < 1u << 15; }
  template <class AnyLookup> HASHRAND_FN F32 common(U32 word, const AnyLookup& lookup) const {
    return flip_sign(piecewise_cubic<Table>(word, lookup), word);
  }
  template <class Source> HASHRAND_FN F32 rare(U32 word, Source& more) const {
    F32 radius = sqrt(-2 * log_of_normal(extend<F32>(area(word), more) * 0x1p-31f));
    return flip_sign(radius - normal_tail_gap(1 / radius - 0.15625f), word);
  }

 private:
  static HASHRAND_FN U32 area(U32 word) { return word & 0x7fffffff; }
};

// Box and Muller, 1958. Two neighbouring positions share a block: a radius and an angle.
template <> struct StandardNormal<F64> : PerBlock<WordPair> {
  using Table = LogAnchors;
  static constexpr int values_per_input = 2;
  static constexpr u32 domain = domains::normal_pair;
  static constexpr u32 rare_domain = domains::normal_pair_tail;

  HASHRAND_FN bool is_rare(WordPair words) const { return Energy().is_rare(words.first); }
  template <class AnyLookup>
  HASHRAND_FN Pair<F64> common(WordPair words, const AnyLookup& lookup) const {
    return point(Energy().common(words.first, lookup), words.second);
  }
  template <class Source> HASHRAND_FN Pair<F64> rare(WordPair words, Source& more) const {
    return point(Energy().rare(words.first, more), words.second);
  }

 private:
  using Energy = StandardExponential<F64>;

  // The word, made odd, is an angle within 45 degrees of an axis. Its lowest two bits pick the
  // axis.
  static HASHRAND_FN Pair<F64> point(F64 energy, u64 angle) {
    F64 radius = sqrt(energy + energy);
    F64 x = to<F64>(i64(angle | 1)) * 0x1p-63, square = x * x;
    F64 along = flip_sign(radius * cos_quarter_pi(square), angle << 63);
    F64 across = radius * (x * sin_quarter_pi(square));
#if defined(__CUDA_ARCH__)
    return {angle & 2 ? across : along, angle & 2 ? along : across};
#else
    // No branch on a coin toss. GCC 14 would turn a negated bit into a bool, and not vectorise it.
    U64 swap = (along.bits() ^ across.bits()) & u64(i64(angle << 62) >> 63);
    return {F64::from_bits(along.bits() ^ swap), F64::from_bits(across.bits() ^ swap)};
#endif
  }
};

}  // namespace hashrand
