// Factors a covariance matrix. A small one takes one kernel, and a larger one four:
//   start_factor
//   find_loadings     finds a panel's pivots, bringing only their rows up to date
//   reduce_residual   takes that panel out of the residual; then the next panel
//   judge_factor
// Each entry meets the operations of factor_covariance in their order, so the bits are the same.
#pragma once

#include "../hashrand/math/cholesky.h"
#include "grid.cuh"

namespace hashrand {

// One thread block, with a warp to a row.
struct MatrixTeam {
  u32 number = threadIdx.x, count = blockDim.x;
  u32 row = number / 32, rows = count / 32, column = number % 32, columns = 32;

  __device__ __forceinline__ bool any(bool flag) const { return __syncthreads_or(flag); }
};

template <class T>
__global__ void __launch_bounds__(1024) factor_matrix(const __grid_constant__ Factoring job) {
  factor_covariance<T>(job, MatrixTeam());
}

// A block has Panel::depth rows of the matrix, and a column for each thread.
struct MatrixTile {
  u32 first_row, rows, column;

  __device__ __forceinline__ explicit MatrixTile(u32 size) {
    const u32 across = (size + blockDim.x - 1) / blockDim.x;
    first_row = blockIdx.x / across * Panel::depth;
    rows = lesser(size - first_row, +Panel::depth);
    column = blockIdx.x % across * blockDim.x + threadIdx.x;
  }
};

// `spare` keeps the residual's diagonal, up to date at every step.
template <class T>
__global__ void __launch_bounds__(256) start_factor(const __grid_constant__ Panel panel) {
  const Cholesky<T> matrix = {panel.job};
  const MatrixTile tile(matrix.size);
  const u32 k = tile.column;
#pragma unroll 1
  for (u32 i = tile.first_row; i < tile.first_row + tile.rows; ++i) {
    if (k < matrix.width) matrix.factor[i * matrix.width + k] = 0;
    if (k < matrix.size && matrix.start_entry(i, k)) panel.progress->fault = out_of_range;
    if (k != i) continue;
    matrix.start_variable(i);
    matrix.spare[i] = matrix.residual[i * matrix.size + i];
  }
}

// Every lane gets it. The leading words of the shares mostly settle it, and a negative share ends
// the factoring whoever has it.
__device__ __forceinline__ Pivot best_in_warp(Pivot own) {
  const i32 lead = i32(own.share.bits() >> 32);
  i32 most = lead;
  HASHRAND_UNROLL
  for (u32 bit = 16; bit; bit /= 2) most = greater(most, __shfl_xor_sync(~0u, most, bit));
  const u32 rivals = __ballot_sync(~0u, lead == most);
  if (most < 0 || __popc(rivals) == 1) return from_lane(own, __ffs(rivals) - 1);
#pragma unroll 1
  for (u32 bit = 16; bit; bit /= 2) {
    if (const Pivot other = from_lane(own, threadIdx.x ^ bit); other.outranks(own)) own = other;
  }
  return own;
}

// Waits for all the blocks of a cooperative launch. `arrivals` counts on from launch to launch.
__device__ __forceinline__ void meet(u32* arrivals, u32 meetings) {
  __syncthreads();
  if (gridDim.x == 1) return;
  if (threadIdx.x == 0) {
    asm volatile("red.release.gpu.add.u32 [%0], 1;" : : "l"(arrivals) : "memory");
    for (u32 arrived = 0; arrived < meetings * gridDim.x;) {
      asm volatile("ld.acquire.gpu.u32 %0, [%1];" : "=r"(arrived) : "l"(arrivals) : "memory");
    }
  }
  __syncthreads();
}

// A panel's steps, with a thread for each variable. Each step starts from every warp's candidate.
template <class T>
__global__ void __launch_bounds__(Panel::finders, 4)
    find_loadings(const __grid_constant__ Panel panel) {
  constexpr Pivot nobody = {-2, 0, 0};
  // In registers: a small GPU has too little shared memory for all the blocks at once.
  F64 own_loadings[Panel::depth] = {};
  const Cholesky<T> matrix = {panel.job};
  const u32 size = matrix.size, end = lesser(panel.first_step + Panel::depth, size);
  const u32 thread = blockIdx.x * blockDim.x + threadIdx.x, lane = thread % 32;
  const u32 i = lesser(thread, size - 1), warps = gridDim.x * blockDim.x / 32;
  const auto fresh = [](const F64& number) { return F64(__ldcg(&number.raw)); };  // another block's
  Definiteness fault = panel.progress->fault;
  u32 step = panel.progress->steps;
  Pivot own = thread < size ? matrix.as_pivot(i) : nobody;
  F64 variance = matrix.spare[i];

  for (; !fault && step >= panel.first_step && step < end; ++step) {
    Pivot* const candidates = panel.candidates + step % 2 * warps;
    const Pivot of_warp = best_in_warp(panel.job.pivots || i == step ? own : nobody);
    if (lane == 0) candidates[thread / 32] = of_warp;
    meet(&panel.progress->arrivals, step + 1);
    Pivot best = nobody;
#pragma unroll 4
    for (u32 w = lane; w < warps; w += 32) {
      const Pivot other = {fresh(candidates[w].share), fresh(candidates[w].deviation),
                           __ldcg(&candidates[w].variable)};
      if (other.outranks(best)) best = other;
    }
    best = best_in_warp(best);
    if (matrix.is_rounding_error(best.share)) {
      if (!panel.job.pivots) fault = singular;
      break;
    }
    const u32 pivot = best.variable, done = step - panel.first_step;
    const F64 of_pivot = lane < done ? fresh(panel.loadings[lane * size + pivot]) : 0;
    F64 covariance = matrix.residual[pivot * size + i], loading = 0;
    const F64 root = sqrt(fresh(matrix.spare[pivot]));
    HASHRAND_UNROLL
    for (u32 s = 0; s < Panel::depth; ++s) {
      if (s % 4 == 0 && s >= done) break;  // a zero in between changes nothing
      covariance = matrix.reduced(covariance, from_lane(of_pivot, s), own_loadings[s]);
    }
    if (own.share >= 0) {
      loading = matrix.loading(covariance, root, variance);
      variance = matrix.reduced(variance, loading, loading);
      if (i != pivot) matrix.spare[i] = variance;
      matrix.share[i] = own.share = i == pivot ? -1 : matrix.share_left(variance, own.deviation);
      matrix.factor[pivot * matrix.width + i] = to<Real<T>>(loading).raw;
    }
    if (thread < size) panel.loadings[done * size + i] = loading;
    HASHRAND_UNROLL
    for (u32 s = 0; s < Panel::depth; ++s) {
      own_loadings[s] = choose(s == done, loading, own_loadings[s]);
    }
  }
  // If it changes the progress, every block has read that before some meeting.
  if (thread == 0) {
    panel.progress->fault = fault, panel.progress->steps = step;
    matrix.conclude(fault);
  }
}

template <class T>
__global__ void __launch_bounds__(256) reduce_residual(const __grid_constant__ Panel panel) {
  constexpr u32 depth = Panel::depth, batch = 4;
  __shared__ F64 of_rows[depth][depth];
  __shared__ u32 is_moved[depth];  // a bit for each step whose loading is not 0
  const Cholesky<T> matrix = {panel.job};
  const u32 size = matrix.size, steps = panel.progress->steps;
  if (steps <= panel.first_step) return;
  const MatrixTile tile(size);
  const auto loading = [&](u32 s, u32 i) {
    return panel.first_step + s < steps && i < size ? panel.loadings[s * size + i] : 0;
  };

  // A warp fetches a row's loadings. Those of a finished variable are all zero.
  static_assert(depth == 32);
  const u32 own_step = threadIdx.x % depth;
  HASHRAND_UNROLL
  for (u32 r = 0; r < depth; r += 256 / depth) {
    const u32 row = r + threadIdx.x / depth;
    const F64 fetched = of_rows[row][own_step] = loading(own_step, tile.first_row + row);
    const u32 moves = __ballot_sync(~0u, fetched != 0);
    if (own_step == 0) is_moved[row] = moves;
  }
  F64 of_column[depth];
  HASHRAND_UNROLL
  for (u32 s = 0; s < depth; ++s) of_column[s] = loading(s, tile.column);
  __syncthreads();
  if (tile.column >= size) return;

  F64* const column = matrix.residual + tile.first_row * size + tile.column;
#pragma unroll 1
  for (u32 first = 0; first < depth; first += batch) {
    F64 entries[batch];
    HASHRAND_UNROLL
    for (u32 r = 0; r < batch; ++r) {
      entries[r] = is_moved[first + r] ? column[(first + r) * size] : 0;
    }
    HASHRAND_UNROLL
    for (u32 r = 0; r < batch; ++r) {
      if (!is_moved[first + r]) continue;
      const auto reduce = [&](bool has_no_zero) {
        HASHRAND_UNROLL
        for (u32 s = 0; s < depth; ++s) {
          entries[r] = matrix.reduced(entries[r], of_rows[first + r][s], of_column[s], has_no_zero);
        }
      };
      is_moved[first + r] == ~0u ? reduce(true) : reduce(false);
      column[(first + r) * size] = entries[r];
    }
  }
}

template <class T>
__global__ void __launch_bounds__(256) judge_factor(const __grid_constant__ Panel panel) {
  const Cholesky<T> matrix = {panel.job};
  const MatrixTile tile(matrix.size);
  if (panel.progress->fault || tile.column >= matrix.size) return;
  bool is_bad = false;
#pragma unroll 1
  for (u32 r = 0; r < tile.rows; ++r) is_bad |= matrix.misses(tile.first_row + r, tile.column);
  if (is_bad) matrix.conclude(indefinite);
}

}  // namespace hashrand
