// Dirichlet rows of middling length, a tile at a time in shared memory, so that each value is
// stored once and beside its neighbours. Several threads share the variates of a row.
#pragma once

#include "squeezed_variates.cuh"
#include "survey_rows.cuh"

namespace hashrand {

template <class Engine, class T, int... Storages>
__global__ void __launch_bounds__(256, 4)
    fill_dirichlet_rows(const __grid_constant__ RowWalk rows) {
  if (rows.walk.gate.is_shut()) return;
  using S = Dirichlet<T>;
  using R = Real<T>;
  constexpr u32 threads = 256, longest_piece = 16;
  __shared__ T tile[threads * (longest_piece + 1)];
  __shared__ struct { i64 out; T total; bool is_faulty; } notes[threads];
  __shared__ u32 kinds[threads];
  __shared__ R tops[threads];
  static_assert(S::tiling.longest <= threads * longest_piece);

  // Neighbouring threads take a row's columns in turn, so that they read neighbouring alphas.
  const u32 t = threadIdx.x, length = u32(rows.length), pitch = length | 1;
  const u64 share = (rows.walk.count - 1) / gridDim.x + 1;  // a small draw spreads
  const u32 least_pieces = (length - 1) / longest_piece + 1;
  const u32 rows_per_tile = u32(lesser(share, u64(threads / least_pieces)));
  const u32 pieces = lesser(threads / rows_per_tile, length);
  const u32 own_row = t / pieces, part = t % pieces, leader = t - part;
  T* const own = tile + own_row * pitch;

  for (u64 first = u64(blockIdx.x) * rows_per_tile; first < rows.walk.count;
       first += u64(gridDim.x) * rows_per_tile) {
    const u32 row_count = u32(lesser(rows.walk.count - first, u64(rows_per_tile)));
    const bool has_row = own_row < row_count;
    TypedRow<Storages...> row(rows, has_row ? first + own_row : first);
    row.begin = part;
    Alphas<T> alphas;
    HASHRAND_NO_UNROLL
    for (u32 j = part; j < length && (alphas.all_small() || !rows.walk.is_checked); j += pieces) {
      alphas.add(read_at<F64, 0>(row, j));
    }
    kinds[t] = alphas.kinds;
    __syncthreads();
    for (u32 p = 0; has_row && p < pieces; ++p) alphas.kinds |= kinds[leader + p];

    const bool is_wanted = has_row && !alphas.is_faulty();
    const bool in_logs = is_wanted && alphas.all_small();
    if (has_row && part == 0) notes[own_row] = {row.place.out, 1, !is_wanted};
    const auto stream = stream_at<Engine>(rows.walk, row.place.position);
    if (is_wanted) squeezed_variates<T>(row, stream, in_logs, own, pieces);
    if (in_logs) tops[t] = S::largest(row, own, pieces);
    if (__syncthreads_or(in_logs)) {
      if (in_logs) {
        R top = tops[t];
        for (u32 p = 0; p < pieces; ++p) top = greater(top, tops[leader + p]);
        S::leave_logs(row, top, own, pieces);
      }
      __syncthreads();
    }
    if (t < row_count && !notes[t].is_faulty) {
      notes[t].total = S::total(length, tile + t * pitch).raw;
    }
    __syncthreads();

    for (u32 r = t / 32; r < row_count; r += threads / 32) {
      const RowOutput<T> out = {rows.walk.out.data + notes[r].out, rows.out_step};
      for (u32 j = t % 32; j < length; j += 32) {
        out[j] =
            notes[r].is_faulty ? invalid<T>() : (Real<T>(tile[r * pitch + j]) / notes[r].total).raw;
      }
    }
    __syncthreads();
  }
}

}  // namespace hashrand
