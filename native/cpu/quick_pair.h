// StandardNormal<F64>::common with AVX2, arranged for the least delay to one pair. Each rounding is
// that of the definition, and only exact steps differ.
#pragma once

#if defined(__AVX2__)
#include <immintrin.h>

#include "hashrand/samplers/standard.h"

namespace hashrand {
namespace {

class QuickPair {
 public:
  // Not a rare word, nor one whose rounding might carry into its upper half.
  static HASHRAND_FN bool takes(const Block& block) {
    const bool is_rare = StandardNormal<F64>().is_rare(input_of<WordPair>(block, 0));
    return __builtin_expect(!is_rare && block.word[0] < ~0u << 10, 1);
  }

  HASHRAND_FN explicit QuickPair(const Block& block)
      : radius_(radius(block.word[0], block.word[1])), angle_(join(block.word[2], block.word[3])) {
    static constexpr double signs[] = {1, -1};
    const double x = double(i64(angle_ | 1)) * 0x1p-63;
    const __m128d square = _mm_set1_pd(x * x);
    constexpr int last = sizeof cos_and_sin_terms / sizeof(double) - 2;
    __m128d sums = _mm_load_pd(cos_and_sin_terms + last);
#pragma GCC unroll 8
    for (int k = last - 2; k >= 0; k -= 2) {
      sums = _mm_fmadd_pd(sums, square, _mm_load_pd(cos_and_sin_terms + k));
    }
    direction_ = sums * _mm_set_pd(x, signs[angle_ & 1]);
  }

  // Stores both values, and returns the one at `position` sooner than memory would.
  HASHRAND_FN F64 store_and_pick(double* both, u64 position) const {
    const auto lanes_by_bit_1 = [&](__m128i words) { return _mm_permutevar_pd(direction_, words); };
    _mm_storeu_pd(both, lanes_by_bit_1(_mm_set1_epi64x(angle_) ^ _mm_set_epi64x(2, 0)) * radius_);
    return lanes_by_bit_1(_mm_cvtsi64_si128(angle_ ^ position << 1))[0] * radius_;
  }

 private:
  static HASHRAND_FN __m128d of_bits(u64 bits) { return __m128d(_mm_cvtsi64_si128(bits)); }

  static HASHRAND_FN double radius(u32 low, u32 high) {
    // The anchor follows from the upper half, so it need not wait for the word's conversion.
    const u32 top_bit = 31 ^ __builtin_clz(high), fraction = high << (31 ^ top_bit) >> 11;
    const u32 offset = fraction + ((1022 + 32 + top_bit) << 20) - LogAnchors::first_high_word;
    const auto anchor = Lookup<LogAnchors>().row<13>(offset);
    const u64 exponent = offset >> 20;
    const __m128d word = (of_bits(high | F64(0x1p84).bits()) - (0x1p84 + 0x1p52)) +
                         of_bits(low | F64(0x1p52).bits());
    const F64 reduced = __m128d(__m128i(word) - _mm_cvtsi64_si128(exponent << 52))[0];
    const F64 r = fma(reduced, anchor.reciprocal, -1);
    const F64 log = fma(r, log_series(r), fma(F64(double(i32(exponent) - 64)), ln2, anchor.log));
    return sqrt(fma(log, -2, 0x1p-54)).raw;  // of twice the energy
  }

  double radius_;
  u64 angle_;
  __m128d direction_;
};

}  // namespace
}  // namespace hashrand
#endif
