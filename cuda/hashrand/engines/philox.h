// Philox4x32-10: Salmon, Moraes, Dror and Shaw, "Parallel random numbers: as easy as 1, 2, 3",
// 2011.
#pragma once

#include "block.h"

namespace hashrand {

template <class Word> struct Product { Word low, high; };

HASHRAND_FN Product<u32> multiply_wide(u32 a, u32 b) {
#if defined(__CUDA_ARCH__)
  // From C++, the compiler follows each multiply with an addition of zero.
  Product<u32> product;
  asm("{ .reg .b64 wide; mul.wide.u32 wide, %2, %3; mov.b64 {%0, %1}, wide; }"
      : "=r"(product.low), "=r"(product.high)
      : "r"(a), "r"(b));
  return product;
#else
  u64 product = u64(a) * b;
  return {u32(product), u32(product >> 32)};
#endif
}

struct Philox {
  static constexpr u32 of_first = 0xD2511F53u, of_third = 0xCD9E8D57u;  // the words' multipliers

  // `Domain` is u32, or Word if each lane has its own. So too, `AnyKey` is Key or KeyOf<Word>.
  template <class Word, class Domain, class AnyKey = Key>
  static HASHRAND_FN BlockOf<Word> hash(const AnyKey& key, Word n_low, Word n_high, Domain domain) {
    Word a = n_low, b = n_high, c = Word(key.sequence), d = Word(domain);
    HASHRAND_UNROLL
    for (int round = 0; round < 10; ++round) {
      Product<Word> first = multiply_wide(a, of_first), second = multiply_wide(c, of_third);
      a = second.high ^ (b ^ Word(key.word(round, 0)));
      b = second.low;
      c = first.high ^ (d ^ Word(key.word(round, 1)));
      d = first.low;
    }
    return {{a, b, c, d}};
  }

  static HASHRAND_FN Block block(u64 key, u64 n, u32 sequence, u32 domain) {
    return hash(Key(key, sequence), u32(n), u32(n >> 32), domain);
  }
};

}  // namespace hashrand
