// A stream for one value at a time, whose engine is known only at run time.
#pragma once

#include "engines.h"

namespace hashrand {
namespace {

template <class Engine> HASHRAND_FN Block hash(u64 key, u64 n, u32 sequence, u32 domain) {
  return Engine::hash(KeyOf<u32>{u32(key), u32(key >> 32), sequence}, u32(n), u32(n >> 32), domain);
}

#define HASHRAND_HASH(Type, ...) hash<Type>,
constexpr Block (*hashes[])(u64, u64, u32, u32) = {HASHRAND_ENGINES(HASHRAND_HASH)};

struct LoneStream {
  u64 key;
  u32 sequence;
  int engine;

  HASHRAND_FN Block block(u64 n, u32 domain) const {
    return hashes[engine](key, n, sequence, domain);
  }

  // For the few hottest places: a copy of Philox in every sampler would be slow to compile.
  HASHRAND_FN Block block_without_call(u64 n, u32 domain) const {
    return engine ? block(n, domain) : hash<Philox>(key, n, sequence, domain);
  }
};

}  // namespace
}  // namespace hashrand
