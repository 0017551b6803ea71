// Cheap sequential generators, seeded with an item's first user words under either engine.
// Each is linear, and fails tests of linearity: see docs/kernels.md.
//
// Marsaglia, "Xorshift RNGs", 2003. Vigna, "An experimental exploration of Marsaglia's xorshift
// generators, scrambled", 2016.
#pragma once

#include "drawing.h"

namespace hashrand {
namespace detail {

// An all-zero state would stay so, and becomes 1.
template <class Word, int Count>
HASHRAND_FN void seed(Word (&state)[Count], const Reservation& reservation, u64 item) {
  Words<Reservation> words(reservation, reservation.position(item), domains::first_user);
  Word any = 0;
  HASHRAND_UNROLL
  for (int i = 0; i < Count; ++i) any |= state[i] = next_input<Word>(words);
  state[0] |= any == 0;
}

// The low bits of a product are its weakest, so 32 bits are the high half of a word.
template <class Rng> struct WideRng : Drawing<Rng> {
  HASHRAND_FN u32 next32() { return u32(static_cast<Rng&>(*this).next64() >> 32); }

  HASHRAND_FN Block next128() {
    const u64 first = static_cast<Rng&>(*this).next64(), second = static_cast<Rng&>(*this).next64();
    return {{u32(first), u32(first >> 32), u32(second), u32(second >> 32)}};
  }
};

}  // namespace detail

class Xorshift64Star : public detail::WideRng<Xorshift64Star> {
 public:
  HASHRAND_FN Xorshift64Star(const Reservation& reservation, u64 item) {
    detail::seed(state_, reservation, item);
  }

  HASHRAND_FN u64 next64() {
    u64& x = state_[0];
    x ^= x >> 12;
    x ^= x << 25;
    x ^= x >> 27;
    return x * 2685821657736338717ull;
  }

 private:
  u64 state_[1];
};

class Xorshift1024Star : public detail::WideRng<Xorshift1024Star> {
 public:
  HASHRAND_FN Xorshift1024Star(const Reservation& reservation, u64 item) {
    detail::seed(state_, reservation, item);
  }

  // The ring turns under a fixed index, because a moving index would put it in a GPU's memory.
  HASHRAND_FN u64 next64() {
    const u64 newest = state_[0], oldest = state_[1] ^ (state_[1] << 31);
    HASHRAND_UNROLL
    for (int i = 1; i < 15; ++i) state_[i] = state_[i + 1];
    state_[15] = newest;
    state_[0] = oldest ^ (oldest >> 11) ^ newest ^ (newest >> 30);
    return state_[0] * 1181783497276652981ull;
  }

 private:
  u64 state_[16];
};

class Xorshift128 : public Drawing<Xorshift128> {
 public:
  HASHRAND_FN Xorshift128(const Reservation& reservation, u64 item) {
    detail::seed(state_, reservation, item);
  }

  HASHRAND_FN u32 next32() {
    const u32 oldest = state_[0] ^ (state_[0] << 11), newest = state_[3];
    HASHRAND_UNROLL
    for (int i = 0; i < 3; ++i) state_[i] = state_[i + 1];
    return state_[3] = newest ^ (newest >> 19) ^ oldest ^ (oldest >> 8);
  }

  HASHRAND_FN u64 next64() {
    const u32 low = next32();
    return join(low, next32());
  }

  HASHRAND_FN Block next128() { return {{next32(), next32(), next32(), next32()}}; }

 private:
  u32 state_[4];
};

}  // namespace hashrand
