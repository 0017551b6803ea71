// Replaces the input of crush.c with a stream's words, which spares BigCrush a terabyte of pipe.
// Standard input gives the key, the sequence and the first block. ENGINE is the engine's type.
#include <cstdio>
#include <cstdlib>

#include "hashrand/engines.h"

using namespace hashrand;

// Several registers' worth, so that one's steps fill the waits of another's.
struct Lanes {
  static constexpr u32 count = 64;
  typedef u32 Narrow __attribute__((vector_size(4 * count)));
  typedef u64 Wide __attribute__((vector_size(4 * count)));
  Narrow of;

  Lanes(u32 same = 0) : of(Narrow{} + same) {}
  Lanes(const Narrow& each) : of(each) {}
#define LANEWISE(op) \
  friend Lanes operator op(const Lanes& a, const Lanes& b) { return a.of op b.of; }
  LANEWISE(+) LANEWISE(^) LANEWISE(&) LANEWISE(|)
  Lanes operator<<(int bits) const { return of << bits; }
  Lanes operator>>(int bits) const { return of >> bits; }

  friend Product<Lanes> multiply_wide(const Lanes& a, u32 b) {
    const Wide even = (Wide(a.of) & ~0u) * b, odd = (Wide(a.of) >> 32) * b;
    return {a.of * b, Narrow(even >> 32 | (odd & ~0ull << 32))};
  }
};

extern "C" __attribute__((flatten)) size_t refill(u32* words, size_t capacity) {
  static u64 seed, next;
  static u32 sequence;
  static bool has_started;
  if (!has_started && std::scanf("%llu %u %llu", &seed, &sequence, &next) != 3) std::exit(2);
  const Key key(seed, sequence);
  for (size_t done = 0; done < capacity; done += 4 * Lanes::count, next += Lanes::count) {
    Lanes low;
    for (u32 i = 0; i < Lanes::count; ++i) low.of[i] = u32(next) + i;  // aligned, so no carry
    const BlockOf<Lanes> blocks = ENGINE::hash(key, low, Lanes(u32(next >> 32)), 0u);
    for (size_t i = 0; i < Lanes::count; ++i) {
      for (size_t w = 0; w < 4; ++w) words[done + 4 * i + w] = blocks.word[w].of[i];
    }
  }
  if (!has_started) std::printf("word\t%zu\t%u\n", capacity - 1, words[capacity - 1]);
  has_started = true;
  return capacity;
}
