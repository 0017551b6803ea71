// The draws of hashrand/draws/maps.h.
#pragma once

#include "block_values.cuh"
#include "draw_arguments.h"
#include "grid.cuh"

namespace hashrand {

template <class Op, class AnyStream>
__device__ __forceinline__ auto map_one(const Map& map, const AnyStream& stream, u64 position,
                                        typename Op::In x) {
  return Op::apply(map, x, u32(value_at(Op::noise(map), stream, position)));
}

template <class Engine, class Op>
__global__ void __launch_bounds__(256) map_walk(const __grid_constant__ Map map) {
  const Walk& walk = map.walk;
  for_each_index(walk.count, [&](u64 index) {
    Place place = walk.place<1>(index);
    const auto stream = stream_at<Engine>(walk, place.position);
    const auto x =
        *reinterpret_cast<const typename Op::In*>(walk.parameters[0].data + place.parameters[0]);
    *reinterpret_cast<typename Op::Out*>(walk.out.data + place.out) =
        map_one<Op>(map, stream, place.position, x);
  });
}

// Two 16-bit results in one word. A GPU rounds a pair faster than it does one.
template <class T> __device__ __forceinline__ u32 round_pair(F32 low, F32 high) {
#if __CUDA_ARCH__ >= 800
  u32 pair;
  if constexpr (is_same<T, Half>) {
    asm("cvt.rn.f16x2.f32 %0, %1, %2;" : "=r"(pair) : "f"(high.raw), "f"(low.raw));
  } else {
    asm("cvt.rn.bf16x2.f32 %0, %1, %2;" : "=r"(pair) : "f"(high.raw), "f"(low.raw));
  }
  return pair;
#else
  return round_any<T>(low).bits | u32(round_any<T>(high).bits) << 16;
#endif
}

template <class T, u32 Size>
struct alignas(sizeof(T) * Size < 16 ? sizeof(T) * Size : 16) MapGroup {
  T item[Size];
};

// As words: the compiler would split 16-bit items apart, and so wait, as soon as it loads them.
template <class In> using GivenGroup = MapGroup<u32, sizeof(In) * map_group(sizeof(In)) / 4>;

// A warp's share of a row: whole vectors, from `position` on.
template <class Op, class AnyStream> struct WarpMap {
  using In = typename Op::In;
  using Out = typename Op::Out;
  static constexpr u32 size = map_group(sizeof(In)), blocks = size / 4;
  template <class T> using Group = MapGroup<T, size>;

  const Map& map;
  AnyStream stream;
  u64 position;
  const In* x;
  Out* out;

  __device__ __forceinline__ void map_carefully(i64 first, u32 count) const {
    HASHRAND_NO_UNROLL
    for (i64 i = first; i < first + count; ++i) {
      out[i] = map_one<Op>(map, stream, position + i, x[i]);
    }
  }

  __device__ __forceinline__ Group<Out> map_common(GivenGroup<In> given, const u32* words) const {
    const auto noise = [&](u32 i) { return Op::noise(map).common(words[i], Lookup<NoTable>{}); };
    if constexpr (sizeof(In) == 2) {
      MapGroup<u32, size / 2> pairs;
      HASHRAND_UNROLL
      for (u32 i = 0; i < size / 2; ++i) {
        const In low = {u16(given.item[i])}, high = {u16(given.item[i] >> 16)};
        pairs.item[i] = round_pair<Out>(Op::unrounded(map, low, noise(2 * i)),
                                        Op::unrounded(map, high, noise(2 * i + 1)));
      }
      return bit_cast<Group<Out>>(pairs);
    } else {
      const auto items = bit_cast<Group<In>>(given);
      Group<Out> mapped;
      HASHRAND_UNROLL
      for (u32 i = 0; i < size; ++i) mapped.item[i] = Op::apply(map, items.item[i], noise(i));
      return mapped;
    }
  }

  // If the position is within a block, a lane's first words come from the lane before. Returns a
  // bit for each round that this lane has left undone for a rare word.
  template <bool IsShifted>
  __device__ __forceinline__ u32 map_vectors(u32 vectors, GivenGroup<In> next) const {
    const u32 lane = threadIdx.x % 32, late = -u32(position) % 4;
    const auto* const source = reinterpret_cast<const GivenGroup<In>*>(x);
    Block carried = IsShifted ? stream.block(position / 4, domains::word32) : Block{};
    u32 left = 0;
    HASHRAND_NO_UNROLL
    for (u32 v = lane, bit = 1; v - lane < vectors; v += 32, bit *= 2) {
      const auto given = next;
      if (v + 32 < vectors) next = source[v + 32];
      u32 words[4 + size];
      HASHRAND_UNROLL
      for (u32 b = 0; b < blocks; ++b) {
        const Block block =
            stream.block(position / 4 + IsShifted + v * blocks + b, domains::word32);
        HASHRAND_UNROLL
        for (u32 w = 0; w < 4; ++w) words[4 + 4 * b + w] = block.word[w];
      }
      if constexpr (IsShifted) {
        HASHRAND_UNROLL
        for (u32 w = 1; w < 4; ++w) {
          const u32 passed = from_lane(words[size + w], lane + 31);
          words[w] = choose(lane == 0, carried.word[w], passed);
          carried.word[w] = passed;
        }
        HASHRAND_UNROLL
        for (u32 i = 4 + size - 1; i >= 4; --i) {
          words[i] = choose(late == 1, words[i - 1], choose(late == 2, words[i - 2], words[i - 3]));
        }
      }
      bool is_rare = false;
      HASHRAND_UNROLL
      for (u32 i = 0; i < size; ++i) is_rare |= Op::noise(map).is_rare(words[4 + i]);
      const Group<Out> mapped = map_common(given, words + 4);
      if (v < vectors && !is_rare) reinterpret_cast<Group<Out>*>(out)[v] = mapped;
      if (v < vectors && is_rare) left |= bit;
    }
    return left;
  }
};

// `IsFlat` promises one row, which starts with a whole vector.
template <class Engine, class Op, bool IsFlat>
__global__ void __launch_bounds__(256) map_dense(const __grid_constant__ DenseMap job) {
  using In = typename Op::In;
  constexpr u32 size = map_group(sizeof(In));
  const Walk& walk = job.map.walk;
  // Through a shuffle, the compiler knows that the lanes agree, and they share the key's registers.
  const u64 warp = u64(blockIdx.x) * (blockDim.x / 32) + from_lane(threadIdx.x / 32, 0);
  u64 part = warp;
  Place place = {};
  place.position = OriginOf<Engine>::is_keyed ? 0 : walk.address.position;
  if (!IsFlat && job.rows > 1) {
    const u64 row = job.parts == 1 ? warp : job.by_parts.quotient(warp);
    if (row >= job.rows) return;
    part -= row * job.parts, place = walk.place<1>(row * job.row_length);
  }
  const auto* const x = reinterpret_cast<const In*>(walk.parameters[0].data + place.parameters[0]);
  auto* const out = reinterpret_cast<typename Op::Out*>(walk.out.data + place.out);
  const u32 lane = threadIdx.x % 32, share = DenseMap::share;
  const u32 head = IsFlat ? 0 : u32(lesser(-(u64(out) / sizeof *out) % size, job.row_length));
  const u64 vectors = (job.row_length - head) / size, start = head + part * share * size;
  if (part * share >= vectors) return;
  const u32 count = u32(lesser(vectors - part * share, u64(share)));
  // Before the state is read, so that the two waits overlap.
  const auto first = reinterpret_cast<const GivenGroup<In>*>(x + start)[lesser(lane, count - 1)];

  const auto stream = stream_at<Engine>(walk, place.position);
  const WarpMap<Op, decltype(stream)> own = {job.map, stream, place.position + start, x + start,
                                             out + start};
  u32 left = own.position % 4 ? own.template map_vectors<true>(count, first)
                              : own.template map_vectors<false>(count, first);
  // The first warp also has the values before and after the row's vectors.
  const u64 end = lane < head ? lane : vectors * size + lane;
  for (bool has_end = part == 0 && end < job.row_length; left || has_end; has_end = false) {
    const u32 round = __ffs(left) - 1;
    own.map_carefully(has_end ? i64(end - start) : (round * 32 + lane) * size, has_end ? 1 : size);
    if (!has_end) left &= left - 1;
  }
}

}  // namespace hashrand
