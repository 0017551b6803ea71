// The boundary between the runtime and the code that is compiled once per instruction set.
#pragma once

#include "core/sampler.h"

namespace native {

// One parameter of a batch's elements.
struct Column {
  enum Kind : u32 { real, unsigned_integer, signed_integer };

  const u64* bits;  // one for each element if it varies
  Kind kind;
  bool varies;
};

// Elements that are drawn together. Their values stay in the L1 cache.
struct Batch {
  static constexpr u32 most = 1024;
  static constexpr u32 most_varying = 256;  // with listed positions or parameters that vary

  int engine;
  const void* key;
  u32 count;
  u64 first;             // positions run on from here,
  const u64* positions;  // unless they are listed
  Column parameters[5];
  const u64 *keys = nullptr, *sequences = nullptr;  // with listed positions, they may replace `key`
};

// Samplers that are per position, on many positions at once. The parameters must be valid.
struct WideLoops {
  static constexpr u32 fewest = 3;  // elements that repay a whole pack

  void (*fill)(const void* steps, const Batch&, void* out);
  const void* const* catalogue;  // steps in the order of the samplers, or null

  // The steps that rows need. Pairs are for float and double.
  const void *gamma[2], *log_gamma[2], *binomial, *hypergeometric;
};

struct Fill {
  const Sampler& sampler;
  int engine;
  const void* walk;
  const void* prepared;  // if null, each element builds its own sampler
  const WideLoops* wide;
  const void* wide_steps;  // null unless `wide` has this sampler
};

struct SamplerLoops {
  const Sampler* catalogue;
  int count;
  // These two take the share [begin, end) of a walk. Its ends move to those of nearby tiles.
  void (*fill)(const Fill&, u64 begin, u64 end);
  // The first bad element, or the walk's count.
  u64 (*find_fault)(const Sampler&, const void* walk, u64 begin, u64 end);
  // Blocks n, n + 1, ..., with `count` rounded up to a multiple of 16.
  void (*hash)(int engine, const void* key, u64 n, u32 domain, u32 count, void* out);
  // The same for a list of blocks, which is read as far.
  void (*hash_listed)(int engine, const void* key, const u64* ns, u32 domain, u32 count, void* out);
  // A share of a NewStates.
  void (*make_states)(int engine, const void* walk, int index_count, u64 begin, u64 end);
};

// The `loops` of a sampler of rows. Both take rows [begin, end) of a RowWalk.
struct RowFunctions {
  void (*fill)(int engine, const WideLoops*, const void* rows, u64 begin, u64 end);
  // The first bad row, or the walk's count.
  u64 (*find_fault)(const void* rows, u64 begin, u64 end, Fault* found);
};

// Long work calls it often. It throws to stop the work.
struct Pause {
  virtual void operator()() = 0;
};

struct RowLoops {
  const Sampler* catalogue;
  int count;
  void (*factor)(const void* job, bool wide, Pause&);
};

// Each writes rows [begin, end) of a matrix of words, with a column for each of `width` streams.
// `out` points at row `begin`.
struct InterleaveLoops {
  using Loop = void (*)(int engine, const void* keys, u64 position, u32 width, u64 begin,
                        u64 end, u32* out);
  Loop streams;  // row r holds word position + r of every key
  Loop items;    // row r holds user word r of the one key's blocks position, position + 1, ...
};

namespace portable {
extern const SamplerLoops samplers;
extern const RowLoops rows;
extern const InterleaveLoops interleave;
}  // namespace portable

#if defined(__x86_64__)
namespace avx2 {
extern const SamplerLoops samplers;
extern const RowLoops rows;
extern const InterleaveLoops interleave;
extern const WideLoops wide;
}  // namespace avx2

namespace avx512 {
extern const WideLoops wide;
}  // namespace avx512

// Where the processor allows, the AVX2 code hands Philox to the functions below, and a few loops to
// copies marked HASHRAND_AVX512.
extern bool use_avx512;
#define HASHRAND_AVX512 __attribute__((target("avx512f,avx512dq,avx512vl,avx512bw")))
void philox_avx512(const void* key, u64 n, u32 domain, u32 count, void* out,
                   const void* destination);
void philox_listed_avx512(const void* key, const u64* positions, int shift, u32 domain, u32 count,
                          void* out);
void philox_keyed_avx512(const u64* keys, const u64* sequences, const u64* positions, int shift,
                         u32 domain, u32 count, void* out);
#endif

}  // namespace native
