// What a sampler is, and how one yields the value at a position or the next value of a source.
//
// Every sampler has
//   Value                          its result type
//   a constructor                  from its parameters: F64, i64 or Integer
//   static fault(parameters...)    what is wrong with them, or nullptr
// and one of these shapes.
//
// Per block (derives from PerBlock): each input word gives a value at a fixed cost.
//   common(input, lookup)          the usual result; harmless for any input
//                                  With a table of cubics, a NaN from it marks a rare input
//   is_rare(input)                 whether the input needs more bits instead
//   rare(input, source)            the result then
//   finish(result)                 the Value; a Pair of results serves two positions, so only
//                                  `finish` may then depend on the parameters
// Per position (derives from PerPosition): it reads as many private words as it needs.
//   operator()(source)             the Value
// Per attempt (derives from PerAttempt): per position, by attempts that are independent and alike,
// so that a GPU lane can start on another position while its neighbours try again.
//   attempt(source, value)         whether it set the Value
//   has_squeeze                    whether a Hasty source makes most attempts much cheaper
// Any other type says itself where its bits are.
//   at(stream, position), operator()(source)
//
// A CPU runs the samplers that are per position on many positions at once: see math/pack.h.
#pragma once

#include "math/formats.h"
#include "math/table.h"
#include "parameter.h"
#include "stream.h"

#if defined(__CUDA_ARCH__)
#define HASHRAND_NO_UNROLL _Pragma("unroll 1")
#else
#define HASHRAND_NO_UNROLL
#endif

// A family's header lists its samplers with these, and the CPU backend defines them to build
// its catalogue. A plain sampler gives integers; the others are templates on the result type.
#ifndef HASHRAND_SAMPLER
#define HASHRAND_SAMPLER(Type)
#endif
#define HASHRAND_REAL_SAMPLER(Name) HASHRAND_SAMPLER(Name<float>) HASHRAND_SAMPLER(Name<double>)
#define HASHRAND_HALF_SAMPLER(Name) HASHRAND_SAMPLER(Name<Half>) HASHRAND_SAMPLER(Name<BFloat16>)

