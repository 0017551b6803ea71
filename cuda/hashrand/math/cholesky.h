// A pivoted Cholesky factor with one fixed order of operations, however many threads share it.
#pragma once

#include "../walk.h"

namespace hashrand {

inline constexpr u64 factor_padding = 16;

// The factor F, with F^T F = cov, has zeros after each row up to this width.
HASHRAND_FN u64 factor_width(u64 size) {
  return (size + factor_padding - 1) / factor_padding * factor_padding;
}

// One more element follows F. Without pivots, a `cov` that is not positive definite is `singular`.
enum Definiteness { semidefinite, indefinite, out_of_range, singular };

struct Factoring {
  Operand cov;
  u64 size;
  F64 tolerance;
  F64* work;  // size * (size + 3) numbers
  void* factor;
  bool pivots = true;  // else the variables go in order, and F is continuous in `cov`
};

// What the kernels of kernels/factor.cuh pass on to each other. It starts as zeros.
struct Progress {
  Definiteness fault;  // out_of_range or singular, once that is known
  u32 steps;           // the pivots so far
  u32 arrivals;        // of thread blocks, at the start of a step
};

// The loadings of a few steps, which the residual does not reflect yet.
struct Panel {
  static constexpr u32 depth = 32;
  static constexpr u32 finders = 128;  // threads in a block of find_loadings

  Factoring job;
  Progress* progress;
  F64* loadings;             // [depth][size]
  struct Pivot* candidates;  // [whether the step is odd][warp]
  u32 first_step;
};

// A team of threads has a number and a count, as a whole and along each axis of a matrix.
// `any` waits for them all, and says whether one of them passed true.
struct OneThread {
  static constexpr u64 number = 0, count = 1, row = 0, rows = 1, column = 0, columns = 1;
  HASHRAND_FN bool any(bool flag) const { return flag; }
};

template <class Team, class Visit>
HASHRAND_FN void for_each_entry(const Team& team, u64 size, Visit visit) {
  for (u64 i = team.row; i < size; i += team.rows) {
    for (u64 k = team.column; k < size; k += team.columns) visit(i, k);
  }
}

// A variable that may be the next pivot: the one with the largest share of its variance still
// unexplained. On a tie the larger variance goes first, since a tiny one may be rounding error.
struct Pivot {
  F64 share, deviation;
  u32 variable;

  HASHRAND_FN bool outranks(const Pivot& other) const {
    if (share != other.share) return share > other.share;
    return deviation != other.deviation ? deviation > other.deviation : variable < other.variable;
  }
};

// A job's arrays, and the formulas that factor_covariance shares with kernels/factor.cuh.
template <class T> struct Cholesky {
  const Factoring& job;
  const u64 size = job.size, width = factor_width(size);
  F64 *const residual = job.work, *const deviation = residual + size * size;
  F64 *const share = deviation + size, *const spare = share + size;  // a share of -1 is finished
  T* const factor = static_cast<T*>(job.factor);

  HASHRAND_FN F64 cov(u64 i, u64 k) const {
    return job.cov.load(i64(i) * job.cov.strides[0] + i64(k) * job.cov.strides[1]).as<F64>();
  }

  // Returns whether the entry is out of range.
  HASHRAND_FN bool start_entry(u64 i, u64 k) const {
    residual[i * size + k] = cov(greater(i, k), lesser(i, k));
    return !(abs(cov(i, k)) <= (is_same<T, double> ? 1e300 : 1e60));
  }
  HASHRAND_FN void start_variable(u64 i) const {
    deviation[i] = sqrt(greater(cov(i, i), F64(0)));
    share[i] = deviation[i] > 0 ? 1 : -1;
  }

  HASHRAND_FN Pivot as_pivot(u64 i) const { return {share[i], deviation[i], u32(i)}; }
  HASHRAND_FN bool is_rounding_error(F64 share) const { return share <= to<F64>(size) * 0x1p-50; }

  // If cov is slightly indefinite, no variable may be given more variance than it has left.
  static HASHRAND_FN F64 loading(F64 covariance, F64 pivot_root, F64 variance) {
    const F64 most = sqrt(greater(variance, F64(0)));
    return clamp(covariance / pivot_root, -most, most);
  }
  static HASHRAND_FN F64 reduced(F64 entry, F64 row_loading, F64 column_loading,
                                 bool is_nonzero = false) {
    return !is_nonzero && row_loading == 0 ? entry : entry - row_loading * column_loading;
  }
  static HASHRAND_FN F64 share_left(F64 variance, F64 deviation) {
    return greater(variance, F64(0)) / deviation / deviation;
  }

  // Whether the finished factor, or the transpose, misses this entry of cov.
  HASHRAND_FN bool misses(u64 i, u64 k) const {
    const F64 allowed = job.tolerance * (1 + deviation[i] * deviation[k]);
    return abs(residual[i * size + k]) > allowed || abs(cov(i, k) - cov(k, i)) > allowed;
  }
  HASHRAND_FN void conclude(Definiteness verdict) const { factor[size * width] = T(verdict); }
};

// Row p of F is found when variable p is the pivot.
template <class T, class Team> HASHRAND_FN void factor_covariance(const Factoring& job, Team team) {
  const Cholesky<T> matrix = {job};
  const u64 size = matrix.size, width = matrix.width;
  F64 *const residual = matrix.residual, *const share = matrix.share, *const loading = matrix.spare;
  const auto conclude = [&](Definiteness verdict) {
    if (team.number == 0) matrix.conclude(verdict);
  };

  for (u64 i = team.number; i < size * width; i += team.count) matrix.factor[i] = 0;
  bool is_bad = false;
  for_each_entry(team, size, [&](u64 i, u64 k) { is_bad |= matrix.start_entry(i, k); });
  if (team.any(is_bad)) return conclude(out_of_range);
  for (u64 i = team.number; i < size; i += team.count) matrix.start_variable(i);
  team.any(false);

  for (u64 step = 0; step < size; ++step) {
    Pivot best = matrix.as_pivot(job.pivots ? 0 : step);
    for (u64 i = 1; job.pivots && i < size; ++i) {
      if (matrix.as_pivot(i).outranks(best)) best = matrix.as_pivot(i);
    }
    if (matrix.is_rounding_error(best.share)) {
      if (job.pivots) break;
      return conclude(singular);
    }
    const u64 pivot = best.variable;
    const F64 root = sqrt(residual[pivot * size + pivot]);
    for (u64 i = team.number; i < size; i += team.count) {
      const F64 found = matrix.loading(residual[pivot * size + i], root, residual[i * size + i]);
      loading[i] = share[i] < 0 ? 0 : found;
      matrix.factor[pivot * width + i] = to<Real<T>>(loading[i]).raw;
    }
    team.any(false);
    for (u64 i = team.row; i < size; i += team.rows) {
      const F64 own = loading[i];
      if (own == 0) continue;
      F64* __restrict__ line = residual + i * size;
      for (u64 k = team.column; k < size; k += team.columns) {
        line[k] = matrix.reduced(line[k], own, loading[k]);
      }
    }
    team.any(false);
    for (u64 i = team.number; i < size; i += team.count) {
      if (share[i] < 0) continue;
      share[i] = i == pivot ? -1 : matrix.share_left(residual[i * size + i], matrix.deviation[i]);
    }
    team.any(false);
  }

  for_each_entry(team, size, [&](u64 i, u64 k) { is_bad |= matrix.misses(i, k); });
  conclude(team.any(is_bad) ? indefinite : semidefinite);
}

}  // namespace hashrand
