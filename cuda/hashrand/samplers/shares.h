// Rows that share out a total: Dirichlet, multinomial and multivariate hypergeometric.
#pragma once

#include "../row.h"
#include "counts.h"
#include "gamma.h"

namespace hashrand {

// Gamma variates divided by their sum. Parameters: alpha.
template <class T> struct Dirichlet : PerRow {
  using Value = T;
  using R = Real<T>;
  static constexpr int parameter_count = 1;
  static constexpr Tiling tiling = {"fill_dirichlet_rows", 9, 640};

  static HASHRAND_FN bool allows(F64 alpha) { return alpha == 0 || is_shape<T>(alpha); }
  static HASHRAND_FN bool is_small(F64 alpha) { return alpha < 1; }

  static HASHRAND_FN Fault fault(const Row& row) {
    bool any_positive = false;
    HASHRAND_NO_UNROLL
    for (u64 j = 0; j < row.length; ++j) {
      const F64 alpha = read_at<F64, 0>(row, j);
      if (!allows(alpha)) {
        return Fault::in_column(j, HASHRAND_SHAPE_FAULT("alpha, unless it is 0,"));
      }
      any_positive |= alpha != 0;
    }
    return any_positive ? nullptr : "alpha must have a positive element";
  }

  template <class AnyStream>
  static HASHRAND_FN void fill(const Row& row, const AnyStream& stream, RowOutput<T> out) {
    const bool in_logs = all_small(row);
    variates(row, stream, in_logs, out);
    if (in_logs) leave_logs(row, largest(row, out), out);
    const R sum = total(row.length, out);
    HASHRAND_NO_UNROLL
    for (u64 j = 0; j < row.length; ++j) out[j] = (R(out[j]) / sum).raw;
  }

  // If so, every variate may underflow, and their logarithms are kept.
  static HASHRAND_FN bool all_small(const Row& row) {
    HASHRAND_NO_UNROLL
    for (u64 j = 0; j < row.length; ++j) {
      if (!is_small(read_at<F64, 0>(row, j))) return false;
    }
    return true;
  }

  static HASHRAND_FN R kept(GammaVariate<R> variate, bool in_logs) {
    return in_logs ? log(variate.body) + variate.log_factor : variate.times(1);
  }

  // Threads that share a row each take every `step`-th column from `row.begin`.
  template <class AnyRow, class AnyStream, class Output>
  static HASHRAND_FN void variates(const AnyRow& row, const AnyStream& stream, bool in_logs,
                                   Output out, u64 step = 1) {
    F64 shape = 1;
    GammaLaw<R> law(shape);
    HASHRAND_NO_UNROLL
    for (u64 j = row.begin; j < row.end; j += step) {
      const F64 alpha = read_at<F64, 0>(row, j);
      R x = in_logs ? T(-Format<T>::largest) : 0;
      if (alpha != 0) {
        if (alpha != shape) law = GammaLaw<R>(shape = alpha);
        auto source = row.source(stream, j);
        x = kept(law(source), in_logs);
      }
      out[j] = x.raw;
    }
  }

  template <class Output> static HASHRAND_FN R largest(const Row& row, Output logs, u64 step = 1) {
    R top = T(-Format<T>::largest);
    HASHRAND_NO_UNROLL
    for (u64 j = row.begin; j < row.end; j += step) top = greater(top, R(logs[j]));
    return top;
  }

  // Turns logarithms into shares of the largest variate.
  template <class Output>
  static HASHRAND_FN void leave_logs(const Row& row, R top, Output out, u64 step = 1) {
    HASHRAND_NO_UNROLL
    for (u64 j = row.begin; j < row.end; j += step) out[j] = exp(R(out[j]) - top).raw;
  }

  // From left to right.
  template <class Output> static HASHRAND_FN R total(u64 length, Output out) {
    F64 sum = 0;
    for (u64 j = 0; j < length; ++j) sum = sum + exact(T(out[j]));
    return to<R>(sum);
  }
};
HASHRAND_ROW_SAMPLER(Dirichlet<float>)
HASHRAND_ROW_SAMPLER(Dirichlet<double>)

// Each count is binomial given those before it, and the last takes what is left.
// Parameters: n, pvals, how far from 1 rounding may leave their sum, most.
struct Multinomial : PerRow {
  using Value = u64;
  static constexpr int parameter_count = 4;

