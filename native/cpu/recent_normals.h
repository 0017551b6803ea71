// Float64 standard normals, one call at a time.
#pragma once

#include "hashrand/samplers/standard.h"
#include "lone_stream.h"
#include "quick_pair.h"

namespace hashrand {
namespace {

// One float64 normal is a long chain of arithmetic, and several cost little more. So a thread keeps
// both of a pair, and makes a batch once it has gone some way along one stream in equal steps.
class RecentNormals {
 public:
  HASHRAND_FN F64 at(LoneStream stream, u64 position) {
    const u64 index = position / 2, origin = join(stream.sequence, stream.engine);
    const bool is_same_stream = stream.key == key_ && origin == origin_;
    // A branch on an odd position would often be missed.
    if (is_same_stream && index - first_ < count_) return values_[position - 2 * first_];
    const u64 step = position - last_;
    steps_ = is_same_stream && step == step_ ? steps_ + 1 : 0;
    key_ = stream.key, origin_ = origin, last_ = position, step_ = step;
    first_ = index, count_ = 1;
    if (__builtin_expect(steps_ >= batch, 0)) return from_batch(stream, position);
#if defined(__AVX2__)
    if (__builtin_expect(!stream.engine, 1)) {
      const Block block = hash<Philox>(stream.key, index, stream.sequence, Law::domain);
      if (QuickPair::takes(block)) return QuickPair(block).store_and_pick(values_, position);
    }
#endif
    return from_any_block(stream, position);
  }

 private:
  using Law = StandardNormal<F64>;

  __attribute__((noinline)) F64 from_any_block(LoneStream stream, u64 position) {
    keep(0, stream, first_, stream.block(first_, Law::domain));
    return values_[position % 2];
  }

  HASHRAND_FN void keep(u64 i, LoneStream stream, u64 index, const Block& block) {
    Words<LoneStream> more(stream, index, Law::rare_domain);
    const Pair<F64> pair = transform(Law(), input_of<WordPair>(block, 0), more);
    values_[2 * i] = pair.first.raw, values_[2 * i + 1] = pair.second.raw;
  }

  __attribute__((noinline)) F64 from_batch(LoneStream stream, u64 position) {
    const u64 ahead = steps_ % batch;
    if (!ahead) make_batch(stream, position, step_);
    if (step_ == 2) {  // the pairs are neighbours, so all are at hand
      count_ = batch, last_ += 2 * (batch - 1), steps_ += batch - 1;
    } else {
      values_[0] = values_[2 * ahead], values_[1] = values_[2 * ahead + 1];
    }
    return values_[position % 2];
  }

  // The pairs that hold position, position + step, ...
  HASHRAND_FN void make_batch(LoneStream stream, u64 position, u64 step) {
    alignas(64) Block blocks[batch] = {};
    u64 indices[batch];
    for (u64 i = 0; i < batch; ++i) indices[i] = (position + i * step) / 2;
    const Key key(stream.key, stream.sequence);
    hash_listed_blocks(stream.engine, &key, indices, Law::domain, batch, blocks);
    for (u64 i = 0; i < batch; ++i) keep(i, stream, indices[i], blocks[i]);
  }

  u64 key_, origin_, first_, count_;  // first_ and count_ are in pairs
  u64 last_, step_, steps_;           // of the positions that were not at hand
  double values_[2 * batch];
};

}  // namespace
}  // namespace hashrand
