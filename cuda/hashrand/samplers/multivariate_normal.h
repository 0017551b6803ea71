// The multivariate normal distribution.
#pragma once

#include "../math/cholesky.h"
#include "../row.h"
#include "continuous.h"

namespace hashrand {

// Neighbouring positions share blocks.
template <class AnyStream> class RememberingStream {
 public:
  struct Memory {
    Block block = {};
    u64 n = 0;
    u32 domain = domains::first_user;  // no sampler reads it
  };

  HASHRAND_FN RememberingStream(const AnyStream& stream, Memory& last)
      : stream_(stream), last_(&last) {}

  HASHRAND_FN Block block(u64 n, u32 domain) const {
    if (n != last_->n || domain != last_->domain) *last_ = {stream_.block(n, domain), n, domain};
    return last_->block;
  }

 private:
  AnyStream stream_;
  Memory* last_;
};

// mean + z F, where z holds the standard normals of the row's positions.
// Parameters: mean, and the result of factor_covariance<T>.
template <class T> struct MultivariateNormal : PerRow {
  using Value = T;
  using R = Real<T>;
  // Each piece works out z again. A GPU keeps a piece's sums in registers.
#if defined(__CUDA_ARCH__)
  static constexpr u64 piece = factor_padding;
#else
  static constexpr u64 piece = 64 * factor_padding;
#endif
  struct alignas(16) Loadings { T item[factor_padding]; };

  static HASHRAND_FN const T* factor(const Row& row) {
    return reinterpret_cast<const T*>(row.parameter(1).operand.data);
  }

  static HASHRAND_FN const char* fault(const Row& row) {
    if (R(factor(row)[row.length * factor_width(row.length)]) == T(out_of_range)) {
      return "cov must be finite, and within 1e300 (float32: 1e60)";
    }
    HASHRAND_NO_UNROLL
    for (u64 j = row.begin; j < row.end; ++j) {
      if (!fits<T>(row.parameter(0).at<F64>(j))) return "mean must be finite in the dtype";
    }
    return nullptr;
  }

  template <class AnyStream>
  static HASHRAND_FN void fill(const Row& row, const AnyStream& stream, RowOutput<T> out) {
    const u64 count = row.end - row.begin, width = factor_width(row.length);
    const u64 padded = piece == factor_padding ? piece : factor_width(count);
    typename RememberingStream<AnyStream>::Memory memory;
    const RememberingStream<AnyStream> remembering(stream, memory);
    R sums[piece];
    for (u64 j = 0; j < padded; ++j) sums[j] = 0;
    HASHRAND_NO_UNROLL
    for (u64 p = 0; p < row.length; ++p) {
      const R z = value_at(Normal<T>(0, 1), remembering, row.place.position + p);
      const auto* line = reinterpret_cast<const Loadings*>(factor(row) + p * width + row.begin);
      for (u64 j = 0; j < padded; j += factor_padding) {
        const Loadings& loadings = line[j / factor_padding];
        HASHRAND_UNROLL
        for (u64 k = 0; k < factor_padding; ++k) {
          sums[j + k] = fma(z, loadings.item[k], sums[j + k]);
        }
      }
    }
    for (u64 j = 0; j < padded; ++j) {
      if (j < count) out[row.begin + j] = sums[j].raw;
    }
    HASHRAND_NO_UNROLL
    for (u64 j = row.begin; j < row.end; ++j) {
      out[j] = (R(out[j]) + to<R>(row.parameter(0).at<F64>(j))).raw;
    }
  }
};
HASHRAND_ROW_SAMPLER(MultivariateNormal<float>)
HASHRAND_ROW_SAMPLER(MultivariateNormal<double>)

}  // namespace hashrand