  // 1 less some chances, with the rounding errors kept (Dekker, 1971).
  struct Remainder {
    F64 rounded = 1, error = 0;

    HASHRAND_FN F64 value() const { return rounded + error; }
    HASHRAND_FN void subtract(F64 p) {
      const F64 next = rounded - p;
      error = error + ((rounded - next) - p);
      rounded = next;
    }
  };

  static HASHRAND_FN Fault fault(const Row& row) {
    if (const Fault found = fault_of_trials(row)) return found;
    Remainder rest;
    HASHRAND_NO_UNROLL
    for (u64 j = 0; j < row.length; ++j) {
      const F64 p = read_at<F64, 1>(row, j);
      if (!is_probability(p)) return Fault::in_column(j, "pvals must be in [0, 1]");
      if (j + 1 < row.length) rest.subtract(p);
    }
    return fault_of_sum(row, rest);
  }

  template <class AnyRow> static HASHRAND_FN Fault fault_of_trials(const AnyRow& row) {
    return Binomial::fault(read_once<Integer, 0>(row), 0, read_once<i64, 3>(row));
  }

  // `rest` is what the columns before the last leave of 1.
  template <class AnyRow> static HASHRAND_FN Fault fault_of_sum(const AnyRow& row, Remainder rest) {
    return -rest.value() <= most_excess(row) ? nullptr : "pvals must sum to at most 1";
  }

  // A long softmax in a narrow type misses 1 by more than its elements' rounding.
  template <class AnyRow> static HASHRAND_FN F64 most_excess(const AnyRow& row) {
    const F64 slack = read_once<F64, 2>(row);
    return slack > 1e-3 ? F64(0x1p-5) : slack > 1e-6 ? F64(0x1.6a09e667f3bcdp-12) : slack;
  }

  template <class AnyStream, class Out>
  static HASHRAND_FN void fill(const Row& row, const AnyStream& stream, RowOutput<Out> out) {
    const u64 last = row.length - 1;
    Remainder rest = whole(row);
    out[last] = Out(share_out<Out>(row, stream, 0, last, trials(row), rest, out));
  }

  template <class AnyRow> static HASHRAND_FN u64 trials(const AnyRow& row) {
    return read_once<Integer, 0>(row).bits;
  }

  // The chance that the first column starts with, for the `rest` of fault_of_sum.
  template <class AnyRow> static HASHRAND_FN Remainder whole(const AnyRow& row, Remainder rest) {
    const F64 slack = read_once<F64, 2>(row);
    const bool has_excess = -rest.value() > slack;
    rest.subtract(read_once<F64, 1>(row, row.length - 1));
    // A shortfall that is only rounding must not go to the last class, whose chance may be 0.
    return {1, has_excess || abs(rest.value()) <= slack ? -rest.value() : F64(0)};
  }

  static HASHRAND_FN Remainder whole(const Row& row) {
    Remainder rest;
    HASHRAND_NO_UNROLL
    for (u64 j = 0; j + 1 < row.length; ++j) rest.subtract(read_at<F64, 1>(row, j));
    return whole(row, rest);
  }

  // Draws some columns from the trials and the chance that reach them. Returns the trials left.
  template <class Out, class AnyRow, class AnyStream, class Output>
  static HASHRAND_FN u64 share_out(const AnyRow& row, const AnyStream& stream, u64 begin, u64 end,
                                   u64 left, Remainder& rest, Output out) {
    HASHRAND_NO_UNROLL
    for (u64 j = begin; j < end; ++j) {
      const F64 p = read_at<F64, 1>(row, j);
      u64 count = 0;
      if (left && p > 0 && !is_plain(row.source(stream, j), left, p, rest.value(), count)) {
        auto source = row.source(stream, j);
        count = draw(Binomial(left, p / greater(rest.value(), p)), source);
      }
      out[j] = Out(count);
      left -= count;
      rest.subtract(p);
    }
    return left;
  }

