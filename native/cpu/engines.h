// The engines, chosen at run time, in this instruction set's best form.
#pragma once

#include "hash_run.h"
#include "hashrand/engines.h"
#include "isa.h"

#if defined(__AVX2__)
#include "lanes_avx2.h"
#endif

namespace hashrand {

using HashRun = void (*)(const Key&, u64, u32, u32, Block*, const void*);
using HashListed = void (*)(const Key&, const u64*, int, u32, u32, Block*);
using HashKeyed = void (*)(const u64*, const u64*, const u64*, int, u32, u32, Block*);

template <class Engine> inline constexpr HashRun best_run = hash_run<Engine, void>;
template <class Engine> inline constexpr HashListed best_listed = hash_listed<Engine, void>;
template <class Engine> inline constexpr HashKeyed best_keyed = hash_keyed<Engine, void>;

#if defined(__AVX2__)
inline void philox_run(const Key& key, u64 n, u32 domain, u32 count, Block* out, const void* next) {
  if (native::use_avx512) return native::philox_avx512(&key, n, domain, count, out, next);
  hash_run<Philox, WideLanes>(key, n, domain, count, out, next);
}

inline void philox_listed(const Key& key, const u64* positions, int shift, u32 domain, u32 count,
                          Block* out) {
  if (native::use_avx512) {
    return native::philox_listed_avx512(&key, positions, shift, domain, count, out);
  }
  hash_listed<Philox, WideLanes>(key, positions, shift, domain, count, out);
}

inline void philox_keyed(const u64* keys, const u64* sequences, const u64* positions, int shift,
                         u32 domain, u32 count, Block* out) {
  if (native::use_avx512) {
    return native::philox_keyed_avx512(keys, sequences, positions, shift, domain, count, out);
  }
  hash_keyed<Philox, WideLanes>(keys, sequences, positions, shift, domain, count, out);
}

template <> inline constexpr HashRun best_run<Philox> = philox_run;
template <> inline constexpr HashRun best_run<Md5> = hash_run<Md5, PackedLanes>;
template <> inline constexpr HashListed best_listed<Philox> = philox_listed;
template <> inline constexpr HashListed best_listed<Md5> = hash_listed<Md5, PackedLanes>;
template <> inline constexpr HashKeyed best_keyed<Philox> = philox_keyed;
template <> inline constexpr HashKeyed best_keyed<Md5> = hash_keyed<Md5, PackedLanes>;
#endif

#define HASHRAND_BEST_RUN(Type, ...) best_run<Type>,
inline constexpr HashRun engines[] = {HASHRAND_ENGINES(HASHRAND_BEST_RUN)};
#define HASHRAND_BEST_LISTED(Type, ...) best_listed<Type>,
inline constexpr HashListed listed_engines[] = {HASHRAND_ENGINES(HASHRAND_BEST_LISTED)};
#define HASHRAND_BEST_KEYED(Type, ...) best_keyed<Type>,
inline constexpr HashKeyed keyed_engines[] = {HASHRAND_ENGINES(HASHRAND_BEST_KEYED)};

inline void hash_blocks(int engine, const void* key, u64 n, u32 domain, u32 count, void* out) {
  engines[engine](*static_cast<const Key*>(key), n, domain, count, static_cast<Block*>(out), out);
}

inline void hash_listed_blocks(int engine, const void* key, const u64* ns, u32 domain, u32 count,
                               void* out) {
  const Key& own = *static_cast<const Key*>(key);
  listed_engines[engine](own, ns, 0, domain, count, static_cast<Block*>(out));
}

// A stream with its engine chosen at run time, so that each sampler is compiled once. It keeps a
// batch for each recent domain: the next positions will want the same domains.
class BatchedStream {
 public:
  BatchedStream(int engine, const Key& key) : hash_(engines[engine]), key_(key) { forget(); }

  const Key& key() const { return key_; }
  HASHRAND_COLD void use_key(u64 key, u32 sequence) {
    if (key != key_.value() || sequence != key_.sequence) key_ = Key(key, sequence), forget();
  }

  void blocks(u64 n, u32 domain, u32 count, Block* out, const void* destination = nullptr) const {
    hash_(key_, n, domain, count, out, destination ? destination : out);
  }

  HASHRAND_FN Block block(u64 n, u32 domain) {
    Line& line = lines_[(domain + (domain >> 29)) % line_count];
    if (line.number != n / batch || line.domain != domain) {
      line.number = n / batch;
      line.domain = domain;
      blocks(n - n % batch, domain, batch, line.blocks);
    }
    return line.blocks[n % batch];
  }

 private:
  static constexpr int line_count = 32;
  struct Line {
    alignas(32) Block blocks[batch];
    u64 number;
    u32 domain;
  };

  void forget() {
    for (Line& line : lines_) line.number = ~u64(0);
  }

  HashRun hash_;
  Key key_;
  Line lines_[line_count];
};

// Samplers copy their stream.
struct StreamHandle {
  BatchedStream* stream;

  HASHRAND_FN Block block(u64 n, u32 domain) const { return stream->block(n, domain); }

  // With the key of a batch's element.
  HASHRAND_FN StreamHandle of(const native::Batch& elements, u32 i) const {
    if (elements.keys) stream->use_key(elements.keys[i], u32(elements.sequences[i]));
    return *this;
  }
};

}  // namespace hashrand