namespace hashrand {

template <class T> struct Pair { T first, second; };

struct PerPosition {};
struct PerAttempt : PerPosition {
  static constexpr bool has_squeeze = false;
};
struct PerBlockTag {};

template <class InputType> struct PerBlock : PerBlockTag {
  using Input = InputType;
  using Table = NoTable;
  static constexpr int values_per_input = 1;
  static constexpr bool is_light = false;  // the transform costs little beside the hash
  static constexpr u32 domain = is_same<Input, u32> ? domains::word32 : domains::word64;
  static constexpr u32 rare_domain = domains::first_private;

  HASHRAND_FN bool is_rare(Input) const { return false; }
};

template <class S> inline constexpr bool is_per_block = __is_base_of(PerBlockTag, S);
template <class S> inline constexpr bool is_per_position = __is_base_of(PerPosition, S);
template <class S> inline constexpr bool is_per_attempt = __is_base_of(PerAttempt, S);
template <class S> HASHRAND_FN constexpr bool has_squeeze() {
  if constexpr (is_per_attempt<S>) return S::has_squeeze;
  return false;
}
template <class S>
inline constexpr int values_per_block = inputs_per_block<typename S::Input> * S::values_per_input;

// Whether `finish` only rounds, with these parameters. A sampler may overload it.
template <class S> HASHRAND_FN bool is_standard(const S&) { return false; }

// With this source an attempt may give up where it would need a costly test.
template <class Source> struct Hasty : Source {};
template <class Source> inline constexpr bool is_hasty = false;
template <class Source> inline constexpr bool is_hasty<Hasty<Source>&> = true;

// Whether an attempt that has failed should return at once. A hasty one is quicker with no branch.
template <class Source> HASHRAND_FN bool ends_here(Mask accepted) {
  return !is_hasty<Source&> && !any(accepted);
}

template <class T> HASHRAND_FN T member(T result, int) { return result; }
template <class T> HASHRAND_FN T member(Pair<T> result, int which) {
  return which ? result.second : result.first;
}

// The result of a per-block sampler for one input, before `finish`.
template <class S, class Source>
HASHRAND_FN auto transform(const S& sampler, Pack<typename S::Input> input, Source& more) {
  const Mask is_rare = sampler.is_rare(input);
  if (all(is_rare)) return sampler.rare(input, more);
  const auto usual = sampler.common(input, Lookup<typename S::Table>{});
#if defined(HASHRAND_WIDE_PACKS)
  if (any(is_rare)) return choose(is_rare, sampler.rare(input, more), usual);
#endif
  return usual;
}

// A sampler may read private words in many places, and a copy of MD5 in each is slow to compile.
template <class Engine> struct OutOfLineStream {
  const Key* key;

  static HASHRAND_COLD Block hash(u64 key, u64 n, u32 sequence, u32 domain) {
    return Engine::block(key, n, sequence, domain);
  }
  HASHRAND_FN Block block(u64 n, u32 domain) const {
    return hash(key->value(), n, key->sequence, domain);
  }
};

struct Md5;

template <class Engine>
using CompactStream = Choose<is_same<Engine, Md5>, OutOfLineStream<Engine>, StreamView<Engine>>;

template <class AnyStream> HASHRAND_FN auto private_words(const AnyStream& stream, u64 position) {
  if constexpr (is_same<AnyStream, StreamView<Md5>>) {
    return Words<OutOfLineStream<Md5>>({stream.key}, position, domains::first_private);
  } else {
    return Words<AnyStream>(stream, position, domains::first_private);
  }
}

// Valid parameters fail this often with a chance below 2^-500. Invalid ones must not spin.
inline constexpr int max_attempts = 1024;

#if !defined(HASHRAND_WIDE_PACKS)
template <class Law, class Source, class Value>
HASHRAND_FN void attempt_until_accepted(const Law& law, Source& source, Value& value) {
  HASHRAND_NO_UNROLL
  for (int left = max_attempts; left && !law.attempt(source, value); --left) continue;
}

// The source for the lanes in a mask, which has some. The other lanes keep their words.
template <class Source> HASHRAND_FN Source& only(Source& source, bool) { return source; }

// Whether the mask has a lane that the source is for.
template <class Source> HASHRAND_FN bool any_in(const Source&, bool mask) { return mask; }
#endif

// The next value from a source: anything with next32, next64 and next128.
template <class S, class Source>
HASHRAND_FN Pack<typename S::Value> draw(const S& sampler, Source&& source) {
  if constexpr (is_per_block<S>) {
    auto input = next_input<typename S::Input>(source);
    return sampler.finish(member(transform(sampler, input, source), 0));
  } else if constexpr (is_per_attempt<S>) {
    Pack<typename S::Value> value = invalid<typename S::Value>();
    attempt_until_accepted(sampler, source, value);
    return value;
  } else {
    return sampler(source);
  }
}

// Of a sampler that is per block.
template <class S, class AnyStream> HASHRAND_FN auto input_at(const AnyStream& stream, u64 index) {
  using Input = typename S::Input;
  Block block = stream.block(index / inputs_per_block<Input>, S::domain);
  return input_of<Input>(block, index % inputs_per_block<Input>);
}

// The value that the array API puts at `position`.
template <class S, class AnyStream>
HASHRAND_FN typename S::Value value_at(const S& sampler, const AnyStream& stream, u64 position) {
  if constexpr (is_per_block<S>) {
    u64 index = position / S::values_per_input;
    Words<AnyStream> more(stream, index, S::rare_domain);
    auto result = transform(sampler, input_at<S>(stream, index), more);
    return sampler.finish(member(result, position % S::values_per_input));
  } else if constexpr (is_per_position<S>) {
    auto source = private_words(stream, position);
    return draw(sampler, source);
  } else {
    return sampler.at(stream, position);
  }
}

}  // namespace hashrand
