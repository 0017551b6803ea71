// A pseudorandom order of range(n): a Feistel network with modular addition, and cycle walking
// (Black and Rogaway, "Ciphers with arbitrary finite domains", 2002).
#pragma once

#include "../walk.h"

namespace hashrand {

// It permutes the pairs (high, low) with high < highs and low < 2^low_bits.
struct Feistel {
  static constexpr u32 most_steps = 12;  // of two rounds each

  u64 length;
  u32 low_bits, highs, steps;
  u32 keys[most_steps][4];

  struct Halves { u32 high, low; };

  // The keys are still to be set.
  HASHRAND_FN explicit Feistel(u64 n) : length(n), keys() {
    u32 bits = 8;
    while (n > u64(1) << bits) ++bits;
    low_bits = bits - bits / 2;
    highs = u32(((greater(n, u64(256)) - 1) >> low_bits) + 1);
    steps = greater((48 + bits / 2 - 1) / (bits / 2), 4u);
  }

  HASHRAND_FN Halves split(u64 x) const { return {u32(x >> low_bits), u32(x) & low_mask()}; }
  HASHRAND_FN u64 joined(Halves x) const { return u64(x.high) << low_bits | x.low; }

  // The inverse takes its steps, and the two rounds of each, in the opposite order by itself.
  template <bool IsInverse> HASHRAND_FN Halves step(Halves x, u32 number) const {
    return round<IsInverse, 1>(round<IsInverse, 0>(x, number), number);
  }

  template <bool IsInverse, int Which> HASHRAND_FN Halves round(Halves x, u32 step) const {
    const u32* const key = keys[IsInverse ? steps - 1 - step : step];
    if constexpr (Which == IsInverse) {
      const u32 change = mix(x.high, key[0], key[1]) >> (32 - low_bits);
      return {x.high, (IsInverse ? x.low - change : x.low + change) & low_mask()};
    } else {
      const u32 change = multiply_high(mix(x.low, key[2], key[3]), highs);
      const u32 high = IsInverse ? x.high - change : x.high + change;
      return {lesser(high, IsInverse ? high + highs : high - highs), x.low};
    }
  }

 private:
  HASHRAND_FN u32 low_mask() const { return ~0u >> (32 - low_bits); }

  // The multipliers are the golden ratio's and those of MurmurHash3's finaliser (Appleby, 2011).
  static HASHRAND_FN u32 mix(u32 x, u32 first_key, u32 second_key) {
    x = x * 0x9E3779B9u + first_key;
    x = (x ^ x >> 16 ^ second_key) * 0x85EBCA6Bu;
    return (x ^ x >> 13) * 0xC2B2AE35u;
  }
};

// The walk's positions are the numbers to map, unless its first parameter is an array of them.
// Those are in range, where a negative one counts from the end.
struct Ordering {
  Walk walk;
  Feistel order;

  HASHRAND_FN u64 number_at(u64 position, i64 offset) const {
    const Operand& listed = walk.parameters[0];
    if (listed.is_constant) return position;
    return Gather::position_of(listed.integer(offset), order.length, 1);
  }
  HASHRAND_FN void store(i64 offset, u64 number) const {
    const bool is_wide = walk.out.storage >= Storage::int64;
    const u64 address = walk.out.data + offset;
    is_wide ? void(*reinterpret_cast<u64*>(address) = number)
            : void(*reinterpret_cast<u32*>(address) = u32(number));
  }
};

}  // namespace hashrand
