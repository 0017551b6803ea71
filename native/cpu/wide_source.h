// The private words of a pack of positions, each lane as far on as its own attempts have taken it.
#pragma once

#include "wide_pack.h"
// The formulas come after the packs.
#include "hashrand/engines.h"
#include "hashrand/sampler.h"

namespace hashrand {

// Philox's words, each in the low half of a 64-bit lane, where vpmuludq reads it.
struct SpacedWords {
  U64 lanes;

  SpacedWords() = default;
  HASHRAND_FN explicit SpacedWords(U64 lanes) : lanes(lanes) {}
  HASHRAND_FN explicit SpacedWords(u32 word) {
    typedef u32 Words __attribute__((vector_size(sizeof lanes.front)));
    lanes.front = lanes.back = U64::Part(word + Words{});
  }

  friend HASHRAND_FN SpacedWords operator+(SpacedWords a, SpacedWords b) {
    return SpacedWords(a.lanes + b.lanes);
  }
  friend HASHRAND_FN SpacedWords operator^(SpacedWords a, SpacedWords b) {
    return SpacedWords(a.lanes ^ b.lanes);
  }
  friend HASHRAND_FN Product<SpacedWords> multiply_wide(SpacedWords a, u32 b) {
    const U64 product = {times(a.lanes.front, b), times(a.lanes.back, b)};
    return {SpacedWords(product), SpacedWords({swapped(product.front), swapped(product.back)})};
  }

 private:
  using Part = U64::Part;
#if defined(__AVX512F__)
  static HASHRAND_FN Part times(Part a, u32 b) {
    return Part(_mm512_maskz_mul_epu32(0xff, __m512i(a), _mm512_set1_epi32(int(b))));
  }
  static HASHRAND_FN Part swapped(Part a) {
    return Part(_mm512_maskz_shuffle_epi32(0xffff, __m512i(a), _MM_PERM_CDAB));
  }
#else
  static HASHRAND_FN Part times(Part a, u32 b) {
    return Part(_mm256_mul_epu32(__m256i(a), _mm256_set1_epi32(int(b))));
  }
  static HASHRAND_FN Part swapped(Part a) { return Part(_mm256_shuffle_epi32(__m256i(a), 0xb1)); }
#endif
};

struct WideCounters {
  U64 position, domain;
  U64 keys, sequences;  // if each lane has its own, in place of `key`
  const Key* key;
  void (*hash)(const WideCounters&, U128&);
};

template <class Engine, bool IsKeyed> void hash_pack(const WideCounters& counters, U128& out) {
  constexpr bool is_spaced = is_same<Engine, Philox>;
  using Word = Choose<is_spaced, SpacedWords, U32>;
  const auto hash = [&](const auto& key) HASHRAND_LAMBDA {
    const U64 n = counters.position;
    const auto block = Engine::hash(key, Word(n), Word(n >> 32), Word(counters.domain));
    HASHRAND_UNROLL
    for (int w = 0; w < 4; ++w) {
      if constexpr (is_spaced) {
        out.word[w] = U32(block.word[w].lanes);
      } else {
        out.word[w] = block.word[w];
      }
    }
  };
  if constexpr (IsKeyed) {
    hash(KeyOf<Word>{Word(counters.keys), Word(counters.keys >> 32), Word(counters.sequences)});
  } else {
    hash(*counters.key);
  }
}

#define HASHRAND_HASH_PACK(Type, ...) {hash_pack<Type, false>, hash_pack<Type, true>},
inline constexpr decltype(WideCounters::hash) pack_hashes[][2] = {
    HASHRAND_ENGINES(HASHRAND_HASH_PACK)};

// As Words of hashrand/stream.h, for whole blocks. `max_attempts` keeps it in the private domains.
struct WideSource {
  WideCounters& counters;
  Mask lanes;

  HASHRAND_FN U128 next128() const {
    U128 block;
    counters.hash(counters, block);
    set_where(lanes, counters.domain, counters.domain + 1);
    return block;
  }
};

HASHRAND_FN WideSource only(const WideSource& source, Mask mask) {
  return {source.counters, source.lanes && mask};
}
HASHRAND_FN bool any_in(const WideSource& source, Mask mask) { return any(source.lanes && mask); }

// For a law within a law. Lanes that have been accepted wait for the rest.
template <class Law, class Value>
HASHRAND_FN void attempt_until_accepted(const Law& law, WideSource source, Value& value) {
  value = {};
  for (int left = max_attempts; left && any(source.lanes); --left) {
    Value tried = value;
    const Mask accepted = law.attempt(source, tried);
    set_where(source.lanes, value, tried);
    source.lanes = source.lanes && !accepted;
  }
}

}  // namespace hashrand
