// The 128-bit keys whose stable argsort is a permutation.
#pragma once

#include "../states.h"

namespace hashrand {

// Positions laid out as (outer, length, inner). A line runs along the middle axis, and the lines
// are numbered in C order of the other two.
struct Lines {
  Address address;
  u64 count, length, inner;
  States states;  // as in a Walk

  HASHRAND_FN u64 first_position(u64 line) const {
    if (inner == 1) return address.position + line * length;
    return address.position + line / inner * length * inner + line % inner;
  }
};

struct SortKey {
  u64 high, low, index;

  HASHRAND_FN SortKey(const Block& block, u64 index)
      : high(join(block.word[1], block.word[0])),
        low(join(block.word[3], block.word[2])),
        index(index) {}

  friend HASHRAND_FN bool operator<(const SortKey& a, const SortKey& b) {
    return a.high != b.high ? a.high < b.high : a.low != b.low ? a.low < b.low : a.index < b.index;
  }
};

// An engine for tests. It keeps only some bits, so that keys crowd together and tie.
template <class Engine, u32 M0, u32 M1, u32 M2, u32 M3> struct Masked {
  static HASHRAND_FN Block hash(const Key& key, u32 n_low, u32 n_high, u32 domain) {
    const Block b = Engine::hash(key, n_low, n_high, domain);
    return {{b.word[0] & M0, b.word[1] & M1, b.word[2] & M2, b.word[3] & M3}};
  }
};

}  // namespace hashrand
