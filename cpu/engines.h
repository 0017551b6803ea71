// Hashes runs of consecutive counters, a batch at a time.
#pragma once

#include "hashrand/engines.h"

#if defined(__AVX2__)
#include "lanes_avx2.h"
#endif

namespace hashrand {

inline constexpr u32 batch = 16;

// Writes blocks n, n + 1, ..., rounding `count` up to a whole number of batches. Meanwhile it
// fetches as many bytes at `destination`, where the caller will put its results.
using HashRun = void (*)(const Key&, u64 n, u32 domain, u32 count, Block* out, const void* destination);

template <class Engine>
void hash_run(const Key& given, u64 n, u32 domain, u32 count, Block* out,
              [[maybe_unused]] const void* destination) {
  const Key key = given;  // a copy cannot alias `out`
  count = (count + batch - 1) / batch * batch;
#if defined(__AVX2__)
  using Lanes = Choose<is_same<Engine, Philox>, WideLanes, PackedLanes>;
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
#endif
  for (u32 i = 0; i < count; ++i) out[i] = Engine::hash(key, u32(n + i), u32((n + i) >> 32), domain);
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
