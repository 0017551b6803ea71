// Dirichlet::variates for a GPU, with the squeeze tried on 64 columns before any is tried in full.
#pragma once

#include "../hashrand/samplers/shares.h"

namespace hashrand {

template <class T, class AnyRow, class AnyStream, class Output>
__device__ __forceinline__ void squeezed_variates(AnyRow row, const AnyStream& stream, bool in_logs,
                                                  Output out, u32 step) {
  using R = Real<T>;
  const u64 end = row.end;
  F64 shape = 1;
  GammaLaw<R> law(shape);
#pragma unroll 1
  for (u64 j = row.begin; j < end;) {
    const u64 first = j;
    u64 missed = 0;
    F64 next = read_at<F64, 0>(row, j);
#pragma unroll 1
    for (u64 bit = 1; bit && j < end; j += step, bit *= 2) {
      const F64 alpha = next;
      if (j + step < end) next = read_at<F64, 0>(row, j + step);
      if (alpha != shape) law = GammaLaw<R>(shape = alpha);
      Hasty<decltype(row.source(stream, j))> hasty = {row.source(stream, j)};
      GammaVariate<R> variate;
      if (!law.attempt(hasty, variate) || alpha == 0) missed |= bit;
      out[j] = Dirichlet<T>::kept(variate, in_logs).raw;
    }
    for (; missed; missed &= missed - 1) {
      row.begin = first + (__ffsll(missed) - 1) * step;
      row.end = row.begin + 1;
      Dirichlet<T>::variates(row, stream, in_logs, out);
    }
  }
}

}  // namespace hashrand