 private:
  // Whether a cheap estimate leaves no doubt of what the search of Binomial(trials, p / rest) would
  // give. The margins are far above the estimates' errors.
  template <class Source>
  static HASHRAND_FN bool is_plain(Source source, u64 trials, F64 p, F64 rest, u64& count) {
#if defined(__CUDA_ARCH__)
    // The same search in float32. Its sums are within 2^-15 of the true ones.
    constexpr float margin = 0x1p-13f;
    const F32 n = to<F32>(trials), chance = __fdividef(to<F32>(p).raw, to<F32>(rest).raw);
    if (!(chance < 0.49f && n * chance < 9.9f && rest > 1e-12)) return false;
    const F32 odds = __fdividef(chance.raw, 1 - chance.raw);
    F32 mass = __expf((n * log1p(-chance)).raw), k = 0;
    F32 gap = fma(to<F32>(source.next128().word[1]), 0x1p-32f, -mass);
    HASHRAND_NO_UNROLL
    for (; gap > margin && k < 32; gap = gap - mass, k = k + 1) {
      mass = mass * __fdividef(((n - k) * odds).raw, k.raw + 1);
    }
    count = u32(k.raw);
    return gap < -margin;
#else
    // It gives 0 if the uniform is at most (1 - p / rest)^trials, which is at least
    // 1 - trials p / rest.
    const F64 mean = to<F64>(trials) * p;
    count = 0;
    return 2 * mean < rest && mean < (1 - 0x1p-30 - open_unit(first_half(source.next128()))) * rest;
#endif
  }
};
HASHRAND_ROW_SAMPLER(Multinomial)

// Each count is hypergeometric given those before it. Parameters: colors, nsample, most.
struct MultivariateHypergeometric : PerRow {
  using Value = u64;
  static constexpr int parameter_count = 3;

  static HASHRAND_FN Fault fault(const Row& row) {
    i64 total = 0;
    HASHRAND_NO_UNROLL
    for (u64 j = 0; j < row.length; ++j) {
      const i64 items = read_at<i64, 0>(row, j);
      if (items < 0) return Fault::in_column(j, "colors must be non-negative");
      if (items > Hypergeometric::max_items - total) return "colors must sum to at most 10**15";
      total += items;
    }
    return fault_of_sample(row, total);
  }

  template <class AnyRow> static HASHRAND_FN Fault fault_of_sample(const AnyRow& row, i64 total) {
    const i64 nsample = read_once<i64, 1>(row);
    if (nsample < 0 || nsample > total) return "nsample must be from 0 to the sum of colors";
    if (nsample <= read_once<i64, 2>(row)) return nullptr;
    return Fault::overflow("nsample overflows the dtype");
  }

  template <class AnyStream, class Out>
  static HASHRAND_FN void fill(const Row& row, const AnyStream& stream, RowOutput<Out> out) {
    i64 total = 0;
    HASHRAND_NO_UNROLL
    for (u64 j = 0; j < row.length; ++j) total += read_at<i64, 0>(row, j);
    share_out<Out>(row, stream, 0, row.length, read_once<i64, 1>(row), total, out);
  }

  // Draws some columns from the sample and the items that reach them. Returns the sample left.
  template <class Out, class AnyRow, class AnyStream, class Output>
  static HASHRAND_FN i64 share_out(const AnyRow& row, const AnyStream& stream, u64 begin, u64 end,
                                   i64 left, i64 others, Output out) {
    HASHRAND_NO_UNROLL
    for (u64 j = begin; j < end; ++j) {
      const i64 items = read_at<i64, 0>(row, j);
      others -= items;
      auto source = row.source(stream, j);
      const u64 count = draw(Hypergeometric(items, others, left), source);
      out[j] = Out(count);
      left -= i64(count);
    }
    return left;
  }
};
HASHRAND_ROW_SAMPLER(MultivariateHypergeometric)

}  // namespace hashrand
