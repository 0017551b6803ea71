// Fills any layout from any sampler, an element at a time, and checks arrays of parameters.
#pragma once

#include "../hashrand/sampler.h"
#include "../hashrand/walk.h"

namespace hashrand {

template <class S> struct PreparedWalk {
  Walk walk;
  S sampler;
};

struct CheckedWalk {
  Walk walk;
  u64 verdict;
};

// Zeroed by the host. The first thread to find a fault writes its text.
struct Verdict {
  u32 found;
  char message[124];
};

template <class Visit> __device__ __forceinline__ void for_each_index(u64 count, Visit visit) {
  const u64 step = u64(gridDim.x) * blockDim.x;
  for (u64 index = u64(blockIdx.x) * blockDim.x + threadIdx.x; index < count; index += step) {
    visit(index);
  }
}

template <class S> struct LoadedParameters {
  static constexpr int count = parameter_count<S>;
  Place place;
  Parameter values[count + 1];

  __device__ __forceinline__ LoadedParameters(const Walk& walk, u64 index)
      : place(walk.place<count>(index)) {
    HASHRAND_UNROLL
    for (int p = 0; p < count; ++p) values[p] = walk.parameters[p].load(place.parameters[p]);
  }
};

template <class Engine, class S, class Out>
__global__ void __launch_bounds__(256) fill_walk(const __grid_constant__ PreparedWalk<S> fill) {
  const Walk& walk = fill.walk;
  const StreamView<Engine> stream = {&walk.address.key};
  for_each_index(walk.count, [&](u64 index) {
    Place place = walk.place<0>(index);
    *reinterpret_cast<Out*>(walk.out.data + place.out) =
        narrow<Out>(value_at(fill.sampler, stream, place.position));
  });
}

template <class Engine, class S, class Out>
__global__ void __launch_bounds__(256) fill_broadcast(const __grid_constant__ Walk walk) {
  const StreamView<Engine> stream = {&walk.address.key};
  for_each_index(walk.count, [&](u64 index) {
    LoadedParameters<S> loaded(walk, index);
    auto value = fault_of<S>(loaded.values)
                     ? invalid<typename S::Value>()
                     : value_at(build<S>(loaded.values), stream, loaded.place.position);
    *reinterpret_cast<Out*>(walk.out.data + loaded.place.out) = narrow<Out>(value);
  });
}

template <class S>
__global__ void __launch_bounds__(256) find_fault(const __grid_constant__ CheckedWalk check) {
  const char* fault = nullptr;
  for_each_index(check.walk.count, [&](u64 index) {
    if (!fault) fault = fault_of<S>(LoadedParameters<S>(check.walk, index).values);
  });
  Verdict* verdict = reinterpret_cast<Verdict*>(check.verdict);
  if (fault && atomicExch(&verdict->found, 1u) == 0) {
    for (u32 i = 0; fault[i] && i + 1 < sizeof verdict->message; ++i)
      verdict->message[i] = fault[i];
  }
}

}  // namespace hashrand
