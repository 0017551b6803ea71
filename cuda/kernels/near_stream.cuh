// A stream's blocks of one domain, for counters that share their upper word or straddle two.
#pragma once

#include "../hashrand/engines/philox.h"
#include "../hashrand/stream.h"
#include "grid.cuh"
#include "tile_arguments.h"

namespace hashrand {

template <class Engine, u32 Domain, int Straddles> struct NearStream {
  const Key& key;
  const NearCounters counters;

  __device__ __forceinline__ Block block(u32 n_low) const {
    return Engine::hash(key, n_low, Straddles ? counters.high_of(n_low) : counters.high, Domain);
  }
};

// What Philox makes of the words that are fixed goes into three round keys, and zeros take their
// place. Else a loop with few registers to spare would work it out in each round.
template <u32 Domain, int Straddles> class NearStream<Philox, Domain, Straddles> {
 public:
  // All lanes of the warp make it together.
  __device__ __forceinline__ NearStream(const Key& key, NearCounters counters)
      : key_(key), least_(counters.low) {
    const Product<u32> first = multiply_wide(key.sequence, Philox::of_third);
    of_sequence_ = from_lane(key.word(1, 0) ^ first.low, 0);
    HASHRAND_UNROLL
    for (u32 carry = 0; carry <= Straddles; ++carry) {
      const u32 mixed = first.high ^ (counters.high + carry) ^ key.word(0, 0);
      const Product<u32> second = multiply_wide(mixed, Philox::of_first);
      of_upper_[carry] = {from_lane(key.word(2, 1) ^ second.low, 0),
                          from_lane(key.word(1, 1) ^ second.high, 0)};
    }
  }

  __device__ __forceinline__ Block block(u32 n_low) const {
    const Product<u32> of_upper = n_low < least_ ? of_upper_[Straddles] : of_upper_[0];
    return Philox::hash(FoldedKey{key_, of_sequence_, of_upper}, n_low, 0u, Domain);
  }

 private:
  struct FoldedKey {
    static constexpr u32 sequence = 0;
    const Key& key;
    u32 of_sequence;
    Product<u32> of_upper;

    __device__ __forceinline__ u32 word(int round, int half) const {
      if (round == 0 && !half) return 0;
      if (round == 1) return half ? of_upper.high : of_sequence;
      return round == 2 && half ? of_upper.low : key.word(round, half);
    }
  };

  const Key& key_;
  u32 least_, of_sequence_;
  Product<u32> of_upper_[1 + Straddles];
};

}  // namespace hashrand
