// Addresses: where a position finds its bits. docs/stream.md is the specification.
#pragma once

#include "engines/block.h"

namespace hashrand {

namespace domains {
inline constexpr u32 word32 = 0;
inline constexpr u32 word64 = 1;
inline constexpr u32 sort_key = 2;
inline constexpr u32 spawn = 3;
inline constexpr u32 child = 4;
inline constexpr u32 normal_pair = 5;
inline constexpr u32 normal_pair_tail = 6;
inline constexpr u32 shuffled_range = 7;
inline constexpr u32 sobol = 8;
inline constexpr u32 first_private = 2u << 30;
inline constexpr u32 first_user = 3u << 30;
}  // namespace domains

// A generator's state, less its engine, as a kernel takes it.
struct Address {
  Key key;
  u64 position;
};

// A stream is any type with this `block` method. This one refers to a kernel's argument.
template <class Engine> struct StreamView {
  const Key* key;

  HASHRAND_FN Block block(u64 n, u32 domain) const {
    return Engine::hash(*key, u32(n), u32(n >> 32), domain);
  }
};

// The words of block n in one domain after another: a position's own supply of bits.
// It repeats after 2^32 words, so it never reads another kind of domain.
template <class AnyStream> class Words {
 public:
  HASHRAND_FN Words(const AnyStream& stream, u64 n, u32 first_domain)
      : stream_(stream), n_(n), domain_(first_domain) {}

  HASHRAND_FN u32 next32() {
    if (left_ == 0) {
      held_ = fresh_block();
      left_ = 4;
    }
    --left_;
    // Shifting, unlike indexing, keeps the block in a GPU's registers.
    u32 word = held_.word[0];
    held_ = {{held_.word[1], held_.word[2], held_.word[3], 0}};
    return word;
  }

  HASHRAND_FN u64 next64() {
    u32 low = next32();
    return join(low, next32());
  }

  // The next four words.
  HASHRAND_FN Block next128() {
    Block old = held_;
    Block fresh = fresh_block();
    if (left_ == 0) return fresh;
    const u32 *o = old.word, *f = fresh.word;
    if (left_ == 1) return held_ = {{f[3], 0, 0, 0}}, Block{{o[0], f[0], f[1], f[2]}};
    if (left_ == 2) return held_ = {{f[2], f[3], 0, 0}}, Block{{o[0], o[1], f[0], f[1]}};
    return held_ = {{f[1], f[2], f[3], 0}}, Block{{o[0], o[1], o[2], f[0]}};
  }

 private:
  HASHRAND_FN Block fresh_block() {
    constexpr u32 kind = 3u << 30;
    Block block = stream_.block(n_, domain_);
    domain_ = (domain_ & kind) | ((domain_ + 1) & ~kind);
    return block;
  }

  AnyStream stream_;
  u64 n_;
  u32 domain_;
  Block held_ = {};
  int left_ = 0;
};

// Both 64-bit words of a block.
struct WordPair { u64 first, second; };

// A block holds four u32, two u64 or one WordPair.
template <class Input> inline constexpr int inputs_per_block = 16 / sizeof(Input);

template <class Input> HASHRAND_FN Input input_of(const Block& block, int slot) {
  const u32* w = block.word;
  if constexpr (is_same<Input, u32>) {
    return slot & 2 ? (slot & 1 ? w[3] : w[2]) : (slot & 1 ? w[1] : w[0]);
  } else if constexpr (is_same<Input, u64>) {
    return slot ? join(w[2], w[3]) : join(w[0], w[1]);
  } else {
    return {join(w[0], w[1]), join(w[2], w[3])};
  }
}

template <class Input, class Source> HASHRAND_FN Input next_input(Source& source) {
  if constexpr (is_same<Input, u32>) {
    return source.next32();
  } else if constexpr (is_same<Input, u64>) {
    return source.next64();
  } else {
    return input_of<WordPair>(source.next128(), 0);
  }
}

}  // namespace hashrand
