// Moves an array of generators on, after a draw or by itself.
#pragma once

#include "walk.h"

namespace hashrand {

// The walk is in C order, over the draw's result, or else over each generator's own count.
struct Advance {
  Walk walk;
  u64 values_each;  // of the result; 0 if there is none
  bool has_counts;  // in the first parameter; otherwise each takes `states.each`

  // Returns whether the generator had the positions.
  HASHRAND_FN bool move(u64 generator, StoredState stored) const {
    State state = stored.load();
    if (walk.states.is_fixed) return state.can_take(walk.states.each);
    if (!has_counts) return stored.advance(state, walk.states.each);
    const Parameter count = walk.parameters[0].load(walk.place<1>(generator).parameters[0]);
    if (count.kind == Parameter::negative) state.mark = State::overrun;
    return stored.advance(state, count.bits);
  }

  // Overwrites one of the values of a generator that had not, as a faulty parameter would.
  HASHRAND_FN void spoil(u64 generator, u64 value) const {
    const u64 address = walk.out.data + walk.place<0>(generator * values_each + value).out;
    u64 bits = invalid<u64>();
    switch (walk.out.storage) {
      case Storage::boolean: bits = 1; break;
      case Storage::float16: bits = Format<Half>::nan; break;
      case Storage::bfloat16: bits = Format<BFloat16>::nan; break;
      case Storage::float32: bits = Format<float>::nan; break;
      case Storage::float64: bits = Format<double>::nan; break;
      default: break;
    }
    for (int byte = 0; byte < size_of(walk.out.storage); ++byte, bits >>= 8) {
      reinterpret_cast<u8*>(address)[byte] = u8(bits);
    }
  }
};

}  // namespace hashrand
