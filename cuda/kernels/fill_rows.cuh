// Fills and checks rows, a thread to a row.
#pragma once

#include "../hashrand/samplers/shares.h"
#include "find_fault.cuh"

namespace hashrand {

// Counts wait in shared memory, so that neighbouring lanes can store neighbouring ones.
template <class Engine, class Out>
__device__ __forceinline__ void fill_multinomial_rows(const RowWalk& rows) {
  using S = Multinomial;
  constexpr u32 width = 16;
  __shared__ Out drafts[256][width + 1];
  const u32 lane = threadIdx.x % 32;
  const u64 count = rows.walk.count, last = rows.length - 1;
  // 2^bits lanes store a row.
  const u32 bits = 32 - __clz(u32(lesser(last, u64(width - 1)))), column = lane % (1 << bits);
  for_each_index((count + 31) / 32 * 32, [&](u64 index) {
    Row row(rows, lesser(index, count - 1));
    const auto stream = stream_at<Engine>(rows.walk, row.place.position);
    const bool is_bad = is_faulty<S>(row);
    const u32 present = u32(lesser(count - (index - lane), u64(32)));
    S::Remainder rest = S::whole(row);
    u64 left = is_bad ? 0 : S::trials(row);
    for (u64 begin = 0; begin <= last; begin += width) {
      const Draft<Out> draft = {drafts[threadIdx.x], begin};
      left = S::share_out<Out>(row, stream, begin, lesser(begin + width, last), left, rest, draft);
      if (last < begin + width) draft[last] = Out(left);
      for (u32 j = 0; is_bad && j < width; ++j) draft.values[j] = invalid<Out>();
      __syncwarp();
#pragma unroll 2
      for (u32 owner = lane >> bits; owner < 32; owner += 32 >> bits) {
        const RowOutput<Out> out = {rows.walk.out.data + from_lane(row.place.out, owner),
                                    rows.out_step};
        if (owner >= present || begin + column > last) continue;
        out[begin + column] = drafts[threadIdx.x - lane + owner][column];
      }
      __syncwarp();
    }
  });
}

// A row must be one piece.
template <class Engine, class S, class Out>
__global__ void __launch_bounds__(256, 3) fill_rows(const __grid_constant__ RowWalk rows) {
  if (rows.walk.gate.is_shut()) return;
  if constexpr (is_same<S, Multinomial>) {
    fill_multinomial_rows<Engine, Out>(rows);
  } else {
    for_each_index(rows.walk.count, [&](u64 index) {
      Row row(rows, index);
      const auto stream = stream_at<Engine>(rows.walk, row.place.position);
      fill_row<S, Out>(row, 0, stream);
    });
  }
}

template <class S>
__global__ void __launch_bounds__(256)
    find_row_fault(const __grid_constant__ Checked<RowWalk> check) {
  u64 first = Verdict::none;
  for_each_index(check.walk.walk.count, [&](u64 index) {
    if (first == Verdict::none && S::fault(Row(check.walk, index))) first = index;
  });
  report(check.verdict, first);
}

}  // namespace hashrand
