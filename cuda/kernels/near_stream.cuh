// A stream's blocks of one domain, for counters that share their upper word.
#pragma once

#include "../hashrand/engines/philox.h"
#include "../hashrand/stream.h"
#include "grid.cuh"

namespace hashrand {

template <class Engine, u32 Domain> struct NearStream {
  const Key& key;
  const u32 n_high;

  __device__ __forceinline__ Block block(u32 n_low) const {
    return Engine::hash(key, n_low, n_high, Domain);
  }
};

// What Philox makes of the words that are fixed goes into three round keys, and zeros take their
// place. Else a loop with few registers to spare would work it out in each round.
template <u32 Domain> class NearStream<Philox, Domain> {
 public:
  static constexpr u32 sequence = 0;

  // All lanes of the warp make it together.
  __device__ __forceinline__ NearStream(const Key& key, u32 n_high) : key_(key) {
    const Product<u32> first = multiply_wide(key.sequence, Philox::of_third);
    const u32 mixed = first.high ^ n_high ^ key.word(0, 0);
    const Product<u32> second = multiply_wide(mixed, Philox::of_first);
    folded_[0] = from_lane(key.word(1, 0) ^ first.low, 0);
    folded_[1] = from_lane(key.word(1, 1) ^ second.high, 0);
    folded_[2] = from_lane(key.word(2, 1) ^ second.low, 0);
  }

  __device__ __forceinline__ u32 word(int round, int half) const {
    if (round == 0 && !half) return 0;
    if (round == 1) return folded_[half];
    return round == 2 && half ? folded_[2] : key_.word(round, half);
  }

  __device__ __forceinline__ Block block(u32 n_low) const {
    return Philox::hash(*this, n_low, 0u, Domain);
  }

 private:
  const Key& key_;
  u32 folded_[3];
};

}  // namespace hashrand
