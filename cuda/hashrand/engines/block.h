#pragma once

#include "../config.h"

namespace hashrand {

// What an engine makes of one counter. `Word` is u32, or a SIMD type that holds one word of many.
template <class Word> struct BlockOf { Word word[4]; };
using Block = BlockOf<u32>;

// A key and sequence, or one for each lane. Round 0 has the key itself.
template <class Word> struct KeyOf {
  Word low, high, sequence;

  HASHRAND_FN Word word(int round, int half) const {
    return half ? high + Word(round * 0xBB67AE85u) : low + Word(round * 0x9E3779B9u);
  }
};

// A key and sequence with Philox's round keys spelled out. Passed to a kernel, they are operands
// in constant memory, where otherwise each thread would work them out again.
struct Key {
  u32 rounds[10][2];
  u32 sequence;
  u32 unused;

  HASHRAND_FN Key(u64 key, u32 sequence) : sequence(sequence), unused(0) {
    const KeyOf<u32> plain = {u32(key), u32(key >> 32), sequence};
    HASHRAND_UNROLL
    for (u32 round = 0; round < 10; ++round) {
      rounds[round][0] = plain.word(round, 0);
      rounds[round][1] = plain.word(round, 1);
    }
  }

  HASHRAND_FN u32 word(int round, int half) const { return rounds[round][half]; }
  HASHRAND_FN u64 value() const { return join(rounds[0][0], rounds[0][1]); }
};

}  // namespace hashrand
