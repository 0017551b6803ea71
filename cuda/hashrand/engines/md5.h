// MD5 (Rivest, RFC 1321) of the 28 little-endian bytes of (thread, block, seed, index).
#pragma once

#include "../tables/md5_sines.h"
#include "block.h"

namespace hashrand {

struct Md5 {
  // The digest of a caller's own four numbers.
  static HASHRAND_FN Block digest(u32 thread, u64 block, u64 seed, u64 index) {
    return compress(thread, u32(block), u32(block >> 32), u32(seed), u32(seed >> 32), u32(index),
                    u32(index >> 32));
  }

  // Counter n is thread n % 256 of block n / 256 in a fixed logical grid.
  template <class Word, class Domain, class AnyKey = Key>
  static HASHRAND_FN BlockOf<Word> hash(const AnyKey& key, Word n_low, Word n_high, Domain domain) {
    return compress(n_low & Word(255), (n_low >> 8) | (n_high << 24), n_high >> 8,
                    key.word(0, 0), key.word(0, 1), key.sequence, domain);
  }

  static HASHRAND_FN Block block(u64 key, u64 n, u32 sequence, u32 domain) {
    return hash(Key(key, sequence), u32(n), u32(n >> 32), domain);
  }

 private:
  // `Seed` and `Domain` are u32, which folds into the constants, or Word.
  template <class Word, class Seed, class Domain>
  static HASHRAND_FN BlockOf<Word> compress(Word thread, Word block_low, Word block_high,
                                            Seed seed_low, Seed seed_high, Seed index_low,
                                            Domain index_high) {
    const Word counter[3] = {thread, block_low, block_high};
    const Seed seed[3] = {seed_low, seed_high, index_low};
    const u32 message[16] = {0, 0, 0, 0, 0, 0, 0, 0x80, 0, 0, 0, 0, 0, 0, 28 * 8, 0};
    const u32 start[4] = {0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476};
    const int turns[4][4] = {{7, 12, 17, 22}, {5, 9, 14, 20}, {4, 11, 16, 23}, {6, 10, 15, 21}};
    const int first_word[4] = {0, 1, 5, 0}, word_step[4] = {1, 5, 3, 7};

    Word a = Word(start[0]), b = Word(start[1]), c = Word(start[2]), d = Word(start[3]);
    HASHRAND_UNROLL
    for (int step = 0; step < 64; ++step) {
      const int round = step / 16, turn = turns[round][step % 4];
      const int word = (first_word[round] + word_step[round] * step) % 16;
      const u32 constant = md5_sine(step) + message[word];
      Word sum = a + (word == 6       ? Word(index_high + constant)
                      : word / 3 == 1 ? Word(seed[word % 3] + Seed(constant))
                                      : Word(constant));
      if (word < 3) sum = sum + counter[word];
      sum = add_on_multiplier(mix(round, b, c, d), sum);
      a = d;
      d = c;
      c = b;
      b = b + ((sum << turn) | (sum >> (32 - turn)));
    }
    return {{a + Word(start[0]), b + Word(start[1]), c + Word(start[2]), d + Word(start[3])}};
  }

  // MD5 saturates a GPU's logic unit and leaves its multiplier idle. Multiplying by a 1 that the
  // compiler cannot see through moves some of the work there.
  template <class Word> static HASHRAND_FN Word add_on_multiplier(Word a, Word b) {
#if defined(__CUDA_ARCH__)
    u32 threads;
    asm("mov.u32 %0, %%ntid.x;" : "=r"(threads));
    u32 sum;
    asm("mad.lo.u32 %0, %1, %2, %3;" : "=r"(sum) : "r"(a), "r"((threads + 1023) >> 10), "r"(b));
    return sum;
#else
    return a + b;
#endif
  }

  template <class Word> static HASHRAND_FN Word mix(int round, Word x, Word y, Word z) {
    if (round == 0) return z ^ (x & (y ^ z));
    if (round == 1) return y ^ (z & (x ^ y));
    if (round == 2) return x ^ (y ^ z);
    return y ^ (x | (z ^ Word(~0u)));
  }
};

}  // namespace hashrand
