// How a kernel turns a block into the values of a per-block sampler.
#pragma once

#include "../hashrand/sampler.h"
#include "../hashrand/walk.h"
#include "grid.cuh"
#include "shared_lookup.cuh"

namespace hashrand {

template <class T, int Size> struct alignas(sizeof(T) * Size) Vector { T item[Size]; };

template <class T>
using BitsOf =
    Choose<sizeof(T) == 1, u8, Choose<sizeof(T) == 2, u16, Choose<sizeof(T) == 4, u32, u64>>>;

// A group is the positions that one vector holds: a block's values, or half of them where they
// would pass 16 bytes.
template <class S, class Out> struct GroupsOf {
  static constexpr int size = sizeof(Out) == 8 ? 2 : values_per_block<S>;
  static constexpr int per_block = values_per_block<S> / size, inputs = size / S::values_per_input;
};

// A sampler for which is_standard holds.
template <class S> struct Standard : S {
  template <class R> __device__ __forceinline__ auto finish(R result) const {
    return Format<typename S::Value>::round(result);
  }
};

template <class T> __device__ __forceinline__ T* shared_at(u32 address) {
  return static_cast<T*>(__cvta_shared_to_generic(address));
}

// One instruction, which the compiler cannot split to share code with a narrower store.
template <class V> __device__ __forceinline__ void store_global(u64 address, V vector) {
  if constexpr (sizeof(V) == sizeof(uint4)) {
    const uint4 words = bit_cast<uint4>(vector);
    asm volatile("st.global.v4.u32 [%0], {%1, %2, %3, %4};"
                 :
                 : "l"(address), "r"(words.x), "r"(words.y), "r"(words.z), "r"(words.w));
  } else if constexpr (sizeof(V) == sizeof(u64)) {
    asm volatile("st.global.u64 [%0], %1;" : : "l"(address), "l"(bit_cast<u64>(vector)));
  } else {
    asm volatile("st.global.u%2 [%0], %1;"
                 :
                 : "l"(address), "r"(u32(bit_cast<BitsOf<V>>(vector))), "n"(8 * sizeof(V)));
  }
}

// The common values of a block's inputs from `first` on. Returns whether any input was rare.
template <class S, class AnyLookup, class Out, int Size>
__device__ __forceinline__ bool common_values(const S& sampler, const Block& block, u32 first,
                                              const AnyLookup& lookup, Out (&values)[Size]) {
  bool any_rare = false;
  F32 results[Size];
  HASHRAND_UNROLL
  for (int i = 0; i < Size / S::values_per_input; ++i) {
    const auto input = input_of<typename S::Input>(block, first + i);
    const auto result = sampler.common(input, lookup);
    if constexpr (has_cubics<typename S::Table>) {
      results[i] = result;
    } else {
      any_rare |= sampler.is_rare(input);
    }
    HASHRAND_UNROLL
    for (int v = 0; v < S::values_per_input; ++v) {
      values[i * S::values_per_input + v] = narrow<Out>(sampler.finish(member(result, v)));
    }
  }
  if constexpr (has_cubics<typename S::Table>) return any_nan(results);
  return any_rare;
}

// A lane's next aligned vector, where the position and the pointer disagree modulo the group size:
// it starts with the last `Carry` values of the lane before. Lane 0's were `carried` from the
// round before.
template <int Carry, class Out, int Size>
__device__ __forceinline__ Vector<Out, Size> shifted(const Vector<Out, Size>& own,
                                                     Vector<Out, Size>& carried) {
  const u32 lane = threadIdx.x % 32;
  Vector<Out, Size> vector;
  HASHRAND_UNROLL
  for (int v = 0; v < Size; ++v) {
    vector.item[v] = own.item[(v + Size - Carry) % Size];
    if (v >= Carry) continue;
    const Out passed = from_lane(vector.item[v], lane + 31);
    vector.item[v] = choose(lane == 0, carried.item[v], passed);
    carried.item[v] = passed;
  }
  return vector;
}

// Visits the true values of positions [group * Size, (group + 1) * Size), which share a block.
template <int Size, class S, class AnyStream, class Visit>
__device__ __forceinline__ void for_each_value(const S& sampler, AnyStream stream, u64 group,
                                               Visit visit) {
  constexpr int groups = values_per_block<S> / Size, inputs = Size / S::values_per_input;
  const Block block = stream.block(group / groups, S::domain);
#pragma unroll 1
  for (int i = 0; i < inputs; ++i) {
    Words<AnyStream> more(stream, group * inputs + i, S::rare_domain);
    const auto input = input_of<typename S::Input>(block, group % groups * inputs + i);
    const auto result = transform(sampler, input, more);
    HASHRAND_UNROLL
    for (int v = 0; v < S::values_per_input; ++v) {
      visit(i * S::values_per_input + v, sampler.finish(member(result, v)));
    }
  }
}

}  // namespace hashrand
