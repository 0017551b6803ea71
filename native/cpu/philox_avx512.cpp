// Philox in AVX-512 registers. The hash is most of the cost of a sampler that is per block.
// setup.py compiles this file with AVX-512 on, in a namespace of its own.
#if defined(__AVX512F__)
#include <immintrin.h>

#include "hash_run.h"
#include "hashrand/engines/philox.h"
#include "isa.h"

namespace hashrand {

// As WideLanes of lanes_avx2.h.
struct WiderLanes {
  static constexpr int registers = 2, count = 8 * registers;
  static constexpr __mmask8 all = 0xff;
  __m512i part[registers];

  WiderLanes() = default;
  HASHRAND_FN explicit WiderLanes(u32 word) {
    for (__m512i& p : part) p = _mm512_set1_epi32(int(word));
  }

  friend HASHRAND_FN WiderLanes operator+(WiderLanes a, const WiderLanes& b) {
    for (int r = 0; r < registers; ++r) a.part[r] = _mm512_add_epi32(a.part[r], b.part[r]);
    return a;
  }
  friend HASHRAND_FN WiderLanes operator^(WiderLanes a, const WiderLanes& b) {
    for (int r = 0; r < registers; ++r) a.part[r] = _mm512_xor_si512(a.part[r], b.part[r]);
    return a;
  }

  // The masked intrinsics compile to the plain instructions, without GCC 12's false warnings.
  friend HASHRAND_FN Product<WiderLanes> multiply_wide(const WiderLanes& a, u32 b) {
    Product<WiderLanes> product;
    for (int r = 0; r < registers; ++r) {
      product.low.part[r] = _mm512_maskz_mul_epu32(all, a.part[r], _mm512_set1_epi32(int(b)));
      product.high.part[r] = _mm512_maskz_shuffle_epi32(0xffff, product.low.part[r], _MM_PERM_CDAB);
    }
    return product;
  }

  static HASHRAND_FN WiderLanes counting_from(u32 n) {
    WiderLanes lanes;
    for (int r = 0; r < registers; ++r) {
      lanes.part[r] = _mm512_add_epi32(_mm512_set1_epi32(int(n + 8 * r)), order());
    }
    return lanes;
  }

  static HASHRAND_FN WiderLanes load(const u64* numbers, int shift) {
    WiderLanes lanes;
    for (int r = 0; r < registers; ++r) {
      const __m512i eight = _mm512_loadu_si512(numbers + 8 * r);
      lanes.part[r] = _mm512_maskz_srli_epi64(
          all, _mm512_maskz_permutexvar_epi64(all, order(), eight), shift);
    }
    return lanes;
  }

  static HASHRAND_FN void store(const BlockOf<WiderLanes>& blocks, Block* out) {
    for (int r = 0; r < registers; ++r) {
      const __m512i front = pair(blocks.word[0].part[r], blocks.word[1].part[r]);
      const __m512i back = pair(blocks.word[2].part[r], blocks.word[3].part[r]);
      _mm512_storeu_si512(out + 8 * r, _mm512_maskz_unpacklo_epi64(all, front, back));
      _mm512_storeu_si512(out + 8 * r + 4, _mm512_maskz_unpackhi_epi64(all, front, back));
    }
  }

 private:
  static HASHRAND_FN __m512i order() { return _mm512_setr_epi64(0, 4, 1, 5, 2, 6, 3, 7); }
  static HASHRAND_FN __m512i pair(__m512i low, __m512i high) {
    return _mm512_mask_shuffle_epi32(low, 0xaaaa, high, _MM_PERM_CDAB);
  }
};

}  // namespace hashrand

void native::philox_avx512(const void* key, u64 n, u32 domain, u32 count, void* out,
                           const void* destination) {
  using namespace hashrand;
  hash_run<Philox, WiderLanes>(*static_cast<const Key*>(key), n, domain, count,
                               static_cast<Block*>(out), destination);
}

void native::philox_listed_avx512(const void* key, const u64* positions, int shift, u32 domain,
                                  u32 count, void* out) {
  using namespace hashrand;
  hash_listed<Philox, WiderLanes>(*static_cast<const Key*>(key), positions, shift, domain, count,
                                  static_cast<Block*>(out));
}

void native::philox_keyed_avx512(const u64* keys, const u64* sequences, const u64* positions,
                                 int shift, u32 domain, u32 count, void* out) {
  using namespace hashrand;
  hash_keyed<Philox, WiderLanes>(keys, sequences, positions, shift, domain, count,
                                 static_cast<Block*>(out));
}
#endif
