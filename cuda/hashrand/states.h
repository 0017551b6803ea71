// The states of an array of generators, in the device's memory. docs/generator-arrays.md defines
// their format.
#pragma once

#include "math/divisor.h"
#include "sampler.h"

namespace hashrand {

struct State {
  static constexpr int words = 6;
  enum Mark : u32 { sound, spent, overrun };  // a spent one is at 2^64 exactly

  u64 key, position;
  u32 sequence, mark;

  HASHRAND_FN bool can_take(u64 count) const { return !count || (!mark && count - 1 <= ~position); }
};

// One state where it lies. Its words are aligned only to their own size.
struct StoredState {
  u64 address;
  i64 step;

  HASHRAND_FN u32& word(int i) const { return *reinterpret_cast<u32*>(address + i * step); }
  HASHRAND_FN State load() const {
#if !defined(__CUDA_ARCH__)
    if (__builtin_constant_p(step) && step == sizeof(u32)) {
      const auto pair = [&](int i) HASHRAND_LAMBDA {
        return bit_cast<u64>(reinterpret_cast<u32(&)[2]>(word(i)));
      };
      return {pair(0), pair(2), word(4), word(5)};
    }
#endif
    return {join(word(0), word(1)), join(word(2), word(3)), word(4), word(5)};
  }

  HASHRAND_FN void store(const State& state) const {
    word(0) = u32(state.key), word(1) = u32(state.key >> 32);
    word(2) = u32(state.position), word(3) = u32(state.position >> 32);
    word(4) = state.sequence, word(5) = state.mark;
  }

  // Writes only the words that change. Returns whether it could take that many.
  HASHRAND_FN bool advance(const State& state, u64 count) const {
    if (!state.can_take(count)) return word(5) = State::overrun, false;
    const u64 next = state.position + count;
    word(2) = u32(next);
    if ((next ^ state.position) >> 32) word(3) = u32(next >> 32);
    if (next < count) word(5) = State::spent;
    return true;
  }
};

// A draw from them numbers its positions in one run, `each` for one generator after another.
struct States {
  static constexpr int max_axes = 4;

  u64 data;  // null in a draw from one generator, which leaves the rest unset
  i64 word_step;
  u64 count, axes, shape[max_axes];
  i64 strides[max_axes];
  u64 each;
  Divisor by_each;
  bool is_fixed;  // they are a key, which no draw moves

  HASHRAND_FN StoredState operator[](u64 generator) const {
    u64 address = data;
    HASHRAND_NO_UNROLL
    for (u64 axis = axes - 1; axis; generator /= shape[axis--]) {
      address += generator % shape[axis] * strides[axis];
    }
    return {address + generator * strides[0], word_step};
  }

  // visit(generator, its StoredState), with the strides known if they are the usual ones.
  template <class Visit> HASHRAND_FN void for_each(u64 begin, u64 end, Visit visit) const {
    constexpr i64 word = sizeof(u32), bytes = State::words * word;
    if (axes == 1 && strides[0] == bytes && word_step == word) {
      for (u64 g = begin, address = data + g * bytes; g < end; ++g, address += bytes) {
        visit(g, StoredState{address, word});
      }
    } else {
      for (u64 g = begin; g < end; ++g) visit(g, (*this)[g]);
    }
  }

  HASHRAND_FN u64 owner_of(u64 number) const {
    return each == 1 ? number : by_each.quotient(number);
  }

  // The state of the generator that has this position of the run, moved on to it.
  HASHRAND_FN State at(u64 number) const {
    const u64 generator = owner_of(number);
    State state = (*this)[generator].load();
    state.position += number - generator * each;
    return state;
  }
};

// In a kernel's name, the engine of a draw from States.
template <class Engine> struct Keyed;

// A stream whose key is in registers.
template <class Engine> struct OwnStream {
  u64 key;
  u32 sequence;

  HASHRAND_FN Block block(u64 n, u32 domain) const {
    if constexpr (is_same<Engine, Md5>) {
      return OutOfLineStream<Engine>::hash(key, n, sequence, domain);
    } else {
      return Engine::hash(Key(key, sequence), u32(n), u32(n >> 32), domain);
    }
  }
};

template <class Engine> struct OriginOf {
  static constexpr bool is_keyed = false;
  using Hash = Engine;

  static HASHRAND_FN auto stream(const Address& address, const States&, u64&) {
    return StreamView<Engine>{&address.key};
  }
};

template <class Engine> struct OriginOf<Keyed<Engine>> {
  static constexpr bool is_keyed = true;
  using Hash = Engine;

  static HASHRAND_FN auto stream(const Address&, const States& states, u64& position) {
    const State state = states.at(position);
    position = state.position;
    return OwnStream<Engine>{state.key, state.sequence};
  }
};

// The stream that has a position of some work, which it turns into a position of that stream.
template <class Engine, class Work> HASHRAND_FN auto stream_at(const Work& work, u64& position) {
  return OriginOf<Engine>::stream(work.address, work.states, position);
}

}  // namespace hashrand
