// What the methods of `choice` on the CPU share.
#pragma once

#include "catalogue.h"
#include "hashrand/sampler.h"
#include "picks.h"

namespace native::cpu::picking {

inline constexpr u64 grain = 1 << 16;
inline constexpr u64 tile = 256;  // so many accesses at random are begun before the first is needed

// Calls visit(i, weight) for each i in [begin, end).
template <class Visit>
void for_each_weight(const hashrand::Weights weights, u64 begin, u64 end, Visit visit) {
  if (weights.storage == Storage::float64) {
    for (u64 i = begin; i < end; ++i) visit(i, weights.at(i, Storage::float64));
  } else if (weights.storage == Storage::float32) {
    for (u64 i = begin; i < end; ++i) visit(i, weights.at(i, Storage::float32));
  } else {
    for (u64 i = begin; i < end; ++i) visit(i, weights.at(i, weights.storage));
  }
}

// Fills 8-byte values from the origin on.
inline void fill(HostQueue& queue, Request& request, const Origin& origin, u64* values, u64 count) {
  const View out(u64(values), {i64(count)}, request.dtype, false);
  request.shape = out.shape;
  request.out = &out;
  prepare(request);
  queue.fill(request, origin);
}

// Takes turns in order, on this thread, and answers signals between them.
template <class Work> void in_order(HostQueue& queue, u64 count, Work work) {
  const Workers alone = {queue.embedder, std::min<u64>(queue.workers_for(count).threads, 1)};
  alone.share(count, grain, work);
}

// A stream that has hashed the words of a tile of positions in one run.
struct TileStream {
  const int engine;
  const hashrand::Key key;
  u32 domain;
  u64 first;
  alignas(64) hashrand::Block blocks[tile / 2];

  explicit TileStream(const Origin& origin) : engine(origin.engine), key(origin.address().key) {}

  template <class S> void hash(u64 position, u64 count) {
    constexpr u64 per_block = hashrand::values_per_block<S>;
    domain = S::domain, first = position / per_block;
    isa().samplers.hash(engine, &key, first, domain, u32((count - 1) / per_block + 1), blocks);
  }

  struct Handle {
    const TileStream* stream;

    hashrand::Block block(u64 n, u32 domain) const {
      if (domain == stream->domain) return stream->blocks[n - stream->first];
      return hash_one(stream->engine, stream->key, n, domain);
    }
  };
};

}  // namespace native::cpu::picking
