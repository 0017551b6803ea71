// How a kernel turns a block into the values of a per-block sampler.
#pragma once

#include "../hashrand/sampler.h"
#include "../hashrand/walk.h"

namespace hashrand {

template <class T, int Size> struct alignas(sizeof(T) * Size) Vector { T item[Size]; };

// A group is the positions that one vector holds: a block's values, or half of them where they
// would pass 16 bytes.
template <class S, class Out> struct GroupsOf {
  static constexpr int size = sizeof(Out) == 8 ? 2 : values_per_block<S>;
  static constexpr int per_block = values_per_block<S> / size, inputs = size / S::values_per_input;
};

// One instruction, which the compiler cannot split to share code with a scalar store.
template <class V> __device__ __forceinline__ void store_global(u64 address, const V& vector) {
  if constexpr (sizeof(V) == sizeof(uint4)) {
    const uint4 words = bit_cast<uint4>(vector);
    asm volatile("st.global.v4.u32 [%0], {%1, %2, %3, %4};"
                 :
                 : "l"(address), "r"(words.x), "r"(words.y), "r"(words.z), "r"(words.w));
  } else {
    *reinterpret_cast<V*>(address) = vector;
  }
}

// A table in shared memory. The eight lanes that load together read different copies, which lie
// in different banks.
template <class Table> struct SharedLookup {
  using Row = typename Table::Row;
  static constexpr int row_shift = 7;
  static constexpr int copies = (1 << row_shift) / sizeof(Row);
  const char* rows;
  u32 lane_offset;

  static __device__ __forceinline__ SharedLookup load() {
    if constexpr (Table::size == 0) {
      return {};
    } else {
      __shared__ Row shared[Table::size][copies];
      for (u32 i = threadIdx.x; i < Table::size; i += blockDim.x) {
        const Row row = Table::rows()[i];
        HASHRAND_UNROLL
        for (u32 copy = 0; copy < copies; ++copy) shared[i][(i + copy) % copies] = row;
      }
      __syncthreads();
      return {reinterpret_cast<const char*>(shared), threadIdx.x % copies * u32(sizeof(Row))};
    }
  }

  template <int Shift> __device__ __forceinline__ Row row(u32 word) const {
    u32 offset = (word >> (Shift - row_shift) & (Table::size - 1) << row_shift) | lane_offset;
    return *reinterpret_cast<const Row*>(rows + offset);
  }
};

// The common values of a block's inputs from `first` on. Returns whether any input was rare.
template <class S, class AnyLookup, class Out, int Size>
__device__ __forceinline__ bool common_values(const S& sampler, const Block& block, u32 first,
                                              const AnyLookup& lookup, Out (&values)[Size]) {
  bool any_rare = false;
  HASHRAND_UNROLL
  for (int i = 0; i < Size / S::values_per_input; ++i) {
    const auto input = input_of<typename S::Input>(block, first + i);
    any_rare |= sampler.is_rare(input);
    const auto result = sampler.common(input, lookup);
    HASHRAND_UNROLL
    for (int v = 0; v < S::values_per_input; ++v) {
      values[i * S::values_per_input + v] = narrow<Out>(sampler.finish(member(result, v)));
    }
  }
  return any_rare;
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
