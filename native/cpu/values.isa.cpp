// As samplers.isa.cpp says, nothing here may have an initialiser or use the standard library.
#define HASHRAND_SAMPLER(Type) HASHRAND_LIST(Type)
#include "listing.h"

constexpr int first_listed = __COUNTER__ + 1;
#include "hashrand/samplers.h"
constexpr int listed_count = __COUNTER__ - first_listed;

#include "core/float_mode.h"
#include "engines.h"
#include "values.h"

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
    if (steps_ >= batch) return from_batch(stream, position);
    const Pair<F64> pair = keep(0, stream, index, stream.block_without_call(index, Law::domain));
    return pick(position % 2, pair.second, pair.first);  // sooner than through memory
  }

 private:
  using Law = StandardNormal<F64>;

  HASHRAND_FN Pair<F64> keep(u64 i, LoneStream stream, u64 index, const Block& block) {
    Words<LoneStream> more(stream, index, Law::rare_domain);
    const Pair<F64> pair = transform(Law(), input_of<WordPair>(block, 0), more);
    values_[2 * i] = pair.first.raw, values_[2 * i + 1] = pair.second.raw;
    return pair;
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

thread_local RecentNormals recent_normals;

template <class S>
HASHRAND_FN typename S::Value lone_value(const Parameter* given, LoneStream stream, u64 position) {
  using Value = typename S::Value;
  if constexpr (__is_base_of(StandardNormal<F64>, S)) {
    RecentNormals* recent = &recent_normals;
    asm("" : "+r"(recent));  // or each use would look its address up again
    const F64 standard = recent->at(stream, position);  // first, so the checks fill its waits
    return fault_of<S>(given) ? invalid<Value>() : build<S>(given).finish(standard);
  } else {
    return fault_of<S>(given) ? invalid<Value>() : value_at(build<S>(given), stream, position);
  }
}

template <class S>
__attribute__((noinline)) u64 compute(u64 key, u32 sequence, int engine, u64 position,
                                      const Parameter* given) {
  const auto value = lone_value<S>(given, {key, sequence, engine}, position);
  u64 bits = 0;
  __builtin_memcpy(&bits, &value, sizeof value);
  return bits;
}

template <class S> u64 value(u64 key, u32 sequence, int engine, u64 position, const void* given) {
  const auto* const parameters = static_cast<const Parameter*>(given);
  if (is_float_mode_default()) return compute<S>(key, sequence, engine, position, parameters);
  const DefaultFloatMode mode;
  return compute<S>(key, sequence, engine, position, parameters);
}

native::ChildKey child(u64 key, u32 sequence, int engine, u64 index) {
  const Block block = LoneStream{key, sequence, engine}.block_without_call(index, domains::child);
  return {join(block.word[0], block.word[1]), block.word[2]};
}

template <class Entry> struct ValueOf {
  static constexpr native::ValueFunctions::Value value = hashrand::value<typename Entry::Sampler>;
};

}  // namespace
}  // namespace hashrand

constexpr native::ValueFunctions native::HASHRAND_ISA::values = {
    hashrand::Catalogue<hashrand::ValueOf, first_listed, listed_count>::entries, hashrand::child};
