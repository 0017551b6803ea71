// Fills contiguous memory from a per-position sampler.
#pragma once

#include "../hashrand/sampler.h"
#include "arguments.h"
#include "squeeze.cuh"

namespace hashrand {

template <class Engine, class S, class Out>
__global__ void __launch_bounds__(256)
    fill_positions(const __grid_constant__ Fill<S, Out> fill) {
  static_assert(is_per_position<S>, "fill_walk serves the samplers that have `at`");
  const StreamView<Engine> stream = {&fill.address.key};
  WarpShare share(fill.count, fill.rounds);
  const u64 position = fill.address.position + share.start;
  Out* const out = fill.out + share.start;

  const auto start = [&](u32 item) { return private_words(stream, position + item); };
  const auto attempt = [&](u32 item, auto& words) {
    typename S::Value value = {};
    bool accepted = true;
    if constexpr (is_per_attempt<S>) {
      accepted = fill.sampler.attempt(words, value);
    } else {
      value = fill.sampler(words);
    }
    if (accepted) out[item] = narrow<Out>(value);
    return accepted;
  };
  if constexpr (has_squeeze<S>()) {
    squeeze_first(share, start(0), [](u32 item) { return item; }, start, attempt);
  } else {
    share.attempt_all(start(0), start, attempt);
  }
}

}  // namespace hashrand
