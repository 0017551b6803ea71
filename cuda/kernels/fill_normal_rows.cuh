// Long multivariate normal rows as a tiled matrix product. Each sum runs in the order of
// MultivariateNormal::fill, so the bits are the same.
#pragma once

#include "../hashrand/samplers/multivariate_normal.h"
#include "typed_row.cuh"

namespace hashrand {

template <class Engine, class T, int... Storages>
__global__ void __launch_bounds__(256, 4) fill_normal_rows(const __grid_constant__ RowWalk rows) {
  using S = MultivariateNormal<T>;
  using R = Real<T>;
  // A tile is 64 rows by 64 columns, and a thread sums 4 by 4 of them.
  constexpr u32 side = 64, depth = 32, each = 4, helpers = 4;
  struct alignas(16) Four { T item[each]; };
  __shared__ union {
    struct { Four normals[depth][side / each], factor[depth][side / each]; } inputs;
    T sums[side][side + 1];
  } shared;
  __shared__ i64 out_offsets[side], mean_offsets[side];
  struct alignas(4) Faults { bool of_part[helpers]; };
  __shared__ Faults faults[side];

  const u32 t = threadIdx.x, length = u32(rows.length), width = u32(factor_width(length));
  const u32 column_tiles = (length + side - 1) / side;
  const u64 first_row = u64(blockIdx.x / column_tiles) * side;
  const u32 first_column = blockIdx.x % column_tiles * side;
  const u32 row_count = u32(lesser(rows.walk.count - first_row, u64(side)));

  // Four threads share the normals and the checks of a row.
  const u32 own_row = t % side, part = t / side;
  TypedRow<Storages...> row(rows, first_row + lesser(own_row, row_count - 1));
  faults[own_row].of_part[part] = is_faulty<S>(row, part, helpers);
  if (part == 0) {
    out_offsets[own_row] = row.place.out;
    mean_offsets[own_row] = row.place.parameters[0];
  }

  const auto stream = stream_at<Engine>(rows.walk, row.place.position);
  const u32 across = t % (side / each), down = t / (side / each);
  R sums[each][each] = {};
  for (u32 first = 0; first < length; first += depth) {
    const u32 count = lesser(length - first, depth), begin = part * (depth / helpers);
    const u32 own_count = begin < count ? lesser(count - begin, depth / helpers) : 0;
    for_each_result(StandardNormal<R>(), stream, row.place.position + first + begin, own_count,
                    [&](u64 p, R z) {
                      shared.inputs.normals[begin + p][own_row / each].item[own_row % each] = z.raw;
                    });
    for (u32 p = down; p < count; p += side / each) {
      const u32 column = first_column + across * each;
      const T* const source = S::factor(row) + u64(first + p) * width + column;
      shared.inputs.factor[p][across] =
          column < width ? *reinterpret_cast<const Four*>(source) : Four{};
    }
    __syncthreads();
#pragma unroll 4
    for (u32 p = 0; p < count; ++p) {
      const Four z = shared.inputs.normals[p][down], f = shared.inputs.factor[p][across];
      HASHRAND_UNROLL
      for (u32 i = 0; i < each; ++i) {
        HASHRAND_UNROLL
        for (u32 j = 0; j < each; ++j) sums[i][j] = fma(R(z.item[i]), f.item[j], sums[i][j]);
      }
    }
    __syncthreads();
  }

  HASHRAND_UNROLL
  for (u32 i = 0; i < each; ++i) {
    HASHRAND_UNROLL
    for (u32 j = 0; j < each; ++j) shared.sums[down * each + i][across * each + j] = sums[i][j].raw;
  }
  __syncthreads();
  const u32 column = first_column + t % side;
  if (column >= length) return;
  i64& mean_offset = row.place.parameters[0];
  R mean = 0;
#pragma unroll 1
  for (u32 r = part; r < row_count; r += helpers) {
    if (r == part || mean_offsets[r] != mean_offset) {  // the rows usually share one mean
      mean_offset = mean_offsets[r];
      mean = to<R>(read_at<F64, 0>(row, column));
    }
    const RowOutput<T> out = {rows.walk.out.data + out_offsets[r], rows.out_step};
    out[column] = bit_cast<u32>(faults[r]) ? invalid<T>() : (shared.sums[r][t % side] + mean).raw;
  }
}

}  // namespace hashrand
