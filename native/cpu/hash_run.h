// Hashes a run or a list of counters, a batch at a time.
#pragma once

#include "hashrand/engines/block.h"

namespace hashrand {

inline constexpr u32 batch = 16;

// Writes blocks n, n + 1, ..., rounding `count` up to a whole number of batches. Meanwhile it
// fetches as many bytes at `destination`, where the caller will put its results.
// `Lanes` is a SIMD word type, or void.
template <class Engine, class Lanes>
void hash_run(const Key& given, u64 n, u32 domain, u32 count, Block* out,
              [[maybe_unused]] const void* destination) {
  const Key key = given;  // a copy cannot alias `out`
  count = (count + batch - 1) / batch * batch;
  if constexpr (!is_same<Lanes, void>) {
    if (u32(n) + u64(count) <= u64(1) << 32) {  // every counter has the same upper word
      for (u32 i = 0; i < count; i += Lanes::count) {
        for (u32 line = i; line < i + Lanes::count; line += 4) {
          __builtin_prefetch(static_cast<const Block*>(destination) + line);
        }
        const Lanes low = Lanes::counting_from(u32(n) + i), high(u32(n >> 32));
        Lanes::store(Engine::hash(key, low, high, domain), out + i);
      }
      return;
    }
  }
  for (u32 i = 0; i < count; ++i) {
    out[i] = Engine::hash(key, u32(n + i), u32((n + i) >> 32), domain);
  }
}

// Writes blocks positions[i] >> shift. It may read and write on to a whole number of batches.
template <class Engine, class Lanes>
void hash_listed(const Key& given, const u64* positions, int shift, u32 domain, u32 count,
                 Block* out) {
  const Key key = given;
  if constexpr (is_same<Lanes, void>) {
    for (u32 i = 0; i < count; ++i) {
      const u64 n = positions[i] >> shift;
      out[i] = Engine::hash(key, u32(n), u32(n >> 32), domain);
    }
  } else {
    for (u32 i = 0; i < count; i += Lanes::count) {
      const Lanes low = Lanes::load(positions + i, shift);
      const Lanes high = Lanes::load(positions + i, shift + 32);
      Lanes::store(Engine::hash(key, low, high, domain), out + i);
    }
  }
}

// The same with a key and a sequence for each.
template <class Engine, class Lanes>
void hash_keyed(const u64* keys, const u64* sequences, const u64* positions, int shift, u32 domain,
                u32 count, Block* out) {
  if constexpr (is_same<Lanes, void>) {
    for (u32 i = 0; i < count; ++i) {
      out[i] = Engine::block(keys[i], positions[i] >> shift, u32(sequences[i]), domain);
    }
  } else {
    for (u32 i = 0; i < count; i += Lanes::count) {
      const KeyOf<Lanes> key = {Lanes::load(keys + i, 0), Lanes::load(keys + i, 32),
                                Lanes::load(sequences + i, 0)};
      const Lanes low = Lanes::load(positions + i, shift);
      const Lanes high = Lanes::load(positions + i, shift + 32);
      Lanes::store(Engine::hash(key, low, high, domain), out + i);
    }
  }
}

}  // namespace hashrand
