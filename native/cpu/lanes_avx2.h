// Word types that run an engine on many counters at once in AVX2 registers.
#pragma once

#include <immintrin.h>

#include "hashrand/engines/philox.h"

namespace hashrand {

// For Philox: one word in the low half of each 64-bit lane, where vpmuludq reads it. The high
// halves hold rubbish. Several registers in flight hide the multiplier's latency.
struct WideLanes {
  static constexpr int registers = 2, count = 4 * registers;
  __m256i part[registers];

  WideLanes() = default;
  HASHRAND_FN explicit WideLanes(u32 word) {
    for (__m256i& p : part) p = _mm256_set1_epi32(int(word));
  }

  friend HASHRAND_FN WideLanes operator+(WideLanes a, const WideLanes& b) {
    for (int r = 0; r < registers; ++r) a.part[r] = _mm256_add_epi32(a.part[r], b.part[r]);
    return a;
  }
  friend HASHRAND_FN WideLanes operator^(WideLanes a, const WideLanes& b) {
    for (int r = 0; r < registers; ++r) {
      a.part[r] = _mm256_xor_si256(a.part[r], b.part[r]);
      __asm__("" : "+x"(a.part[r]));  // or the compiler moves the key's xor after the multiply
    }
    return a;
  }

  friend HASHRAND_FN Product<WideLanes> multiply_wide(const WideLanes& a, u32 b) {
    Product<WideLanes> product;
    for (int r = 0; r < registers; ++r) {
      product.low.part[r] = _mm256_mul_epu32(a.part[r], _mm256_set1_epi32(int(b)));
      product.high.part[r] = _mm256_shuffle_epi32(product.low.part[r], 0xb1);
    }
    return product;
  }

  // The lane order 0, 2, 1, 3 lets `store` do without shuffles across register halves.
  static HASHRAND_FN WideLanes counting_from(u32 n) {
    WideLanes lanes(n);
    for (int r = 0; r < registers; ++r) {
      __m256i offsets = _mm256_setr_epi64x(4 * r, 4 * r + 2, 4 * r + 1, 4 * r + 3);
      lanes.part[r] = _mm256_add_epi32(lanes.part[r], offsets);
    }
    return lanes;
  }

  // The words numbers[i] >> shift.
  static HASHRAND_FN WideLanes load(const u64* numbers, int shift) {
    WideLanes lanes;
    for (int r = 0; r < registers; ++r) {
      const __m256i four = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(numbers) + r);
      lanes.part[r] = _mm256_srli_epi64(_mm256_permute4x64_epi64(four, 0xd8), shift);
    }
    return lanes;
  }

  static HASHRAND_FN void store(const BlockOf<WideLanes>& blocks, Block* out) {
    for (int r = 0; r < registers; ++r) {
      __m256i front = pair(blocks.word[0].part[r], blocks.word[1].part[r]);
      __m256i back = pair(blocks.word[2].part[r], blocks.word[3].part[r]);
      __m256i* target = reinterpret_cast<__m256i*>(out + 4 * r);
      _mm256_storeu_si256(target, _mm256_unpacklo_epi64(front, back));
      _mm256_storeu_si256(target + 1, _mm256_unpackhi_epi64(front, back));
    }
  }

 private:
  static HASHRAND_FN __m256i pair(__m256i low, __m256i high) {
    return _mm256_blend_epi32(low, _mm256_slli_epi64(high, 32), 0xaa);
  }
};

// For MD5: one word in each 32-bit lane.
struct PackedLanes {
  static constexpr int count = 16;
  using Register = u32 __attribute__((vector_size(32)));
  Register front, back;

  PackedLanes() = default;
  HASHRAND_FN PackedLanes(Register front, Register back) : front(front), back(back) {}
  HASHRAND_FN explicit PackedLanes(u32 word) : front(Register{} + word), back(front) {}

  HASHRAND_FN PackedLanes operator+(PackedLanes b) const {
    return {front + b.front, back + b.back};
  }
  HASHRAND_FN PackedLanes operator^(PackedLanes b) const {
    return {front ^ b.front, back ^ b.back};
  }
  HASHRAND_FN PackedLanes operator&(PackedLanes b) const {
    return {front & b.front, back & b.back};
  }
  HASHRAND_FN PackedLanes operator|(PackedLanes b) const {
    return {front | b.front, back | b.back};
  }
  HASHRAND_FN PackedLanes operator<<(int bits) const { return {front << bits, back << bits}; }
  HASHRAND_FN PackedLanes operator>>(int bits) const { return {front >> bits, back >> bits}; }

  // Even counters go in a register's lower half and odd ones in its upper, again for `store`.
  static HASHRAND_FN PackedLanes counting_from(u32 n) {
    const Register offsets = {0, 2, 4, 6, 1, 3, 5, 7};
    return PackedLanes(n) + PackedLanes(offsets, offsets + 8);
  }

  static HASHRAND_FN PackedLanes load(const u64* numbers, int shift) {
    const auto eight = [&](const u64* first) {
      const WideLanes wide = WideLanes::load(first, shift);  // 0 2 1 3, then 4 6 5 7
      return Register(_mm256_shuffle_ps(__m256(wide.part[0]), __m256(wide.part[1]), 0x88));
    };
    return {eight(numbers), eight(numbers + 8)};
  }

  static HASHRAND_FN void store(const BlockOf<PackedLanes>& blocks, Block* out) {
    const PackedLanes* w = blocks.word;
    transpose(__m256i(w[0].front), __m256i(w[1].front), __m256i(w[2].front), __m256i(w[3].front),
              out);
    transpose(__m256i(w[0].back), __m256i(w[1].back), __m256i(w[2].back), __m256i(w[3].back),
              out + 8);
  }

 private:
  static HASHRAND_FN void transpose(__m256i a, __m256i b, __m256i c, __m256i d, Block* out) {
    __m256i ab_low = _mm256_unpacklo_epi32(a, b), ab_high = _mm256_unpackhi_epi32(a, b);
    __m256i cd_low = _mm256_unpacklo_epi32(c, d), cd_high = _mm256_unpackhi_epi32(c, d);
    __m256i* target = reinterpret_cast<__m256i*>(out);
    _mm256_storeu_si256(target, _mm256_unpacklo_epi64(ab_low, cd_low));
    _mm256_storeu_si256(target + 1, _mm256_unpackhi_epi64(ab_low, cd_low));
    _mm256_storeu_si256(target + 2, _mm256_unpacklo_epi64(ab_high, cd_high));
    _mm256_storeu_si256(target + 3, _mm256_unpackhi_epi64(ab_high, cd_high));
  }
};

}  // namespace hashrand
