// Hashes runs of consecutive counters, a batch at a time.
#pragma once

#include "hashrand/engines.h"

#if defined(__AVX2__)
#include "lanes_avx2.h"
#endif

namespace hashrand {

inline constexpr u32 batch = 16;

// Writes blocks n, n + 1, ..., rounding `count` up to a whole number of batches.
using HashRun = void (*)(const Key& key, u64 n, u32 domain, u32 count, Block* out);

template <class Engine> void hash_run(const Key& given, u64 n, u32 domain, u32 count, Block* out) {
  const Key key = given;  // a copy cannot alias `out`
  for (u32 done = 0; done < count; done += batch) {
#if defined(__AVX2__)
    using Lanes = Choose<is_same<Engine, Philox>, WideLanes, PackedLanes>;
    for (u32 i = done; i < done + batch; i += Lanes::count) {
      Lanes low, high;
      Lanes::split_counters(n + i, low, high);
      Lanes::store(Engine::hash(key, low, high, domain), out + i);
    }
#else
    for (u32 i = done; i < done + batch; ++i) {
      out[i] = Engine::hash(key, u32(n + i), u32((n + i) >> 32), domain);
    }
#endif
  }
}

// In the order of ENGINES in hashrand/_cursor.py.
inline constexpr HashRun engines[] = {hash_run<Philox>, hash_run<Md5>};

// A stream with its engine chosen at run time, so that each sampler is compiled once. It keeps a
// batch for each recent domain: the next positions will want the same domains.
class BatchedStream {
 public:
  BatchedStream(int engine, const Key& key) : hash_(engines[engine]), key_(key) {
    for (Line& line : lines_) line.number = ~u64(0);
  }

  void blocks(u64 n, u32 domain, u32 count, Block* out) const { hash_(key_, n, domain, count, out); }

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

  HashRun hash_;
  Key key_;
  Line lines_[line_count];
};

// Samplers copy their stream.
struct StreamHandle {
  BatchedStream* stream;

  HASHRAND_FN Block block(u64 n, u32 domain) const { return stream->block(n, domain); }
};

}  // namespace hashrand
