// The multivariate normal distribution.
#pragma once

#include "../math/cholesky.h"
#include "../row.h"
#include "continuous.h"

namespace hashrand {

// visit(i, the result at position + i) for i below `count`, for a per-block sampler. Unlike
// value_at, it hashes each block and transforms each input only once.
template <class S, class AnyStream, class Visit>
HASHRAND_FN void for_each_result(const S& sampler, const AnyStream& stream, u64 position, u64 count,
                                 Visit visit) {
  using Input = typename S::Input;
  Block block = {};
  decltype(sampler.common(Input(), Lookup<typename S::Table>{})) result = {};
  HASHRAND_NO_UNROLL
  for (u64 i = 0; i < count; ++i, ++position) {
    if (i == 0 || position % values_per_block<S> == 0) {
      block = stream.block(position / values_per_block<S>, S::domain);
    }
    if (i == 0 || position % S::values_per_input == 0) {
      const u64 index = position / S::values_per_input;
      Words<AnyStream> more(stream, index, S::rare_domain);
      result = transform(sampler, input_of<Input>(block, index % inputs_per_block<Input>), more);
    }
    visit(i, member(result, position % S::values_per_input));
  }
}

// mean + z F, where z holds the standard normals of the row's positions.
// Parameters: mean, and the result of factor_covariance<T>.
template <class T> struct MultivariateNormal : PerRow {
  using Value = T;
  using R = Real<T>;
  static constexpr int parameter_count = 2;
  // Each piece works out z again. A GPU keeps the sums in registers, and gives rows longer than
  // one piece to kernels/fill_normal_rows.cuh.
#if defined(__CUDA_ARCH__)
  static constexpr u64 piece = factor_padding;
#else
  static constexpr u64 piece = 64 * factor_padding;
#endif
  static constexpr Tiling tiling = {"fill_normal_rows", factor_padding + 1, ~0u};

  static HASHRAND_FN const T* factor(const Row& row) {
    return reinterpret_cast<const T*>(row.parameter(1).operand.data);
  }

  // Threads that share a row each check every `step`-th column.
  template <class AnyRow>
  static HASHRAND_FN Fault fault(const AnyRow& row, u64 first = 0, u64 step = 1) {
    const R verdict = factor(row)[row.length * factor_width(row.length)];
    if (verdict == T(out_of_range)) return "cov must be finite, and within 1e300 (float32: 1e60)";
    if (verdict == T(singular)) return "cov must be positive definite when pivot is False";
    HASHRAND_NO_UNROLL
    for (u64 j = first; j < row.length; j += step) {
      if (!fits<T>(read_at<F64, 0>(row, j))) {
        return Fault::in_column(j, "mean must be finite in the dtype");
      }
    }
    return nullptr;
  }

  template <class AnyStream>
  static HASHRAND_FN void fill(const Row& row, const AnyStream& stream, RowOutput<T> out) {
    const u64 count = row.end - row.begin, width = factor_width(row.length);
    const u64 padded = piece == factor_padding ? piece : factor_width(count);
    R sums[piece];
    for (u64 j = 0; j < padded; ++j) sums[j] = 0;
    for_each_result(StandardNormal<R>(), stream, row.place.position, row.length, [&](u64 p, R z) {
      const T* line = factor(row) + p * width + row.begin;
#if defined(__CUDA_ARCH__)
      uint4 vectors[piece * sizeof(T) / 16];  // left to itself, the compiler loads singly
      for (u64 v = 0; v < sizeof vectors / 16; ++v) {
        vectors[v] = reinterpret_cast<const uint4*>(line)[v];
      }
      T loaded[piece];
      memcpy(loaded, vectors, sizeof loaded);
      line = loaded;
#endif
      for (u64 j = 0; j < padded; ++j) sums[j] = fma(z, line[j], sums[j]);
    });
    for (u64 j = 0; j < padded; ++j) {
      if (j < count) out[row.begin + j] = sums[j].raw;
    }
    HASHRAND_NO_UNROLL
    for (u64 j = row.begin; j < row.end; ++j) {
      out[j] = (R(out[j]) + to<R>(read_at<F64, 0>(row, j))).raw;
    }
  }
};
HASHRAND_ROW_SAMPLER(MultivariateNormal<float>)
HASHRAND_ROW_SAMPLER(MultivariateNormal<double>)

}  // namespace hashrand
