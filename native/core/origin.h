// Where a draw's bits come from.
#pragma once

#include "hashrand/engines.h"
#include "hashrand/states.h"
#include "sampler.h"

namespace native {

struct Engine {
  const char *cpp, *name;
  bool is_slow;
  hashrand::Block (*hash)(const hashrand::Key&, u32 n_low, u32 n_high, u32 domain);
};

#define HASHRAND_DESCRIBE(Type, name, is_slow) {#Type, name, is_slow, hashrand::Type::hash<u32>},
inline constexpr Engine engines[] = {HASHRAND_ENGINES(HASHRAND_DESCRIBE)};
inline constexpr int engine_count = sizeof engines / sizeof *engines;

// For callers that a batch would not repay.
inline hashrand::Block hash_one(int engine, const hashrand::Key& key, u64 n, u32 domain) {
  return engines[engine].hash(key, u32(n), u32(n >> 32), domain);
}

struct Origin {
  int engine;
  u64 key;
  u32 sequence;
  u64 position;
  const hashrand::States* states = nullptr;  // an array of generators; the three above are then 0

  hashrand::Address address() const { return {{key, sequence}, position}; }
  hashrand::States own_states() const { return states ? *states : hashrand::States{}; }

  // The start of the stream whose key and sequence are block n of a domain.
  Origin derive(u32 domain, u64 n) const {
    const hashrand::Block block = hash_one(engine, {key, sequence}, n, domain);
    return {engine, hashrand::join(block.word[0], block.word[1]), block.word[2], 0};
  }
};

}  // namespace native
