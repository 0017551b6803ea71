// Fills any layout from any sampler.
#pragma once

#include "arguments.h"
#include "block_values.cuh"
#include "layout.cuh"
#include "squeeze.cuh"

namespace hashrand {

// Where an element's sampler comes from: the host, or the element's own parameters.
template <class S> struct OneSampler {
  static constexpr int count = 0;
  const S& prepared;

  __device__ __forceinline__ bool is_faulty(const Parameter*) const { return false; }
  __device__ __forceinline__ const S& of(const Parameter*) const { return prepared; }
};

template <class S> struct OwnSamplers {
  static constexpr int count = parameter_count<S>;
  bool is_checked;

  __device__ __forceinline__ bool is_faulty(const Parameter* own) const {
    return !is_checked && fault_of<S>(own);
  }
  __device__ __forceinline__ S of(const Parameter* own) const { return build<S>(own); }
};

template <class Engine, class S, class Out, class L, class Samplers> struct WalkFill {
  using Value = typename S::Value;
  const Walk& walk;
  Samplers samplers;

  __device__ __forceinline__ void run() const {
    if constexpr (is_per_attempt<S>) {
      by_attempts();
    } else if constexpr (is_per_block<S> && L::is_one_run && !OriginOf<Engine>::is_keyed) {
      by_blocks();
    } else {
      for_each_index(walk.count, [&](u64 index) { fill_one(index); });
    }
  }

  __device__ __forceinline__ auto element(u64 index) const {
    return L::template element<Samplers::count>(walk, index);
  }

  __device__ __forceinline__ void store(const Place& place, Value value) const {
    *reinterpret_cast<Out*>(walk.out.data + place.out) = narrow<Out>(value);
  }

  __device__ __forceinline__ void fill_one(u64 index) const {
    auto [place, own] = element(index);
    const auto stream = stream_at<Engine>(walk, place.position);
    store(place, samplers.is_faulty(own) ? invalid<Value>()
                                         : value_at(samplers.of(own), stream, place.position));
  }

  // A retry sets its sampler up again, which costs nothing while other lanes set up theirs.
  __device__ __forceinline__ void by_attempts() const {
    WarpShare share(walk.count, (walk.count - 1) / (u64(gridDim.x) * blockDim.x) + 1);
    const auto words_at = [&](u64 position) {
      const auto stream = stream_at<Engine>(walk, position);
      return private_words(stream, position);
    };
    const auto source = words_at(0);
    const auto fetch = [&](u32 item) { return element(share.start + item); };
    const auto start = [&](const auto& own) { return words_at(own.place.position); };
    const auto attempt = [&](const auto& own, auto& words) {
      Value value = invalid<Value>();
      const bool accepted =
          samplers.is_faulty(own.parameters) || samplers.of(own.parameters).attempt(words, value);
      if (accepted) store(own.place, value);
      return accepted;
    };
    if constexpr (has_squeeze<S>()) {
      squeeze_first(share, source, fetch, start, attempt);
    } else {
      share.attempt_all(source, [&](u32 item) { return start(fetch(item)); },
                        [&](u32 item, auto& words) { return attempt(fetch(item), words); });
    }
  }

  // A warp hashes 32 blocks and deals their words out through shared memory, so that neighbouring
  // lanes still have neighbouring elements. Rare inputs, faults and the ends go one by one.
  __device__ __forceinline__ void by_blocks() const {
    using Input = typename S::Input;
    constexpr u32 rounds = values_per_block<S>, each = S::values_per_input;
    const StreamView<Engine> stream = {&walk.address.key};
    __shared__ struct alignas(16) { Block block; } hashed[256];
    const u32 lane = threadIdx.x % 32, skip = walk.address.position % rounds;
    const Input* inputs = reinterpret_cast<const Input*>(hashed + (threadIdx.x - lane));
    const auto lookup = SharedLookup<typename S::Table>::load();
    const u64 warps = (skip + walk.count - 1) / (32 * rounds) + 1;

    for_each_index(32 * warps, [&](u64 block) {
      const u64 start = (block - lane) * rounds - skip, first = start + lane;
      u32 left = (1u << rounds) - 1;
      if (start < walk.count && walk.count - start >= 32 * rounds) {
        Element<Samplers::count> elements[rounds];
        HASHRAND_UNROLL
        for (u32 r = 0; r < rounds; ++r) elements[r] = element(first + 32 * r);
        hashed[threadIdx.x].block = stream.block(walk.address.position / rounds + block, S::domain);
        __syncwarp();
        if (!any_faulty(elements)) {
          left = 0;
          HASHRAND_UNROLL
          for (u32 r = 0; r < rounds; ++r) {
            const Input input = inputs[(lane + 32 * r) / each];
            if (!store_common(elements[r], input, lane % each, lookup)) left |= 1u << r;
          }
        }
        __syncwarp();
      }
      for (; left; left &= left - 1) {
        const u64 index = first + 32 * (__ffs(left) - 1);
        if (index < walk.count) fill_one(index);
      }
    });
  }

  template <class Elements> __device__ __forceinline__ bool any_faulty(const Elements& all) const {
    bool found = false;
    HASHRAND_UNROLL
    for (const auto& element : all) found |= samplers.is_faulty(element.parameters);
    return found;
  }

  template <class Input, class AnyLookup>
  __device__ __forceinline__ bool store_common(const Element<Samplers::count>& element, Input input,
                                               int which, const AnyLookup& lookup) const {
    const S& sampler = samplers.of(element.parameters);
    if (sampler.is_rare(input)) return false;
    const auto result = sampler.common(input, lookup);
    store(element.place, sampler.finish(member(result, which)));
    return true;
  }
};

template <class Engine, class S, class Out, int... Known>
__global__ void __launch_bounds__(256) fill_walk(const __grid_constant__ PreparedWalk<S> fill) {
  if (fill.walk.gate.is_shut()) return;
  WalkFill<Engine, S, Out, Layout<Known...>, OneSampler<S>>{fill.walk, {fill.sampler}}
      .run();
}

template <class Engine, class S, class Out, int... Known>
__global__ void __launch_bounds__(256) fill_broadcast(const __grid_constant__ Walk walk) {
  if (walk.gate.is_shut()) return;
  using L = Layout<Known...>;
  WalkFill<Engine, S, Out, L, OwnSamplers<S>>{walk, {L::is_checked || walk.is_checked}}.run();
}

}  // namespace hashrand
